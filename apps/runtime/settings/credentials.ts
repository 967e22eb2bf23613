// A target's "credentials": where its expiring tokens or signatures come from.
import * as z from "zod";
import { CREDENTIAL_SOURCES, type Credentials } from "../../../services/target-gateway/targets/target.ts";
import { written } from "./options/form.ts";
import { baseUrl, choice, section, text, variable } from "./options/option.ts";

const OAUTH_KEYS = ["token-url", "client-id", "client-secret-env"] as const;

const source = choice(...CREDENTIAL_SOURCES);

const inFull = section({
  from: source.describe("OAuth client credentials, Entra ID, Google's default credentials or AWS IAM"),
  "token-url": baseUrl.optional().describe("for oauth: the issuer's token endpoint"),
  "client-id": text.optional().describe("for oauth: the client's id"),
  "client-secret-env": variable.optional().describe("for oauth: the variable that holds the client's secret"),
  scope: text.optional().describe("the scope to ask for (default: for azure and google, that of their models)"),
  audience: text.optional().describe("for oauth: the audience to ask for, if the issuer wants one"),
  service: text.optional().describe("for aws: the service to sign for (default: as the host's name says, or bedrock)"),
});

export const credentialsSchema = written(
  { kind: "either", of: [source, inFull] },
  z.preprocess(
    (value) => (typeof value === "string" ? { from: value } : value),
    inFull.refine(
      (given) => OAUTH_KEYS.every((key) => Boolean(given[key]) === (given.from === "oauth")),
      `needs ${OAUTH_KEYS.join(", ")} with from: oauth, and none of them otherwise`,
    ),
  ),
);

export function credentialsOf(given: z.output<typeof inFull>): Credentials {
  const { "token-url": tokenUrl, "client-id": clientId, "client-secret-env": clientSecretEnv, ...rest } = given;
  return { ...rest, tokenUrl, clientId, clientSecretEnv };
}
