// The "oidc" section of the config, and what the front door demands of its callers.
import type * as z from "zod";
import { invalid } from "../../../libs/errors.ts";
import { Role } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import type { AccessSettings } from "../../../services/evaluator/access/service.ts";
import { many, section, text, urlText, variable } from "./options/option.ts";
import { secretIn } from "./secret.ts";

const issuer = urlText("https?").refine(
  (value) => URL.canParse(value) && /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/.test(value),
  "must be like https://login.example.com, as the issuer's tokens name it",
);

const groups = many(text).optional().describe("the groups whose members have this role");

export const oidcSchema = section({
  issuer: issuer.describe("the issuer's address, as its tokens name it"),
  "client-id": text.describe("the console's client"),
  "client-secret-env": variable.optional().describe("the variable that holds a confidential client's secret"),
  audience: text.optional().describe("what the aud of a token for the API must hold (default: the client's id)"),
  scope: text.default("openid profile email").describe("what the console asks for; it must bring the groups"),
  "name-claim": text.default("email").describe("the claim that names the caller"),
  "groups-claim": text.default("groups").describe("a claim's name, or a path such as realm_access.roles"),
  roles: section({ viewer: groups, reviewer: groups, operator: groups }).describe(
    "a caller has the highest role of their groups",
  ),
});

/** Undefined when the front door does not authenticate. */
export function accessSettings(settings: {
  auth?: boolean | undefined;
  oidc?: z.output<typeof oidcSchema> | undefined;
}): AccessSettings | undefined {
  const { auth, oidc } = settings;
  if (!oidc) return auth ? {} : undefined;
  if (auth === false) throw invalid("The config has an oidc section, and auth: false. Remove one of them.");
  const { viewer = [], reviewer = [], operator = [] } = oidc.roles;
  return {
    oidc: {
      issuer: oidc.issuer,
      clientId: oidc["client-id"],
      clientSecret: secretIn(oidc["client-secret-env"]),
      audience: oidc.audience ?? oidc["client-id"],
      scope: oidc.scope,
      nameClaim: oidc["name-claim"],
      groupsClaim: oidc["groups-claim"],
      groups: new Map([
        [Role.VIEWER, viewer],
        [Role.REVIEWER, reviewer],
        [Role.OPERATOR, operator],
      ]),
    },
  };
}
