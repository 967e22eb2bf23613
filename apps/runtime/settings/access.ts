// The "oidc" section of the config, and what the front door demands of its callers.

import type * as z from "zod";
import { DEFAULT_PROJECT } from "../../../libs/domain/project.ts";
import { ROLE_ORDER } from "../../../libs/domain/roles.ts";
import { roles } from "../../../libs/domain/words.ts";
import { invalid } from "../../../libs/errors.ts";
import type { AccessSettings } from "../../../services/evaluator/access/service.ts";
import { section, text, urlText, variable } from "./options/option.ts";
import { groupsSchema, PROJECT_ROLES, type Projects } from "./projects.ts";
import { secretIn } from "./secret.ts";

const issuer = urlText("https?").refine(
  (value) => URL.canParse(value) && /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/.test(value),
  "must be like https://login.example.com, as the issuer's tokens name it",
);

export const oidcSchema = section({
  issuer: issuer.describe("the issuer's address, as its tokens name it"),
  "client-id": text.describe("the console's client"),
  "client-secret-env": variable.optional().describe("the variable that holds a confidential client's secret"),
  audience: text.optional().describe("what the aud of a token for the API must hold (default: the client's id)"),
  scope: text.default("openid profile email").describe("what the console asks for; it must bring the groups"),
  "name-claim": text.default("email").describe("the claim that names the caller"),
  "groups-claim": text.default("groups").describe("a claim's name, or a path such as realm_access.roles"),
  roles: section({ ...PROJECT_ROLES, admin: groupsSchema })
    .default({})
    .describe("in the default project; a caller has the highest role of their groups"),
});

/** Undefined when the front door does not authenticate. */
export function accessSettings(settings: {
  auth?: boolean | undefined;
  oidc?: z.output<typeof oidcSchema> | undefined;
  projects?: Projects | undefined;
}): AccessSettings | undefined {
  const { auth, oidc, projects = {} } = settings;
  if (!oidc) return auth ? {} : undefined;
  if (auth === false) throw invalid("The config has an oidc section, and auth: false. Remove one of them.");
  const granted: [string, Record<string, string[] | undefined>][] = [
    [DEFAULT_PROJECT, oidc.roles],
    ...Object.entries(projects).map(([project, each]): [string, Projects[string]["roles"] & object] => [
      project,
      each.roles ?? {},
    ]),
  ];
  return {
    oidc: {
      issuer: oidc.issuer,
      clientId: oidc["client-id"],
      clientSecret: secretIn(oidc["client-secret-env"]),
      audience: oidc.audience ?? oidc["client-id"],
      scope: oidc.scope,
      nameClaim: oidc["name-claim"],
      groupsClaim: oidc["groups-claim"],
      groups: ROLE_ORDER.flatMap((role) =>
        granted.map(([project, given]) => ({ project, role, groups: given[roles.word(role)] ?? [] })),
      ),
    },
  };
}
