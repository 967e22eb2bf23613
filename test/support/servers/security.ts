// What the local servers demand when they are secured: TLS with a client certificate, and credentials.
import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Authority, type Identity } from "../certificates.ts";
import { scratch } from "../processes.ts";
import { PASSWORD, type Ports } from "./server.ts";

export const KAFKA_USER = "halluhunter";

export class Security {
  readonly authority = new Authority();
  readonly server: Identity = this.authority.issue("server");
  readonly client: Identity = this.authority.issue("client");
  /** Kafka takes OAuth tokens that this key signed. */
  readonly tokenKeys = generateKeyPairSync("rsa", { modulusLength: 2048 });
  readonly jwksUrl: string;

  constructor() {
    const file = join(scratch(), "jwks.json");
    const key = { ...this.tokenKeys.publicKey.export({ format: "jwk" }), kid: "test", alg: "RS256", use: "sig" };
    writeFileSync(file, JSON.stringify({ keys: [key] }));
    this.jwksUrl = `file:${file}`;
  }

  kafkaSettings({ kafka, controller, broker }: Ports): Record<string, string> {
    const [own, login] = ["listener.name.clients", "org.apache.kafka.common.security"];
    const listeners = `CLIENTS://127.0.0.1:${kafka},BROKER://127.0.0.1:${broker}`;
    return {
      listeners: `${listeners},CONTROLLER://127.0.0.1:${controller}`,
      "advertised.listeners": listeners,
      "inter.broker.listener.name": "BROKER",
      "listener.security.protocol.map": "CLIENTS:SASL_SSL,BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT",
      "ssl.keystore.type": "PEM",
      "ssl.keystore.location": this.server.both,
      "ssl.truststore.type": "PEM",
      "ssl.truststore.location": this.server.ca,
      [`${own}.ssl.client.auth`]: "required",
      [`${own}.sasl.enabled.mechanisms`]: "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
      [`${own}.plain.sasl.jaas.config`]: `${login}.plain.PlainLoginModule required user_${KAFKA_USER}="${PASSWORD}";`,
      [`${own}.scram-sha-256.sasl.jaas.config`]: `${login}.scram.ScramLoginModule required;`,
      [`${own}.scram-sha-512.sasl.jaas.config`]: `${login}.scram.ScramLoginModule required;`,
      [`${own}.oauthbearer.sasl.jaas.config`]: `${login}.oauthbearer.OAuthBearerLoginModule required;`,
      [`${own}.oauthbearer.sasl.server.callback.handler.class`]: `${login}.oauthbearer.OAuthBearerValidatorCallbackHandler`,
      [`${own}.oauthbearer.sasl.oauthbearer.jwks.endpoint.url`]: this.jwksUrl,
      [`${own}.oauthbearer.sasl.oauthbearer.expected.audience`]: "kafka",
    };
  }
}
