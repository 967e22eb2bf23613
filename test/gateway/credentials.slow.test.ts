// Credentials that expire, through the real command and the clouds' real libraries. Every issuer is a server on loopback.
import { createHash, createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { Authority } from "../support/certificates.ts";
import { halluhunter, readRecords } from "../support/cli.ts";
import { scratch, until } from "../support/processes.ts";
import { PROXY_PASSWORD, startProxy, whyNoProxy } from "../support/proxy.ts";
import { mustSkip } from "../support/servers/index.ts";

const authority = new Authority();
const identity = authority.issue("server");
const SECRET = "client-secret-0123456789";
const servers = [];
afterAll(() => servers.map((server) => server.close().closeAllConnections()));

/** `answer` gives a status and a body, and is given the request with its text. */
async function serve(answer, tls: object | false = {}): Promise<string> {
  const listener = async (request, response) => {
    const [status, body] = await answer(request, await text(request), response);
    if (status) response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
  };
  const pems = { cert: readFileSync(identity.cert), key: readFileSync(identity.key), ca: readFileSync(authority.ca) };
  const server = tls ? createServer({ ...pems, ...tls }, listener) : createHttpServer(listener);
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`;
}

/** Issues tokens, and is an assistant that takes only those that are still good. It streams, and repeats the token. */
class Tokens {
  readonly ends = new Map<string, number>();
  answered = 0;
  refused = 0;

  issue(seconds: number): string {
    const token = `token-${this.ends.size}-0123456789abcdef`;
    this.ends.set(token, Date.now() + 1000 * seconds);
    return token;
  }

  assistant = (request, _, response) => {
    const token = request.headers.authorization?.slice("Bearer ".length);
    if (!(Date.now() < this.ends.get(token))) return ++this.refused && [401, { error: { message: `bad ${token}` } }];
    this.answered++;
    const events = [{ delta: { content: "Yes" } }, { delta: { content: `, ${token}` }, finish_reason: "stop" }];
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const choice of events) response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.end("data: [DONE]\n\n");
    return [];
  };
}

async function hunt(target: object, env: Record<string, string> = {}, questions = 12) {
  const cwd = scratch();
  const config = { targets: { app: { model: "m", "ca-file": authority.ca, ...target } }, target: "app" };
  writeFileSync(join(cwd, "config.yaml"), JSON.stringify(config));
  const flags = `--config config.yaml --types yes-no --rounds 1 --questions ${questions} --no-appeal --out out`;
  // An empty home, so that no library finds a real person's credentials.
  const run = await halluhunter(cwd, ["hunt", ...flags.split(" ")], { HOME: cwd, SECRET, ...env });
  const records = run.code === 0 ? readRecords(join(cwd, "out")) : [];
  expect(run.stdout + run.stderr + JSON.stringify(records)).not.toMatch(/0123456789/);
  return { ...run, graded: records.filter(({ verdict }) => /correct$/.test(verdict)).length };
}

const oauth = (issuer: string) => ({
  from: "oauth",
  "token-url": `${issuer}/token`,
  "client-id": "qa",
  "client-secret-env": "SECRET",
});

function file(content: string): string {
  const path = join(scratch(), "file");
  writeFileSync(path, content);
  return path;
}

test("2,000 streamed questions outlast tokens that end after five seconds, or are revoked sooner", async () => {
  const tokens = new Tokens();
  const issuer = await serve((request) =>
    request.headers.authorization === `Basic ${btoa(`qa:${SECRET}`)}`
      ? [200, { access_token: tokens.issue(5), expires_in: 5 }]
      : [401, { error: "invalid_client" }],
  );
  const url = await serve(async (...call) => {
    await new Promise((resolve) => setTimeout(resolve, 24));
    if (tokens.answered === 100 && tokens.refused === 0)
      for (const each of tokens.ends.keys()) tokens.ends.set(each, 0);
    return tokens.assistant(...call);
  });
  expect(await hunt({ "base-url": url, credentials: oauth(issuer) }, {}, 2000)).toMatchObject({
    code: 0,
    graded: 2000,
  });
  expect(tokens.answered).toBe(2000);
  expect(tokens.refused).toBeGreaterThan(0);
  expect(tokens.ends.size).toBeGreaterThan(2);
  expect(tokens.ends.size).toBeLessThan(60);
});

test("an issuer may want the secret in the form, and a wrong one pauses the hunt without being shown", async () => {
  const tokens = new Tokens();
  const issuer = await serve((_, form) =>
    new URLSearchParams(form).get("client_secret") === SECRET
      ? [200, { access_token: tokens.issue(60) }]
      : [400, { error: "invalid_client", error_description: form }],
  );
  const target = { "base-url": await serve(tokens.assistant), credentials: oauth(issuer) };
  expect(await hunt(target)).toMatchObject({ code: 0, graded: 12 });
  expect(tokens.ends.size).toBe(1);
  const wrong = await hunt(target, { SECRET: `not-${SECRET}` });
  expect(wrong).toMatchObject({ code: 3, stderr: expect.stringContaining("gave no token (invalid_client)") });
});

test("Entra ID takes a pod's federated token, and is asked again when the target refuses", async () => {
  const tokens = new Tokens();
  const forms = [];
  const issuer = await serve(({ url }, form) => {
    const base = `${issuer}/adfs`;
    if (url.includes("openid-configuration"))
      return [
        200,
        { issuer: base, authorization_endpoint: `${base}/a`, token_endpoint: `${base}/token`, jwks_uri: `${base}/k` },
      ];
    forms.push(Object.fromEntries(new URLSearchParams(form)));
    return [200, { token_type: "Bearer", access_token: tokens.issue(forms.length > 1 ? 3600 : 0), expires_in: 3600 }];
  });
  const env = {
    // With this tenant the library trusts the given host. Should it ask Microsoft even so, the call ends at this proxy.
    ...{ HTTPS_PROXY: await serve(() => [502, ""], false), NO_PROXY: "127.0.0.1" },
    ...{ AZURE_TENANT_ID: "adfs", AZURE_CLIENT_ID: "app", AZURE_AUTHORITY_HOST: issuer },
    ...{ AZURE_FEDERATED_TOKEN_FILE: file("pod-token"), AZURE_TOKEN_CREDENTIALS: "WorkloadIdentityCredential" },
  };
  const target = { provider: "azure", "base-url": await serve(tokens.assistant), credentials: "azure" };
  expect(await hunt(target, env)).toMatchObject({ code: 0, graded: 12 });
  expect(forms).toHaveLength(2);
  expect(forms[0]).toMatchObject({
    client_assertion: "pod-token",
    scope: expect.stringContaining("cognitiveservices"),
  });
});

test("Google exchanges a pod's token", async () => {
  const tokens = new Tokens();
  const issuer = await serve((_, form) =>
    new URLSearchParams(form).get("subject_token") === "pod-token"
      ? [200, { access_token: tokens.issue(3600), token_type: "Bearer", expires_in: 3600 }]
      : [400, {}],
  );
  const account = {
    ...{ type: "external_account", audience: "pool", token_url: `${issuer}/v1/token` },
    ...{ subject_token_type: "urn:ietf:params:oauth:token-type:jwt", credential_source: { file: file("pod-token") } },
  };
  const target = { provider: "vertex", "base-url": await serve(tokens.assistant), credentials: "google" };
  const env = { GOOGLE_APPLICATION_CREDENTIALS: file(JSON.stringify(account)), METADATA_SERVER_DETECTION: "none" };
  expect(await hunt(target, env)).toMatchObject({ code: 0, graded: 12 });
});

/** Signature version 4, worked out from AWS's description and not by its library. */
function isSigned({ method, url, headers }, body: string, secret: string): boolean {
  const [, scope, names, signature] = /Credential=[^/]+\/(\S+), SignedHeaders=(\S+), Signature=(\w+)/.exec(
    headers.authorization,
  );
  const sha = (data: string) => createHash("sha256").update(data).digest("hex");
  const listed = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const canonical = [method, url, "", listed.join(""), names, sha(body)].join("\n");
  const signed = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, sha(canonical)].join("\n");
  const last = [...scope.split("/"), signed].reduce(
    (key, part) => createHmac("sha256", key).update(part).digest(),
    `AWS4${secret}`,
  );
  return scope.endsWith("/eu-west-1/bedrock/aws4_request") && last.toString("hex") === signature;
}

test("Bedrock's requests are signed with a pod's role, which is assumed again as it nears its end", async () => {
  let assumed = 0;
  const sts = await serve((_, form) => {
    if (new URLSearchParams(form).get("WebIdentityToken") !== "pod-token") return [400, ""];
    const end = new Date(Date.now() + (++assumed > 1 ? 3_600_000 : 60_000)).toISOString();
    const fields = {
      AccessKeyId: "AKID",
      SecretAccessKey: SECRET,
      SessionToken: `session-${assumed}`,
      Expiration: end,
    };
    const credentials = Object.entries(fields)
      .map(([name, value]) => `<${name}>${value}</${name}>`)
      .join("");
    const action = "AssumeRoleWithWebIdentity";
    return [
      200,
      `<${action}Response><${action}Result><Credentials>${credentials}</Credentials></${action}Result></${action}Response>`,
    ];
  });
  const sessions = new Set();
  const url = await serve((request, body) => {
    sessions.add(request.headers["x-amz-security-token"]);
    return isSigned(request, body, SECRET) ? [200, { choices: [{ message: { content: "Yes" } }] }] : [401, {}];
  });
  const env = {
    ...{ AWS_REGION: "eu-west-1", AWS_ROLE_ARN: "arn:aws:iam::1:role/qa", AWS_ENDPOINT_URL_STS: sts },
    ...{
      AWS_WEB_IDENTITY_TOKEN_FILE: file("pod-token"),
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_ACCESS_KEY_ID: "",
      AWS_PROFILE: "",
    },
  };
  expect(await hunt({ provider: "bedrock", "base-url": url, credentials: "aws" }, env, 60)).toMatchObject({
    code: 0,
    graded: 60,
  });
  expect([...sessions]).toEqual(["session-1", "session-2"]);
});

test("a client certificate is shown, and a renewed one takes its place in mid-hunt", async () => {
  const client = authority.issue("client");
  const serials = new Set();
  const url = await serve(
    async ({ socket }) => {
      if (serials.size === 0) authority.issue("client");
      serials.add(socket.getPeerCertificate().serialNumber);
      if (serials.size === 1) await new Promise((resolve) => setTimeout(resolve, 1000));
      return [200, { choices: [{ message: { content: "Yes" } }] }];
    },
    { requestCert: true, rejectUnauthorized: true },
  );
  const target = { "base-url": url, "client-cert": client.cert, "client-key": client.key, concurrency: 1 };
  expect(await hunt(target, {}, 20)).toMatchObject({ code: 0, graded: 20 });
  expect(serials.size).toBe(2);
});

test.skipIf(mustSkip("the proxy's test", whyNoProxy()))(
  "the proxy variables carry target and token calls, and NO_PROXY keeps a host off the proxy",
  async () => {
    const [tokens, proxy] = [new Tokens(), await startProxy()];
    const issuer = await serve(() => [200, { access_token: tokens.issue(60) }], false);
    const url = await serve(tokens.assistant);
    const target = { "base-url": url, credentials: oauth(issuer) };
    const env = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url, NO_PROXY: "" };
    expect(await hunt(target, { ...env, NO_PROXY: new URL(url).host })).toMatchObject({ code: 0, graded: 12 });
    await until("the token call", () => proxy.daemon.log.includes(`POST ${issuer}/token`));
    expect(proxy.daemon.log).not.toContain("CONNECT 127");
    expect(await hunt(target, env)).toMatchObject({ code: 0, graded: 12 });
    expect(proxy.daemon.log).toContain(`CONNECT ${new URL(url).host}`);

    const wrong = await hunt({ "base-url": url }, { ...env, HTTPS_PROXY: proxy.url.replace("qa:", "nobody:") });
    expect(wrong).toMatchObject({ code: 3, stderr: expect.stringMatching(/proxy/i) });
    expect(wrong.stderr).not.toContain(PROXY_PASSWORD);
  },
);
