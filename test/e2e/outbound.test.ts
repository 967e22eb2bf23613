// Every kind of outgoing call, through a real proxy to a server that has a private CA.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { saslOptions } from "../../libs/bus/kafka-sasl.ts";
import { download } from "../../libs/models/download.ts";
import { proxiesFor } from "../../libs/outbound/agent.ts";
import { setUsualRoute } from "../../libs/outbound/route.ts";
import { Issuer } from "../../services/evaluator/access/issuer.ts";
import { post } from "../../services/evaluator/qa/webhooks/webhook.ts";
import { Authority } from "../support/certificates.ts";
import { halluhunter } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { startProxy, whyNoProxy } from "../support/proxy.ts";
import { mustSkip } from "../support/servers/index.ts";

test.skipIf(mustSkip("the proxy's test", whyNoProxy()))(
  "downloads, webhooks, OIDC, tokens and SPARQL use the proxy",
  async () => {
    const [{ ca, cert, key }, proxy] = [new Authority().issue("server"), await startProxy()];
    const forms = new Map<string, string>();
    const server = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, async (request, response) => {
      forms.set(request.url, await text(request));
      const endpoints = { authorization_endpoint: url, token_endpoint: `${url}/code`, jwks_uri: `${url}/keys` };
      // Each call then needs a tunnel of its own.
      response.setHeader("connection", "close");
      response.end(
        JSON.stringify({ issuer: url, ...endpoints, keys: [], access_token: "t", results: { bindings: [] } }),
      );
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const url = `https://127.0.0.1:${server.address().port}`;
    const env = { HTTPS_PROXY: proxy.url, NO_PROXY: "" };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    setUsualRoute({ ca });

    await download(`${url}/model`, join(scratch(), "model"), {
      headers: {},
      stallSeconds: 30,
      onProgress() {},
      async verify() {},
    });
    expect(await post({ url: `${url}/hook`, key: new Uint8Array(8) }, "id", "{}")).toBeUndefined();
    const sasl = saslOptions(
      { mechanism: "oauthbearer", tokenUrl: `${url}/token`, extensions: { logicalCluster: "lkc-1" } },
      [],
    );
    expect(await sasl.oauthBearerProvider()).toEqual({ value: "t", extensions: { logicalCluster: "lkc-1" } });
    const issuer = new Issuer({ issuer: url, clientId: "console", clientSecret: "secret" });
    await expect(issuer.holderOf(`${btoa('{"alg":"RS256"}')}.e30.e30`)).rejects.toThrow("not valid");
    await expect(issuer.signIn({ code: "c" })).rejects.toThrow("refused the sign-in");
    expect(forms.get("/code")).not.toContain("client_id");
    expect(proxy.daemon.log.match(/CONNECT 127/g)).toHaveLength(6);

    await halluhunter(
      scratch(),
      ["graph", "import", "--source-url", `${url}/sparql`, "--name", "g", "--ca-file", ca],
      env,
    );
    expect(forms.get("/sparql")).toContain("query=");
    expect(proxy.daemon.log.match(/CONNECT 127/g).length).toBeGreaterThan(6);
  },
);

test("a proxy on another machine is not asked for this one, and a bad address is not repeated", () => {
  vi.stubEnv("HTTPS_PROXY", "proxy.example:3128");
  expect(proxiesFor({})).toMatchObject({
    httpsProxy: "http://proxy.example:3128",
    noProxy: expect.stringContaining("localhost"),
  });
  vi.stubEnv("HTTPS_PROXY", "ftp://me:hunter2@proxy.example");
  expect(() => proxiesFor({})).toThrow(/^HTTPS_PROXY must hold an address like http:..user:password@host:3128.$/);
});

test("MSK's token is a signed address in the brokers' region", async () => {
  vi.stubEnv("AWS_PROFILE", "");
  vi.stubEnv("AWS_ACCESS_KEY_ID", "AKID");
  vi.stubEnv("AWS_SECRET_ACCESS_KEY", "secret");
  const sasl = saslOptions({ mechanism: "aws-msk-iam" }, ["b-1.qa.abc.c2.kafka.eu-west-1.amazonaws.com:9098"]);
  const { host, searchParams } = new URL(Buffer.from((await sasl.oauthBearerProvider()).value, "base64url").toString());
  expect(host).toBe("kafka.eu-west-1.amazonaws.com");
  expect(Object.fromEntries(searchParams)).toMatchObject({
    Action: "kafka-cluster:Connect",
    "X-Amz-Credential": expect.stringMatching(/^AKID\/\d{8}\/eu-west-1\/kafka-cluster\/aws4_request$/),
    "X-Amz-Signature": expect.stringMatching(/^[\da-f]{64}$/),
  });
});
