// Two teams on one server. Blue's things all have "secret" in them, and red tries every public method on them.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { create, ScalarType, toJsonString } from "@bufbuild/protobuf";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { nameKindOf } from "../../apps/runtime/projects/names.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { Role } from "../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { SuiteSource } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { asCaller } from "../../libs/rpc/caller.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { halluhunter, MAIN, readSummary } from "../support/cli.ts";
import { startIssuer } from "../support/issuer.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";

const { BAD_QUESTION: UNFAIR } = ReviewMark;
const METHODS = Object.values(PUBLIC_API).flatMap((service) => service.methods);
const folder = scratch();
const [grpcPort, httpPort] = [await freePort(), await freePort()];
const [provider, issuer] = [await new Provider().start(), await startIssuer(`http://127.0.0.1:${httpPort}/`)];
const server = new Daemon(join(folder, "serve.log"), process.execPath, [MAIN, "serve", "--config", "c.yaml"], {
  cwd: folder,
});
const opened = [];
const tokens: Record<string, string> = {};

const transportOf = (token, project?) =>
  asCaller(opened[opened.push(connectGrpc([`127.0.0.1:${grpcPort}`], { token })) - 1], "", project);
const as = (who: string, project?: string) => createClients(PUBLIC_API, transportOf(tokens[who] ?? who, project));
const command = (who: string, args: string) =>
  halluhunter(folder, [...args.split(" "), "--server", `127.0.0.1:${grpcPort}`], { HALLUHUNTER_TOKEN: tokens[who] });

async function importAs(who: string, name: string, word: string) {
  const rows = Array.from({ length: 30 }, (_, i) => `${word} lamp ${"ABCDE"[i % 5]}${100 + i},${20 + 3 * i}\n`);
  async function* parts() {
    yield { name, file: `${word}.csv`, data: Buffer.from(`Name,Price (USD)\n${rows.join("")}`) };
  }
  return (await as(who).graphs.importGraph(parts())).graph;
}

const SETTINGS = { types: [1], rounds: 1, questions: 6, strategy: "random", judge: { noAppeal: true } };

async function hunt(who: string, id: string, settings: object, budget?: object) {
  const api = as(who);
  await api.hunts.startHunt({ id, settings: { ...SETTINGS, ...settings }, budget, concurrency: 1 });
  let last: object;
  for await (const { hunt } of api.hunts.watchHunt({ id })) last = hunt;
  return last;
}

beforeAll(async () => {
  const model = { "base-url": provider.url, model: "m", "call-price": 0.01 };
  const config = {
    ...{ "grpc-port": grpcPort, "http-port": httpPort, oidc: issuer.config, "caller-requests-per-second": 10_000 },
    targets: {
      open: model,
      "secret-bot": { ...model, projects: ["blue"] },
      dear: { ...model, "monthly-budget": { calls: 8 } },
    },
    projects: { green: { "monthly-budget": { cost: 0.04 }, roles: { runner: issuer.config.roles.reviewer } } },
  };
  writeFileSync(join(folder, "c.yaml"), JSON.stringify(config));
  const makeKey = async (args: string) =>
    (await halluhunter(folder, ["key", "create", ...args.split(" ")])).stdout.trim();
  tokens.admin = await makeKey("root --role admin");
  tokens.red = await makeKey("ci --role operator --project red");
  server.start();
  await until("the server", async () => (await fetch(`http://127.0.0.1:${httpPort}/readyz`)).ok);
  for (const [who, project] of [
    ["blue", "blue"],
    ["green", "green"],
    ["plain", "default"],
  ])
    tokens[who] = (
      await as("admin", project).access.createKey({ name: who === "blue" ? "secret" : who, role: Role.OPERATOR })
    ).token;

  const blue = as("blue");
  await importAs("blue", "secret", "secret");
  await hunt("blue", "secret", { graph: "secret", target: "secret-bot", gate: { minAccuracy: 0.1 } });
  await hunt("blue", "secret-paused", { graph: "secret", target: "open" }, { calls: 2 });
  await blue.suites.createSuite({ name: "secret", source: SuiteSource.FIRST_ROUND, huntId: "secret" });
  await blue.gates.approveBaseline({ name: "secret", huntId: "secret" });
  await blue.reviews.reviewRecord({ huntId: "secret", mark: UNFAIR, note: "secret" });
  await blue.schedules.setSchedule({
    schedule: { name: "secret", cron: "0 0 29 2 *", settings: { graph: "secret", target: "open" } },
  });
});
afterAll(async () => {
  for (const transport of opened) transport.close();
  await server.stop();
  provider.stop();
  issuer.stop();
});

/** Every field of a message, at any depth. */
function fieldsIn(message, seen = new Set()) {
  if (seen.has(message)) return [];
  seen.add(message);
  return message.fields.flatMap((field) => [field, ...(field.message ? fieldsIn(field.message, seen) : [])]);
}

