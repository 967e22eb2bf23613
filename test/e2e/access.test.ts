// A front door that authenticates, over TLS.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { UnsecuredJWT } from "jose";
import { Agent, fetch } from "undici";
import { afterAll, beforeAll, expect, test } from "vitest";
import { stringify } from "yaml";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { authorizer } from "../../apps/runtime/auth.ts";
import { ANYONE, grantOf } from "../../apps/runtime/grants.ts";
import { includesRole } from "../../libs/domain/roles.ts";
import { IdentityService, Role } from "../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { connectHttp } from "../../libs/rpc/http-client.ts";
import { createClients, implement, pathOf } from "../../libs/rpc/route.ts";
import { Authority } from "../support/certificates.ts";
import { halluhunter, MAIN } from "../support/cli.ts";
import { startIssuer } from "../support/issuer.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const METHODS = Object.values(PUBLIC_API).flatMap((service) => service.methods);
const folder = scratch();
const { ca, cert, key } = new Authority().issue("door");
const [grpcPort, httpPort] = [await freePort(), await freePort()];
const url = `https://127.0.0.1:${httpPort}`;
const issuer = await startIssuer(`${url}/`);
const dispatcher = new Agent({ connect: { ca: readFileSync(ca) } });
const server = new Daemon(join(folder, "serve.log"), process.execPath, [MAIN, "serve", "--config", "c.yaml"], {
  cwd: folder,
});
const opened = [];
let first: string;

const WAYS = {
  gRPC: (token) => opened[opened.push(connectGrpc([`localhost:${grpcPort}`], { tls: { ca }, token })) - 1],
  HTTP: (token) =>
    connectHttp(url, (address, request) =>
      fetch(address, {
        ...request,
        dispatcher,
        headers: { ...request.headers, ...(token && { authorization: `Bearer ${token}` }) },
      }),
    ),
};
const apiWith = (token) => createClients(PUBLIC_API, WAYS.gRPC(token));

/** Calls a method with an empty request, and says whether it got past the door. */
async function outcome(transport, method) {
  const request = method.methodKind === "client_streaming" ? (async function* () {})() : create(method.input);
  try {
    if (method.methodKind !== "server_streaming") await transport.call(method, request, {});
    else for await (const _ of transport.stream(method, request, {})) break;
  } catch (error) {
    if (["unauthenticated", "permission_denied", "unavailable"].includes(error.code)) return error.code;
  }
  return "let in";
}

beforeAll(async () => {
  writeFileSync(join(folder, "t.mjs"), "export default async () => 'Yes';");
  const ports = { "grpc-port": grpcPort, "http-port": httpPort };
  writeFileSync(
    join(folder, "c.yaml"),
    stringify({ ...ports, "target-module": "t.mjs", "tls-cert": cert, "tls-key": key, oidc: issuer.config }),
  );
  first = (await halluhunter(folder, ["key", "create", "first", "--role", "operator"])).stdout.trim();
  server.start();
  await until("the server", async () => (await fetch(`${url}/readyz`, { dispatcher })).ok);
});
afterAll(async () => {
  for (const transport of opened) transport.close();
  issuer.stop();
  await server.stop();
});

test("every public method has a grant; only signing in is open, and a viewer changes nothing", () => {
  const granted = (grant) => METHODS.filter((method) => grantOf(pathOf(method)) === grant).map(({ name }) => name);
  expect(granted(undefined)).toEqual([]);
  expect(granted(ANYONE)).toEqual(["GetSignIn", "SignIn"]);
  expect(granted(Role.REVIEWER)).toEqual(["ReviewRecord"]);
  expect(
    granted(Role.VIEWER).filter((name) =>
      /^(Start|Pause|Resume|Cancel|Delete|Create|Set|Approve|Import|Re|Judge)/.test(name),
    ),
  ).toEqual([]);
});

test("a method with no grant is denied even to an operator", async () => {
  const { transport } = implement(IdentityService, {
    identify: async () => ({ identity: { name: "o", projects: { default: Role.OPERATOR } } }),
  });
  const admit = authorizer(transport, { authenticates: true, rateLimit: 100 });
  const call = { path: pathOf(IdentityService.method.identify), authorization: "Bearer t", address: "a" };
  await expect(admit(call)).rejects.toThrow("granted to no role");
});

test.each(["gRPC", "HTTP"])(
  "over %s, each method lets in the roles that it is granted to and nobody else",
  async (way) => {
    const viewer = await apiWith(first).access.createKey({ name: `viewer-${way}`, role: Role.VIEWER });
    const callers = [
      [undefined, 0],
      ["hhk_guessed", 0],
      [viewer.token, Role.VIEWER],
      [await issuer.tokenFor("reviewer"), Role.REVIEWER],
      [first, Role.OPERATOR],
    ];
    for (const [token, role] of callers) {
      const transport = WAYS[way](token);
      for (const method of METHODS) {
        const grant = grantOf(pathOf(method));
        const expected =
          grant === ANYONE || includesRole(role, grant) ? "let in" : role ? "permission_denied" : "unauthenticated";
        expect(await outcome(transport, method), `${method.name} for role ${role}`).toBe(expected);
      }
    }
  },
);

