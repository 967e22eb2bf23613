// A real OpenID provider on loopback, with a sign-in page that asks only for a name.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { type JWTPayload, SignJWT } from "jose";
import OpenIdProvider from "oidc-provider";
import { freePort } from "./processes.ts";

const CLIENT_ID = "console";
const AUDIENCE = "halluhunter-api";
const GROUPS: Record<string, string[]> = {
  viewer: ["staff"],
  reviewer: ["staff", "qa"],
  operator: ["sre"],
  outsider: ["sales"],
};
const FORM = '<form method="post"><label>Account <input name="account"></label><button>Continue</button></form>';

export interface Issuer {
  /** The config's oidc section. */
  config: object;
  /** A token such as a service would bring, for one of the accounts viewer, reviewer, operator and outsider. */
  tokenFor(account: string, claims?: JWTPayload): Promise<string>;
  stop(): void;
}

export async function startIssuer(consoleUrl: string): Promise<Issuer> {
  const port = await freePort();
  const issuer = `http://127.0.0.1:${port}`;
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const claimsOf = (account: string) => ({ sub: account, email: `${account}@example.com`, groups: GROUPS[account] });
  const provider = new OpenIdProvider(issuer, {
    clients: [{ client_id: CLIENT_ID, token_endpoint_auth_method: "none", redirect_uris: [consoleUrl] }],
    jwks: { keys: [{ ...privateKey.export({ format: "jwk" }), kid: "test" }] },
    cookies: { keys: ["only-for-tests"] },
    claims: { openid: ["sub"], email: ["email"], profile: ["groups"] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, IdToken: 600, Interaction: 600, Session: 600, Grant: 600 },
    findAccount: (_, accountId) => ({ accountId, claims: () => claimsOf(accountId) }),
  });

  async function signIn(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(FORM);
    const accountId = new URLSearchParams(await text(request)).get("account");
    const grant = new provider.Grant({ accountId, clientId: CLIENT_ID });
    grant.addOIDCScope("openid profile email");
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  const handle = provider.callback();
  const server = createServer((request, response) =>
    (request.url.startsWith("/interaction/") ? signIn : handle)(request, response),
  );
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    config: {
      issuer,
      "client-id": CLIENT_ID,
      audience: AUDIENCE,
      roles: { viewer: "staff", reviewer: "qa", operator: ["sre"] },
    },
    tokenFor: (account, claims) =>
      new SignJWT({ iss: issuer, aud: AUDIENCE, exp: Date.now() / 1000 + 600, ...claimsOf(account), ...claims })
        .setProtectedHeader({ alg: "RS256", kid: "test" })
        .sign(privateKey),
    stop() {
      server.close().closeAllConnections();
    },
  };
}
