// `halluhunter serve`: all six services in one process, behind the public API.
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { sleep } from "../../libs/async.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { halluhunter, MAIN } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const provider = await new Provider().start();
const [grpcPort, httpPort] = [await freePort(), await freePort()];
const flags = ["--data-dir", folder, "--grpc-port", `${grpcPort}`, "--http-port", `${httpPort}`, ...provider.flags];
const server = new Daemon(join(folder, "serve.log"), process.execPath, [MAIN, "serve", ...flags]);
const transport = connectGrpc([`127.0.0.1:${grpcPort}`]);
const { hunts, records, graphs, chains, targets } = createClients(PUBLIC_API, transport);
const settings = {
  graph: "world",
  target: "default",
  types: [QuestionType.YES_NO],
  strategy: "random",
  rounds: 2,
  questions: 20,
  judge: { noAppeal: true },
};

async function startServer() {
  server.start();
  await until(
    "the server",
    async () => (await fetch(`http://127.0.0.1:${httpPort}/readyz`)).ok && targets.listTargets({}),
  );
}
async function watch(id) {
  const seen = [];
  for await (const { hunt } of hunts.watchHunt({ id })) seen.push(hunt);
  return seen.at(-1);
}
const post = (path, body, type = "application/json") =>
  fetch(`http://127.0.0.1:${httpPort}/halluhunter.${path}`, {
    method: "POST",
    headers: { "content-type": type },
    body,
  });

beforeAll(async () => {
  await startServer();
  expect(
    (await halluhunter(folder, ["graph", "import", writeWorld(folder), "--server", `127.0.0.1:${grpcPort}`])).code,
  ).toBe(0);
});
beforeEach(() => provider.reset());
afterAll(() => {
  transport.close();
  provider.stop();
});

test("a request sent again, even at once, starts no second hunt", async () => {
  const started = await Promise.all([1, 2, 3].map(() => hunts.startHunt({ requestId: "once", settings })));
  const ids = new Set(started.map(({ hunt }) => hunt.id));
  expect(ids.size).toBe(1);
  expect(await watch([...ids][0])).toMatchObject({ state: HuntState.FINISHED, judged: 40 });
  expect(provider.calls).toHaveLength(40);
  await expect(hunts.startHunt({ id: [...ids][0], settings })).rejects.toMatchObject({ code: "already_exists" });
});

test("a mistyped exclusion starts no hunt", async () => {
  const questionSettings = { exclude: ["place of brith"] };
  await expect(hunts.startHunt({ settings: { ...settings, questionSettings } })).rejects.toThrow(
    /exclude names "place of brith".*Did you mean "place of birth"/,
  );
});

test("pause stops the calls, resume goes on, and cancel is final", async () => {
  provider.latencyMs = 100;
  const { id } = (await hunts.startHunt({ settings, concurrency: 1 })).hunt;
  await until("a call", () => provider.calls.length > 0);
  await hunts.pauseHunt({ id });
  expect((await watch(id)).state).toBe(HuntState.PAUSED);
  await sleep(700);
  const asked = provider.calls.length;
  await sleep(500);
  expect(provider.calls).toHaveLength(asked);
  await hunts.resumeHunt({ id });
  await until("more calls", () => provider.calls.length > asked);
  expect((await hunts.cancelHunt({ id })).hunt.state).toBe(HuntState.CANCELLED);
  await expect(hunts.resumeHunt({ id })).rejects.toMatchObject({ code: "failed_precondition" });
  await sleep(700);
  expect(provider.calls.length).toBeLessThan(20);
});

test("a server that was killed takes its hunts up again, and the command that watches them waits", async () => {
  provider.latencyMs = 100;
  const watching = halluhunter(folder, [
    "hunt",
    "--no-appeal",
    "--server",
    `127.0.0.1:${grpcPort}`,
    "--graph",
    "world",
    "--types",
    "mc",
    "--rounds",
    "1",
  ]);
  await until("some calls", () => provider.calls.length > 16);
  await server.stop();
  await startServer();
  expect(await watching).toMatchObject({ code: 0, stdout: expect.stringMatching(/\n0 +60 /) });
});

test("lists are paged", async () => {
  const { id } = (await hunts.startHunt({ settings })).hunt;
  await watch(id);
  const pages = async (list, field) => {
    const all = [await list("")];
    while (all.at(-1).nextPageToken) all.push(await list(all.at(-1).nextPageToken));
    return all.map((page) => page[field]);
  };
  const paged = await pages((pageToken) => records.listRecords({ huntId: id, pageSize: 15, pageToken }), "records");
  expect(paged.map(({ length }) => length)).toEqual([15, 15, 10]);
  const all = (await hunts.listHunts({})).hunts.map((hunt) => hunt.id);
  expect(all[0]).toBe(id);
  expect(
    (await pages((pageToken) => hunts.listHunts({ pageSize: 1, pageToken }), "hunts")).map(([hunt]) => hunt.id),
  ).toEqual(all);
});

test.each([
  ["invalid_argument", () => hunts.startHunt({})],
  ["invalid_argument", () => hunts.startHunt({ settings: { ...settings, rounds: 0 } })],
  ["invalid_argument", () => hunts.startHunt({ settings: { ...settings, types: [9] } })],
  ["invalid_argument", () => hunts.listHunts({ pageToken: "made up" })],
  ["invalid_argument", () => chains.drawChains({ graph: "world", draws: [{ count: 1_000_000 }] })],
  // A caller can name only what the operator declared: no address, no file, and not the local model.
  ["not_found", () => hunts.startHunt({ settings: { ...settings, target: provider.url } })],
  ["not_found", () => hunts.startHunt({ settings: { ...settings, target: "local" } })],
  ["not_found", () => graphs.getGraph({ graph: join(folder, "world") })],
  ["not_found", () => records.listRecords({ huntId: "none" })],
])("a bad request is %s (%#)", async (code, call) => {
  await expect(call()).rejects.toMatchObject({ code });
});

test("the same methods are served as JSON, and only the public ones", async () => {
  const started = await post("evaluator.v1.HuntService/StartHunt", JSON.stringify({ id: "by-http", settings }));
  expect(await started.json()).toMatchObject({ hunt: { id: "by-http", state: "HUNT_STATE_RUNNING" } });
  const lines = (await (await post("evaluator.v1.HuntService/WatchHunt", '{"id": "by-http"}')).text())
    .trim()
    .split("\n");
  expect(JSON.parse(lines.at(-1)).result.hunt.state).toBe("HUNT_STATE_FINISHED");
  const statuses = await Promise.all([
    post("evaluator.v1.HuntService/GetHunt", '{"id": "none"}'),
    post("evaluator.v1.HuntService/GetHunt", '{"name": "by-http"}'),
    post("evaluator.v1.HuntService/CancelHunt", '{"id": "by-http"}', "text/plain"),
    post("audit.v1.SealService/SealHunt", '{"huntId": "by-http"}'),
  ]);
  expect(statuses.map(({ status }) => status)).toEqual([404, 400, 400, 404]);
});

test("a port in use, a missing cluster config and a server that is down are each explained", async () => {
  const run = (...args) => halluhunter(folder, args);
  expect(await run("serve", ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Choose another --grpc-port"),
  });
  expect(await run("serve", "audit")).toMatchObject({ code: 2, stderr: expect.stringContaining("set cluster.kafka") });
  expect(await server.stop("SIGTERM")).toBe(0);
  expect(await run("graph", "list", "--server", `127.0.0.1:${grpcPort}`)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`nothing is listening at 127.0.0.1:${grpcPort}.`),
  });
});
