// An OpenID Connect issuer: its tokens, and the last step of its authorization code flow.

import { createRemoteJWKSet, customFetch, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from "jose";
import * as z from "zod";
import { lazy } from "../../../libs/async.ts";
import { basicHeader, refusalOf } from "../../../libs/credentials/oauth.ts";
import { Fault, quote, rootCause, unavailable } from "../../../libs/errors.ts";
import { fetchOut } from "../../../libs/outbound/fetch.ts";
import type { Role, SignInRequest } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import type { Holder } from "./tokens.ts";

const WAIT_MS = 10_000;
const CLOCK_TOLERANCE_SECONDS = 30;
const MAX_NAME_CHARS = 200;

export interface OidcSettings {
  issuer: string;
  /** The console's OIDC client id. */
  clientId: string;
  clientSecret?: string | undefined;
  /** The audience that API callers' tokens must have. */
  audience: string;
  scope: string;
  nameClaim: string;
  groupsClaim: string;
  /** From the least role to the greatest. */
  groups: readonly { project: string; role: Role; groups: readonly string[] }[];
}

const metadataSchema = z.object({
  issuer: z.string(),
  authorization_endpoint: z.url({ protocol: /^https?$/ }),
  token_endpoint: z.url(),
  jwks_uri: z.url(),
});

const refused = (why: string): Fault => new Fault("unauthenticated", why);
const outage = (error: unknown): Fault => unavailable("The OIDC issuer", rootCause(error));

/** Looks a claim up by its full name, which may be a URL, or else as a path such as realm_access.roles. */
const claim = (payload: JWTPayload, name: string): unknown =>
  payload[name] ?? name.split(".").reduce<unknown>((value, key) => (value as JWTPayload | undefined)?.[key], payload);

export class Issuer {
  readonly settings: OidcSettings;
  readonly #discover = lazy(async (): Promise<z.output<typeof metadataSchema> & { keys: JWTVerifyGetKey }> => {
    const url = `${this.settings.issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
    const response = await this.#fetch(url);
    const metadata = metadataSchema.safeParse(await response.json().catch(() => undefined)).data;
    if (!metadata) throw outage(`${url} holds no OpenID configuration (status ${response.status}).`);
    if (metadata.issuer !== this.settings.issuer) throw outage(`set oidc.issuer to ${quote(metadata.issuer)}.`);
    return { ...metadata, keys: createRemoteJWKSet(new URL(metadata.jwks_uri), { [customFetch]: fetchOut }) };
  });

  constructor(settings: OidcSettings) {
    this.settings = settings;
  }

  async authorizationEndpoint(): Promise<string> {
    return (await this.#discover()).authorization_endpoint;
  }

  async holderOf(token: string): Promise<Holder> {
    return this.#holderIn(await this.#verify(token, this.settings.audience));
  }

  /** Trades the code for an ID token. Done here, so that the issuer need not allow the browser to call it. */
  async signIn({ code, codeVerifier, redirectUri, nonce }: SignInRequest): Promise<Holder> {
    const { clientId, clientSecret } = this.settings;
    const grant = { grant_type: "authorization_code", code, code_verifier: codeVerifier, redirect_uri: redirectUri };
    const response = await this.#fetch((await this.#discover()).token_endpoint, {
      method: "POST",
      // Okta refuses a client that names itself in both places.
      headers: clientSecret ? basicHeader(clientId, clientSecret) : {},
      body: new URLSearchParams({ ...grant, ...(!clientSecret && { client_id: clientId }) }),
    });
    const body = (await response.json().catch(() => null)) as { id_token?: unknown; error?: unknown } | null;
    if (typeof body?.id_token !== "string") {
      // Only the error's code is repeated: its description may quote the secret.
      const why = refusalOf(body?.error, response.status);
      throw refused(`The issuer refused the sign-in (${why}). Sign in again.`);
    }
    const payload = await this.#verify(body.id_token, clientId);
    if (!nonce || payload.nonce !== nonce) throw refused("The issuer answered another sign-in. Sign in again.");
    return this.#holderIn(payload);
  }

  #fetch(url: string, request: RequestInit = {}): Promise<Response> {
    const options: RequestInit = { ...request, redirect: "error", signal: AbortSignal.timeout(WAIT_MS) };
    return fetchOut(url, options).catch((error: unknown) => Promise.reject(outage(error)));
  }

  async #verify(token: string, audience: string): Promise<JWTPayload> {
    const { keys, issuer } = await this.#discover();
    try {
      const checks = { issuer, audience, requiredClaims: ["exp", "sub"], clockTolerance: CLOCK_TOLERANCE_SECONDS };
      return (await jwtVerify(token, keys, checks)).payload;
    } catch (error) {
      if (error instanceof errors.JWSInvalid) throw refused("That is not an API key or a token. Paste it whole.");
      // Some errors mean only that the signing keys could not be fetched, not that the token is bad.
      const blamesToken =
        error instanceof errors.JOSEError && !/^ERR_(JOSE_GENERIC|JWKS_TIMEOUT|JWKS_INVALID)$/.test(error.code);
      throw blamesToken ? refused(`The token is not valid: ${error.message}.`) : outage(error);
    }
  }

  #holderIn(payload: JWTPayload): Holder {
    const { nameClaim, groupsClaim, groups } = this.settings;
    const given = claim(payload, nameClaim);
    // Reject names that could impersonate an API key, and email addresses that are not verified.
    const trusted = typeof given === "string" && given && !(nameClaim === "email" && payload.email_verified === false);
    const plain = String(trusted ? given : payload.sub)
      .replace(/\p{Cc}/gu, " ")
      .trim();
    const name = plain.replace(/^key:/i, "oidc:$&").slice(0, MAX_NAME_CHARS);
    const own = [claim(payload, groupsClaim)].flat();
    const held = groups.filter((each) => each.groups.some((group) => own.includes(group)));
    if (held.length > 0)
      return { name, projects: Object.fromEntries(held.map(({ project, role }) => [project, role])) };
    throw new Fault("permission_denied", `${name} is in no group that has a role. Ask the server's operator for one.`);
  }
}
