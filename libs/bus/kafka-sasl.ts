import type { SASLOptions } from "kafkajs";
import { rootCause } from "../errors.ts";

export const SASL_MECHANISMS = ["plain", "scram-sha-256", "scram-sha-512", "oauthbearer"] as const;

const TOKEN_WAIT_MS = 10_000;

export interface Sasl {
  mechanism: (typeof SASL_MECHANISMS)[number];
  /** For OAUTHBEARER these are the client's id and secret, which are exchanged for a token at `tokenUrl`. */
  user: string;
  password: string;
  tokenUrl?: string | undefined;
  scope?: string | undefined;
}

/** OAuth's client credentials grant. The reply's body is never quoted, since it may repeat the secret. */
async function buyToken({ user, password, tokenUrl, scope }: Sasl): Promise<{ value: string; renewAt: number }> {
  const basic = btoa(`${encodeURIComponent(user)}:${encodeURIComponent(password)}`);
  const response = await fetch(tokenUrl!, {
    method: "POST",
    headers: { authorization: `Basic ${basic}` },
    body: new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) }),
    redirect: "error",
    signal: AbortSignal.timeout(TOKEN_WAIT_MS),
  }).catch((error: unknown) => Promise.reject(new Error(`${tokenUrl} gave no token: ${rootCause(error)}`)));
  const body = (await response.json().catch(() => null)) as { access_token?: string; expires_in?: number } | null;
  if (!response.ok || !body?.access_token) throw new Error(`${tokenUrl} gave no token (status ${response.status}).`);
  // Renewed at half its life, so that no connection starts on a token that is about to end.
  return { value: body.access_token, renewAt: Date.now() + (Number(body.expires_in) || 0) * 500 };
}

export function saslOptions(sasl: Sasl): SASLOptions {
  const { mechanism, user, password } = sasl;
  if (mechanism !== "oauthbearer") return { mechanism, username: user, password };
  let token = { value: "", renewAt: 0 };
  return {
    mechanism,
    async oauthBearerProvider() {
      if (Date.now() >= token.renewAt) token = await buyToken(sasl);
      return { value: token.value };
    },
  };
}