test("each request field that looks like a name is known to the front door, or is known to be harmless", () => {
  const unknown = METHODS.flatMap(({ input }) => fieldsIn(input))
    .filter((field) => field.scalar === ScalarType.STRING && !nameKindOf(field))
    .filter(({ name }) =>
      /graph|hunt|suite|baseline|target|model|project|schedule|key|reader|writer|(^|_)(name|id)s?$/.test(name),
    )
    .map(({ parent, name }) => `${parent.name}.${name}`);
  expect([...new Set(unknown)].sort()).toEqual(HARMLESS.sort());
});

const HARMLESS = [
  // The gateway checks these against the call's project.
  ...["GetTargetRequest.name", "CheckTargetRequest.name", "EstimateCallsRequest.target"],
  // These narrow the project's own data, or are replaced by the server.
  ...["GetTrendsRequest.target", "StartHuntRequest.request_id", "AppealSettings.target", "AppealSettings.target_model"],
  // These name nothing that is stored.
  ...["Question.id", "Question.names", "Order.topic_name", "Reply.model", "ShareGraphRequest.with_project"],
];

/** A request with `name` in every field that takes a name, and blue's target wherever one is named. */
function aimedAt(message, name: string, depth = 0) {
  const entries = message.fields.flatMap((field) => {
    const kind =
      /^(Get|Check)TargetRequest|EstimateCallsRequest/.test(message.name) && field.scalar === ScalarType.STRING
        ? "target"
        : nameKindOf(field);
    const inner = field.fieldKind === "message" && depth < 2 && !field.message.typeName.startsWith("google");
    const value =
      kind === "target" ? "secret-bot" : kind ? name : inner ? aimedAt(field.message, name, depth + 1) : undefined;
    if (value === undefined) return field.name === "older_than_days" ? [[field.localName, 1]] : [];
    return [field.oneof ? [field.oneof.localName, { case: field.localName, value }] : [field.localName, value]];
  });
  return Object.fromEntries(entries);
}

/** All that a call returns, as text. An error repeats the caller's own words, so only its code counts. */
async function attempt(transport, method, name: string): Promise<string> {
  const request = create(method.input, aimedAt(method.input, name));
  const said = [];
  try {
    if (method.methodKind === "server_streaming")
      for await (const each of transport.stream(method, request, {})) said.push(each);
    else
      said.push(
        await transport.call(
          method,
          method.methodKind === "unary"
            ? request
            : (async function* () {
                yield request;
              })(),
          {},
        ),
      );
  } catch (error) {
    expect(error.code, method.name).not.toBe("internal");
    return `refused: ${error.code}`;
  }
  return said.map((each) => toJsonString(method.output, each)).join();
}

const READS = METHODS.filter(({ name }) => /^(Get|List|Export|Count|Verify)/.test(name) && name !== "GetSpending");

async function blueView(): Promise<Record<string, string>> {
  const transport = transportOf(tokens.blue);
  const view = {};
  for (const method of READS) view[method.name] = await attempt(transport, method, "secret");
  view.paused = await attempt(transport, PUBLIC_API.hunts.method.getSummary, "secret-paused");
  return view;
}

test("no method lets another project see, change or spend", async () => {
  const [before, calls] = [await blueView(), provider.calls.length];
  // The same requests do reach blue's things when blue sends them.
  expect(Object.values(before).filter((text) => text.includes("secret")).length).toBeGreaterThan(18);
  const outsiders = [transportOf(tokens.red), transportOf(tokens.plain), transportOf(tokens.red, "blue")];
  for (const transport of outsiders) {
    for (const name of ["secret", "secret-paused", "blue:secret", "blue/secret", "red:blue/secret", "/blue:secret"]) {
      // A project's own log repeats the names that its callers tried.
      for (const method of METHODS.filter((each) => each.name !== "ListChanges"))
        expect(await attempt(transport, method, name), `${method.name} of ${name}`).not.toContain("secret");
    }
  }
  const { changes } = await as("red").projects.listChanges({ pageSize: 1000 });
  expect(new Set(changes.map(({ caller }) => caller))).toEqual(new Set(["key:red:ci"]));
  expect(await blueView()).toEqual(before);
  expect(provider.calls.length).toBe(calls);
  const metrics = (who) =>
    fetch(`http://127.0.0.1:${httpPort}/metrics`, { headers: { authorization: `Bearer ${tokens[who]}` } });
  expect((await metrics("red")).status).toBe(403);
  expect(await (await metrics("plain")).text()).toMatch(/month_calls\{.*project="blue".*target="secret-bot".*\} 6/);
});

test("projects use the same names, and a key needs no flag to work in its own", async () => {
  const { version } = (await as("blue").graphs.getGraph({ graph: "secret" })).graph;
  await importAs("red", "secret", "red");
  const run = await command(
    "red",
    "hunt --graph secret --target open --types yes-no --rounds 1 --questions 4 --no-appeal --id secret --out red",
  );
  expect(readSummary(join(folder, "red"))).toMatchObject({ id: "secret", state: "finished" });
  expect(run.stdout + run.stderr).not.toContain("red:secret");
  expect((await as("blue").graphs.getGraph({ graph: "secret" })).graph.version).toBe(version);
  expect(await command("red", "audit verify")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^secret: sound[^\n]*\n$/),
  });
});

