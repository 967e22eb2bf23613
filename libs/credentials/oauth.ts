// OAuth 2's token endpoint (RFC 6749). Its response is never quoted, since that may repeat the secret.
import { rootCause } from "../errors.ts";
import { fetchOut } from "../outbound/fetch.ts";
import { CredentialError, type Token } from "./token.ts";

const WAIT_MS = 10_000;

export interface OAuthClient {
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string | undefined;
  audience?: string | undefined;
}

export type Fetch = (url: string, request: RequestInit) => Promise<Response>;

export const basicHeader = (clientId: string, clientSecret: string): { authorization: string } => ({
  authorization: `Basic ${btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`)}`,
});

/** The status, or the error's code if it plainly is one. */
export const refusalOf = (error: unknown, status: number): string =>
  typeof error === "string" && /^[a-z_]{1,50}$/.test(error) ? error : `status ${status}`;

/**
 * Buys tokens by the client credentials grant. Issuers take the secret in a header or in the form, and some refuse both
 * at once. The header is tried first, as the RFC prefers, and the way that works is kept.
 */
export function oauthTokens(client: OAuthClient, fetch: Fetch = fetchOut): () => Promise<Token> {
  const { tokenUrl, clientId, clientSecret, scope, audience } = client;
  const grant = { grant_type: "client_credentials", ...(scope && { scope }), ...(audience && { audience }) };
  let ways = [
    { headers: basicHeader(clientId, clientSecret), form: grant },
    { headers: {}, form: { ...grant, client_id: clientId, client_secret: clientSecret } },
  ];
  return async () => {
    const refusals = new Set<string>();
    for (const way of ways) {
      const asked = Date.now();
      const response = await fetch(tokenUrl, {
        ...{ method: "POST", redirect: "manual", signal: AbortSignal.timeout(WAIT_MS) },
        headers: { accept: "application/json", ...way.headers },
        body: new URLSearchParams(way.form),
      }).catch((error: unknown) => {
        throw new CredentialError(`${tokenUrl} gave no token: ${rootCause(error)}.`, false);
      });
      const body = (await response.json().catch(() => null)) as Record<string, unknown> | null;
      if (response.ok && typeof body?.access_token === "string" && /^[!-~]+$/.test(body.access_token)) {
        ways = [way];
        const seconds = Number(body.expires_in);
        return { value: body.access_token, expiresAt: seconds > 0 ? asked + 1000 * seconds : undefined };
      }
      if (response.status >= 500 || response.status === 429)
        throw new CredentialError(`${tokenUrl} gave no token (status ${response.status}).`, false);
      refusals.add(refusalOf(body?.error, response.status));
    }
    const mend = "Check the token-url, the client's id and secret, and the scope.";
    throw new CredentialError(`${tokenUrl} gave no token (${[...refusals].join(", ")}). ${mend}`, true);
  };
}
