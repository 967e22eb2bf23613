// The browser's half of OIDC's authorization code flow with PKCE. The server redeems the code and checks the tokens.
import { base64Encode } from "@bufbuild/protobuf/wire";
import { invalid } from "../../../../libs/errors.ts";
import type { GetSignInResponse } from "../../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { api, ROOT } from "../api.ts";

const PENDING = "halluhunter.sign-in";

/** What the tab stores while it is redirected to the identity provider. */
interface Pending {
  state: string;
  nonce: string;
  codeVerifier: string;
  hash: string;
}

const secret = (): string => base64Encode(crypto.getRandomValues(new Uint8Array(32)), "url");

/** With `afresh`, the identity provider prompts for a login even if it has a session. */
export async function leaveForIssuer(offer: GetSignInResponse, afresh: boolean): Promise<void> {
  if (!isSecureContext) throw invalid("Signing in needs https. Open the console by an https address.");
  const url = new URL(offer.authorizationEndpoint);
  if (!/^https?:$/.test(url.protocol)) throw invalid("The issuer's sign-in page is no web address.");
  const pending: Pending = {
    state: secret(),
    nonce: secret(),
    codeVerifier: secret(),
    hash: location.search + location.hash,
  };
  const challenge = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(pending.codeVerifier));
  const parameters = {
    ...{ response_type: "code", client_id: offer.clientId, scope: offer.scope, redirect_uri: ROOT },
    ...{ code_challenge: base64Encode(new Uint8Array(challenge), "url"), code_challenge_method: "S256" },
    ...{ state: pending.state, nonce: pending.nonce, ...(afresh && { prompt: "login" }) },
  };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  sessionStorage.setItem(PENDING, JSON.stringify(pending));
  location.assign(url);
}

/** The session token, if this page load is the OIDC redirect. The code is removed from the URL at once. */
export async function returnFromIssuer(): Promise<string | undefined> {
  const answer = new URLSearchParams(location.search);
  if (!answer.has("state")) return undefined;
  const pending = JSON.parse(sessionStorage.getItem(PENDING) ?? "null") as Pending | null;
  sessionStorage.removeItem(PENDING);
  history.replaceState(null, "", ROOT + (pending?.hash ?? ""));
  if (pending?.state !== answer.get("state")) throw invalid("This sign-in was not started here. Sign in again.");
  const code = answer.get("code");
  if (!code) throw invalid(`The issuer refused: ${answer.get("error_description") ?? answer.get("error")}`);
  const { codeVerifier, nonce } = pending;
  return (await api.access.signIn({ code, codeVerifier, nonce, redirectUri: ROOT })).token;
}
