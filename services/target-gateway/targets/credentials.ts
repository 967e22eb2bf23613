// Credentials that expire, put on each request to a target. A cloud's library is loaded only when a target uses it.

import { lazy } from "../../../libs/async.ts";
import { type Fetch, oauthTokens } from "../../../libs/credentials/oauth.ts";
import { CredentialError, RenewingToken, type Token } from "../../../libs/credentials/token.ts";
import { messageOf } from "../../../libs/errors.ts";
import type { Secrets } from "./secrets.ts";
import { type Credentials, TargetError } from "./target.ts";

const MAX_MESSAGE_CHARS = 500;

interface Request {
  method: string;
  headers: Record<string, string>;
  body: string | undefined;
}

export interface Signer {
  /** The request's headers with its credentials, and what to call if the target refuses those. */
  sign(url: string, request: Request): Promise<{ headers: Record<string, string>; refused?: () => void }>;
}

function bearer(buy: () => Promise<Token>, secrets: Secrets): Signer {
  const token = new RenewingToken(buy);
  return {
    async sign(_, { headers }) {
      const value = await token.get();
      secrets.addPassing(value);
      return { headers: { ...headers, authorization: `Bearer ${value}` }, refused: () => token.refused(value) };
    },
  };
}

function aws(host: string, named: string | undefined, fetch: Fetch, secrets: Secrets): Signer {
  const service = named ?? /\b(bedrock-mantle|execute-api|sagemaker|lambda)\b/.exec(host)?.[1] ?? "bedrock";
  const open = lazy(async () => {
    const { awsSigner, regionOf, signedHeaders } = await import("../../../libs/credentials/aws.ts");
    return signedHeaders.bind(
      null,
      awsSigner(fetch, regionOf(host), service, (secret) => secrets.addPassing(secret)),
    );
  });
  return { sign: async (url, request) => ({ headers: await (await open())(url, request) }) };
}

/** `fetch` takes the target's own way out, so that a token endpoint gets its proxy, CA and client certificate. */
export function signerFor(credentials: Credentials, host: string, fetch: Fetch, secrets: Secrets): Signer {
  const { from, tokenUrl = "", clientId = "", clientSecretEnv = "", scope, audience, service } = credentials;
  if (from === "aws") return aws(host, service, fetch, secrets);
  if (from === "oauth") {
    const clientSecret = secrets.read(clientSecretEnv, "The client secret");
    return bearer(oauthTokens({ tokenUrl, clientId, clientSecret, scope, audience }, fetch), secrets);
  }
  const load = (): Promise<typeof import("../../../libs/credentials/azure.ts")> =>
    from === "azure" ? import("../../../libs/credentials/azure.ts") : import("../../../libs/credentials/google.ts");
  return bearer(async () => (await load()).buyToken(fetch, scope), secrets);
}

/** An issuer that is down makes the hunt wait, as a target that is down does. Anything else pauses it. */
export function asTargetError(error: unknown, secrets: Secrets): TargetError {
  const message = `${secrets.hideInError(messageOf(error), MAX_MESSAGE_CHARS)}.`;
  const isOutage = error instanceof CredentialError && !error.lasting;
  return isOutage ? new TargetError("unreachable", message) : new TargetError("barred", message, { pause: "key" });
}
