// What one process for all six services tells of itself.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { sleep } from "../../libs/async.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { halluhunter, MAIN } from "../support/cli.ts";
import { Daemon, freePort, installed, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { mustSkip } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";
import { Collector } from "./collector.ts";
import { scrape } from "./prometheus.ts";

const folder = scratch();
const provider = await new Provider().start();
const collector = new Collector();
const tracing = await collector.start();
const [grpcPort, port] = [await freePort(), await freePort()];
const transport = connectGrpc([`127.0.0.1:${grpcPort}`]);
const { hunts, targets } = createClients(PUBLIC_API, transport);
const settings = {
  graph: "world",
  target: "default",
  types: [QuestionType.YES_NO],
  rounds: 1,
  questions: 20,
  judge: { noAppeal: true },
};
const ACCURACY = 'target_accuracy_ratio{target="default",bound="estimate"}';
const PREVIOUS = 'target_previous_accuracy_ratio{target="default",bound="estimate"}';
let server: Daemon;

async function serve(model: string, env: object) {
  await server?.stop("SIGTERM");
  const flags = ["--grpc-port", `${grpcPort}`, "--http-port", `${port}`, "--base-url", provider.url, "--model", model];
  const options = { cwd: folder, env: { ...process.env, ...env } };
  server = new Daemon(
    join(folder, "serve.log"),
    process.execPath,
    [MAIN, "serve", "--data-dir", folder, ...flags],
    options,
  ).start();
  await until("the server", () => targets.listTargets({}));
}
async function run(...args: string[]) {
  const { code, stderr } = await halluhunter(folder, [...args, "--server", `127.0.0.1:${grpcPort}`]);
  expect(code, stderr).toBe(0);
}
async function hunt(id: string) {
  await hunts.startHunt({ id, settings });
  for await (const _ of hunts.watchHunt({ id }));
  return (await hunts.getHunt({ id })).hunt;
}

beforeAll(async () => {
  await serve("old", tracing);
  await run("graph", "import", writeWorld(folder));
});
afterAll(() => {
  transport.close();
  provider.stop();
  collector.stop();
});

let firstAccuracy: number;

test("a hunt leaves its accuracy, its verdicts and a trace of each question", async () => {
  const { findings } = await hunt("first");
  firstAccuracy = (20 - findings) / 20;
  expect(await scrape(port)).toMatchObject({
    [ACCURACY]: firstAccuracy,
    'verdicts_total{target="default",type="yes-no",verdict="incorrect"}': findings,
    'verdicts_total{target="default",type="wh",verdict="incorrect"}': 0,
    'rpc_requests_total{method="halluhunter.evaluator.v1.HuntService/StartHunt",code="ok"}': 1,
    'hunts{target="default",state="running"}': 0,
    ready: 1,
    gauges_complete: 1,
  });
  const traces = (name) => new Set(collector.spans.filter((span) => span.name === name).map(({ trace }) => trace));
  await until("the spans", () => traces("process verdicts").size === 20);
  expect(traces("chat old")).toEqual(traces("process verdicts"));
});

test.skipIf(
  mustSkip("the check of the metrics' names", installed("promtool", "--version") ? undefined : "It needs promtool."),
)("the metrics follow Prometheus's conventions", async () => {
  const text = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  const input = `${text.match(/^(# \w+ )?halluhunter_.*$/gm).join("\n")}\n`;
  const { status, stderr } = spawnSync("promtool", ["check", "metrics"], { input, encoding: "utf8" });
  expect(status, stderr).toBe(0);
});

test("a suite of findings says nothing of a target's accuracy", async () => {
  await run("suite", "create", "errors", "--findings-of", "first");
  await run("hunt", "--suite", "errors", "--target", "default");
  expect((await scrape(port))[ACCURACY]).toBe(firstAccuracy);
});

test("a target's new model is held against its old one, and a collector that fails costs only the traces", async () => {
  await serve("new", { ...tracing, OTEL_EXPORTER_OTLP_ENDPOINT: `${tracing.OTEL_EXPORTER_OTLP_ENDPOINT}/wrong` });
  provider.respond = () => ({ content: "I do not know" });
  await hunt("second");
  expect(await scrape(port)).toMatchObject({ [ACCURACY]: 0, [PREVIOUS]: firstAccuracy });
  await until("a warning", () => server.log.includes("Traces were lost"));
});

test("a hunt is idle while it waits, and not once it is paused", async () => {
  const IDLE = 'hunt_idle_seconds{target="default"}';
  const holding = new AbortController();
  provider.respond = () => sleep(60_000, holding.signal);
  await hunts.startHunt({ id: "held", settings });
  await until("it to be idle", async () => (await scrape(port))[IDLE] > 0.3);
  await hunts.pauseHunt({ id: "held" });
  expect(await scrape(port)).toMatchObject({ [IDLE]: 0, 'hunts{target="default",state="paused"}': 1 });
  holding.abort();
});
