// One signed request, as the Standard Webhooks specification has it.

import { createHmac } from "node:crypto";
import type { WebhookEvent } from "../../../../libs/domain/regression.ts";
import { fetchOut } from "../../../../libs/outbound/fetch.ts";

export const TIMEOUT_MS = 15_000;

/** As the operator declared it. The address may hold a secret too, so neither is stored or shown. */
export interface Webhook {
  name: string;
  url: string;
  key: Uint8Array;
  events: readonly WebhookEvent[];
  /** Default: all. */
  projects?: readonly string[] | undefined;
}

/** Resolves to what went wrong, if anything did. */
export async function post({ url, key }: Webhook, id: string, body: string): Promise<string | undefined> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  try {
    const response = await fetchOut(url, {
      method: "POST",
      body,
      headers: {
        "content-type": "application/json",
        "user-agent": "halluhunter",
        "webhook-id": id,
        "webhook-timestamp": timestamp,
        "webhook-signature": `v1,${signature}`,
      },
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    const { ok, status } = response;
    return ok ? undefined : `Status ${status}${status >= 300 && status < 400 ? ": redirects are not followed" : ""}.`;
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return name === "TimeoutError" ? `No answer in ${TIMEOUT_MS / 1000} s.` : `No connection (${cause?.code ?? name}).`;
  }
}