test("an OIDC token counts only if it is this issuer's, for this API, current, and of a group with a role", async () => {
  const ask = async (token) => (await apiWith(token).access.getCaller({})).identity;
  const good = await issuer.tokenFor("operator");
  expect(await ask(good)).toMatchObject({ name: "operator@example.com", role: Role.OPERATOR });
  const [header, payload] = good.split(".");
  const bad = [
    await issuer.tokenFor("operator", { aud: "another" }),
    await issuer.tokenFor("operator", { iss: "https://elsewhere.example" }),
    await issuer.tokenFor("operator", { exp: Date.now() / 1000 - 600 }),
    await issuer.tokenFor("operator", { exp: undefined }),
    `${header}.${payload}.${(await issuer.tokenFor("viewer")).split(".")[2]}`,
    new UnsecuredJWT(JSON.parse(Buffer.from(payload, "base64url").toString())).encode(),
    "no-token-at-all",
  ];
  for (const token of bad) await expect(ask(token)).rejects.toMatchObject({ code: "unauthenticated" });
  await expect(ask(await issuer.tokenFor("outsider"))).rejects.toThrow("in no group that has a role");
  expect((await ask(await issuer.tokenFor("viewer", { email: "key:first" }))).name).toBe("oidc:key:first");
  expect((await ask(await issuer.tokenFor("viewer", { email_verified: false }))).name).toBe("viewer");
});

test("--server takes a token, the trail has its holder's name, and a revoked key is refused at once", async () => {
  const run = (token, ...args) =>
    halluhunter(folder, [...args, "--server", `grpcs://localhost:${grpcPort}`], {
      HALLUHUNTER_TOKEN: token,
      NODE_EXTRA_CA_CERTS: ca,
    });
  const { token } = await apiWith(first).access.createKey({ name: "nightly", role: Role.OPERATOR });
  const hunt = await run(
    token,
    "hunt",
    "--graph",
    writeWorld(folder),
    "--id",
    "h",
    "--types",
    "yes-no",
    "--rounds",
    "1",
    "--questions",
    "4",
  );
  expect(hunt.code, hunt.stderr).toBe(0);
  const viewer = apiWith(await issuer.tokenFor("viewer"));
  const preview = viewer.hunts.previewQuestions({ settings: { graph: "world", questions: 10_001 } });
  await expect(preview[Symbol.asyncIterator]().next()).rejects.toThrow("Only a runner");
  // The command also sent the user's login name, which must not count.
  const { entries } = await apiWith(first).trails.listEntries({ huntId: "h" });
  expect(entries[0].entry.caller).toBe("key:nightly");

  expect((await run(first, "key", "revoke", "nightly")).stdout).toBe("Revoked nightly.\n");
  expect(await run(token, "graph", "list")).toMatchObject({ code: 2, stderr: expect.stringContaining("revoked") });
  const { keys } = await apiWith(first).access.listKeys({});
  expect(keys.find(({ name }) => name === "nightly")).toMatchObject({ createdBy: "key:first", revokedBy: "key:first" });

  const data = join(folder, ".halluhunter");
  const stored = readdirSync(data)
    .filter((name) => name.includes(".db"))
    .map((name) => readFileSync(join(data, name), "latin1"));
  expect(stored.join()).toContain("nightly");
  for (const secret of [first, token]) expect([...stored, server.log].join()).not.toContain(secret.slice(4));
});

test("failed attempts are throttled, and lock out nobody who has a key", async () => {
  const { transport } = implement(IdentityService, {
    identify: async () => ({ identity: { name: "v", projects: { default: Role.VIEWER } } }),
  });
  const admit = authorizer(transport, { authenticates: true, rateLimit: 1 });
  const call = { path: pathOf(PUBLIC_API.hunts.method.getHunt), address: "shared" };
  const codes = await Promise.all(Array.from({ length: 20 }, () => admit(call).catch(({ code }) => code)));
  expect([codes[0], codes[19]]).toEqual(["unauthenticated", "resource_exhausted"]);
  expect(await admit({ ...call, authorization: "Bearer t" })).toMatchObject({ name: "v" });
  await admit({ ...call, path: pathOf(PUBLIC_API.access.method.getSignIn) });
});

test("a caller with no token can send only a small request", async () => {
  const post = {
    method: "POST",
    dispatcher,
    headers: { "content-type": "application/json" },
    body: " ".repeat(140_000),
  };
  const response = await fetch(url + pathOf(PUBLIC_API.access.method.signIn), post);
  expect(await response.json()).toEqual({ code: "resource_exhausted", message: "The request is larger than 128 KiB." });
});

test("serve refuses to listen beyond loopback with no authentication", async () => {
  // An address that is set aside for documentation, so that nothing could listen there if the guard failed.
  const { code, stderr } = await halluhunter(scratch(), ["serve", "--host", "192.0.2.1"]);
  expect(stderr).toMatch(/Turn on --auth.*--allow-unauthenticated/);
  expect(code).toBe(2);
});