test("a shared graph can be hunted but not changed, and its borrower's reviews stay its own", async () => {
  await importAs("blue", "prices", "blue");
  expect((await command("blue", "graph share prices --with red")).stdout).toContain("blue/prices");
  const red = as("red");
  expect((await red.graphs.listGraphs({})).graphs.map(({ name }) => name)).toContain("blue/prices");
  expect(await hunt("red", "borrowed", { graph: "blue/prices", target: "open" })).toMatchObject({
    state: HuntState.FINISHED,
  });
  await red.reviews.reviewRecord({ huntId: "borrowed", mark: UNFAIR });
  expect((await red.reviews.listCorrections({ graph: "blue/prices" })).reviews).toBe(1);
  expect((await as("blue").reviews.listCorrections({ graph: "prices" })).reviews).toBe(0);
  await expect(importAs("red", "blue/prices", "red")).rejects.toThrow("only be read");
  await expect(red.hunts.deleteGraph({ graph: "blue/prices" })).rejects.toThrow("only be read");
  await expect(as("blue").hunts.deleteGraph({ graph: "prices" })).rejects.toThrow("the project red pins it");

  await red.suites.createSuite({ name: "borrowed", source: SuiteSource.FIRST_ROUND, huntId: "borrowed" });
  await as("blue").projects.shareGraph({ graph: "prices", withProject: "red", stop: true });
  await expect(red.graphs.getGraph({ graph: "blue/prices" })).rejects.toMatchObject({ code: "not_found" });
  await expect(red.hunts.startHunt({ settings: { suite: "borrowed", target: "open" } })).rejects.toThrow("is shared");
});

test("a monthly budget stops a project or a target, whatever budget the caller gives", async () => {
  await importAs("green", "g", "green");
  const before = provider.calls.length;
  const stopped = await hunt("green", "g", { graph: "g", target: "open" }, { calls: 100_000 });
  expect(stopped).toMatchObject({
    state: HuntState.PAUSED,
    reason: expect.stringContaining("monthly budget of the project green"),
  });
  const made = 4;
  expect((await as("green").targets.checkTarget({ name: "open" })).problem).toContain("monthly budget");
  const { spending } = await as("green").targets.getSpending({});
  expect(spending[0]).toMatchObject({ project: "green", target: "", calls: made, budget: { cost: 0.04 } });
  expect(spending.map(({ project }) => project)).not.toContain("blue");

  await importAs("plain", "g", "plain");
  await hunt("plain", "dear", { graph: "g", target: "dear" });
  await importAs("red", "g", "red");
  expect((await hunt("red", "dear", { graph: "g", target: "dear" })).reason).toContain('the target "dear" (8 calls)');
  expect(provider.calls.length - before - made).toBe(8);
});

test("a runner, by its OIDC group, starts and stops hunts but deletes nothing; the logs name it", async () => {
  const token = await issuer.tokenFor("reviewer");
  const runner = as(token, "green");
  const { name, projects } = (await runner.access.getCaller({})).identity;
  expect(projects).toEqual({ default: Role.REVIEWER, green: Role.RUNNER });
  await runner.hunts.startHunt({
    id: "r",
    settings: { ...SETTINGS, graph: "g", target: "open" },
    budget: { calls: 0 },
  });
  for await (const _ of runner.hunts.watchHunt({ id: "r" }));
  await as("green").hunts.resumeHunt({ id: "r", budget: { calls: 7 } });
  await runner.hunts.cancelHunt({ id: "r" });
  await expect(runner.deletions.deleteHunt({ id: "r" })).rejects.toThrow("needs the role operator");
  await expect(runner.access.listKeys({})).rejects.toThrow("needs the role operator");
  await expect(as("plain").access.createKey({ name: "up", role: Role.ADMIN })).rejects.toThrow("Only an admin");
  await expect(as("plain").access.revokeKey({ name: "root" })).rejects.toThrow("Only an admin");

  const log = await until(
    "the cancel",
    async () => /.*cancelled.*/s.exec((await command("green", "audit log r")).stdout)?.[0],
  );
  expect(
    log
      .trim()
      .split("\n")
      .map((line) => line.split("  ")[2]),
  ).toEqual([
    `started by ${name}, with a budget of 0 calls`,
    "resumed by key:green:green, with a budget of 7 calls",
    `cancelled by ${name}`,
  ]);
  expect((await command("green", "audit verify r")).code).toBe(0);
  const changes = (await command("green", "project log")).stdout;
  expect(changes).toContain(`CancelHunt (id: r) by ${name}: done`);
  expect(changes).toContain("ImportGraph (name: g) by key:green:green: done");
});
