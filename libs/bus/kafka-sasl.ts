import type { SASLOptions } from "kafkajs";
import { oauthTokens } from "../credentials/oauth.ts";
import { RenewingToken } from "../credentials/token.ts";
import { fetchOut } from "../outbound/fetch.ts";

export const SASL_MECHANISMS = ["plain", "scram-sha-256", "scram-sha-512", "oauthbearer", "aws-msk-iam"] as const;

export interface Sasl {
  mechanism: (typeof SASL_MECHANISMS)[number];
  /** For OAUTHBEARER these are the client's id and secret, which are exchanged for a token at `tokenUrl`. */
  user?: string | undefined;
  password?: string | undefined;
  tokenUrl?: string | undefined;
  scope?: string | undefined;
  /** Sent with an OAUTHBEARER token. Confluent Cloud wants logicalCluster and identityPoolId. */
  extensions?: Record<string, string> | undefined;
}

export function saslOptions(sasl: Sasl, [broker]: string[]): SASLOptions {
  const { mechanism, user = "", password = "", tokenUrl = "", scope, extensions } = sasl;
  if (mechanism === "aws-msk-iam") {
    return {
      mechanism: "oauthbearer",
      oauthBearerProvider: async () => ({
        value: await (await import("../credentials/aws.ts")).mskToken(fetchOut, broker!),
      }),
    };
  }
  if (mechanism !== "oauthbearer") return { mechanism, username: user, password };
  const buy = oauthTokens({ tokenUrl, clientId: user, clientSecret: password, scope });
  // A broker's refusal does not come back here, so a token with no stated life is used only once.
  const token = new RenewingToken(() => buy().then(({ value, expiresAt = 0 }) => ({ value, expiresAt })));
  return { mechanism, oauthBearerProvider: async () => ({ value: await token.get(), extensions }) };
}
