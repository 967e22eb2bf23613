// A server takes up new targets, grants and budgets from its config with no restart.
import { EventEmitter, once } from "node:events";
import { mkdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { halluhunter, MAIN } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const config = join(folder, "config.yaml");
const provider = await new Provider().start();
const [grpcPort, httpPort] = [await freePort(), await freePort()];
const flags = ["--data-dir", folder, "--grpc-port", `${grpcPort}`, "--http-port", `${httpPort}`, "--config", config];
const server = new Daemon(join(folder, "serve.log"), process.execPath, [MAIN, "serve", ...flags]);
const transport = connectGrpc([`127.0.0.1:${grpcPort}`]);
const api = createClients(PUBLIC_API, transport);

const target = (model: string, more = {}) => ({ "base-url": provider.url, model, ...more });
const names = async () => (await api.targets.listTargets({})).targets.map(({ name }) => name);
const rejected = async () =>
  /^halluhunter_config_rejected (\d)/m.exec(await (await fetch(`http://127.0.0.1:${httpPort}/metrics`)).text())[1];

let versions = 0;
/** As the kubelet updates a ConfigMap: the file is a link through `..data`, and that link is replaced. */
function mount(content: object): void {
  mkdirSync(join(folder, `..${++versions}`));
  writeFileSync(join(folder, `..${versions}`, "config.yaml"), JSON.stringify(content));
  symlinkSync(`..${versions}`, join(folder, "..next"));
  renameSync(join(folder, "..next"), join(folder, "..data"));
}

/** Resolves to what the server logs of the change. */
async function reloading(change: () => void): Promise<string> {
  const from = server.log.length;
  change();
  return until("a reload", () => /reloaded/i.test(server.log.slice(from)) && server.log.slice(from));
}

function start(id: string) {
  const asked = { types: [QuestionType.YES_NO], strategy: "random", rounds: 1, questions: 8 };
  const settings = { graph: "world", target: "bot", ...asked, judge: { noAppeal: true } };
  return api.hunts.startHunt({ id, concurrency: 2, settings });
}
const stopped = (id: string) =>
  until(`${id} to stop`, async () => {
    const { hunt } = await api.hunts.getHunt({ id });
    return hunt.state !== HuntState.RUNNING && hunt;
  });

beforeAll(async () => {
  mount({ targets: { bot: target("old") } });
  symlinkSync("..data/config.yaml", config);
  server.start();
  await until("the server", names);
  await halluhunter(folder, ["graph", "import", writeWorld(folder), "--server", `127.0.0.1:${grpcPort}`]);
});
afterAll(() => {
  transport.close();
  provider.stop();
});

test("calls in flight finish, and the hunt's next calls go to the changed target", async () => {
  const gate = new EventEmitter();
  const held = once(gate, "open").then(() => undefined);
  provider.respond = () => held;
  await start("moved");
  await until("two calls", () => provider.inFlight === 2);
  await reloading(() => mount({ targets: { bot: target("new"), added: target("other") } }));
  gate.emit("open");
  expect(await stopped("moved")).toMatchObject({ state: HuntState.FINISHED, judged: 8 });
  expect(provider.calls.map(({ body }) => body.model)).toEqual(["old", "old", ...Array(6).fill("new")]);
  expect(await names()).toEqual(["added", "bot"]);
});

test("a bad or empty config is refused with the reason, and the old one stays", async () => {
  expect(await reloading(() => mount({ targets: { bot: { modle: "x" } } }))).toMatch(
    /not reloaded.*config.yaml.*modle/,
  );
  expect(await reloading(() => writeFileSync(config, ""))).toContain("not reloaded");
  expect([await names(), await rejected()]).toEqual([["added", "bot"], "1"]);
});

test("grants and monthly budgets change too", async () => {
  const limited = (calls: number) => ({
    targets: { bot: target("new", { "monthly-budget": { calls } }), added: target("other", { projects: ["sales"] }) },
  });
  await reloading(() => writeFileSync(config, JSON.stringify(limited(10))));
  expect([await names(), await rejected()]).toEqual([["bot"], "0"]);
  await start("limited");
  expect(await stopped("limited")).toMatchObject({
    state: HuntState.PAUSED,
    reason: expect.stringContaining("monthly"),
  });
  await reloading(() => mount({ ...limited(100), "lease-seconds": 9 }));
  await api.hunts.resumeHunt({ id: "limited" });
  expect((await stopped("limited")).state).toBe(HuntState.FINISHED);
  expect(server.log).toContain("Restart the server to apply the change to lease-seconds.");
});

test("SIGHUP reads the file again", async () => {
  expect(await reloading(() => server.signal("SIGHUP"))).toContain("Reloaded");
  expect(await server.stop("SIGTERM")).toBe(0);
});
