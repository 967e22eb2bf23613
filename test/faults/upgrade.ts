// npm run upgrade-check [-- REVISION or FOLDER]: an earlier release fills PostgreSQL and Neo4j, and is killed with a hunt
// in mid-round. This build then takes over the same servers, and finishes the hunt.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { sleep } from "../../libs/async.ts";
import { decodeRecord } from "../../libs/domain/record.ts";
import { packageFile } from "../../libs/paths.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { halluhunter } from "../support/cli.ts";
import { Cluster } from "../support/cluster.ts";
import { scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { Servers } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";
import { conclude, exported, patiently, say } from "./rig.ts";

const RELEASED = "fc632e2";
const COMMAND = "dist/apps/cli/main.js";
const [ROUNDS, QUESTIONS, CONCURRENCY] = [3, 24, 4];
/** The calls that get a reply before the old release is killed. */
const ANSWERED = QUESTIONS + 10;

/** The command of a folder that is built, or else of a revision of this repository, which is built now. */
function commandOf(release: string): string {
  if (existsSync(join(release, COMMAND))) return resolve(release, COMMAND);
  say(`Building ${release}.`);
  const cwd = scratch();
  execFileSync("git", ["archive", "--output", join(cwd, "source.tar"), release], { cwd: packageFile(".") });
  execFileSync("tar", ["-xf", "source.tar"], { cwd });
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd });
  execFileSync("npm", ["run", "build"], { cwd });
  return join(cwd, COMMAND);
}

const main = commandOf(process.argv[2] ?? RELEASED);
const folder = scratch();
say("Starting the servers and the old release.");
const [servers, provider] = await Promise.all([Servers.prepare().then((each) => each.start()), new Provider().start()]);
const config = { targets: { fake: { "base-url": provider.url, model: "fake" } }, "lease-seconds": 6 };
const options = { replicas: () => 1, partitions: 2, config };
const old = await Cluster.prepare(servers, { ...options, main });
await old.start();
const runOld = (...args: string[]) =>
  execFileSync(process.execPath, [main, ...args, "--server", old.address], { cwd: folder, encoding: "utf8" });
runOld("graph", "import", writeWorld(folder, 400));

async function start({ api }: Cluster, id: string, seed: number, more = {}): Promise<void> {
  const settings = { graph: "world", target: "fake", rounds: ROUNDS, questions: QUESTIONS, seed, ...more };
  await patiently(() => api.hunts.startHunt({ id, requestId: id, concurrency: CONCURRENCY, settings }));
}
async function finishes({ api }: Cluster, id: string): Promise<boolean> {
  const get = async () => (await api.hunts.getHunt({ id })).hunt!;
  await until(`${id} to stop`, async () => (await get()).state !== HuntState.RUNNING, 300_000);
  const { state, reason, judged } = await get();
  say(`${id} stopped at ${judged} verdicts. ${reason}`);
  return state === HuntState.FINISHED;
}
const linesOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

await start(old, "finished", 1);
await finishes(old, "finished");
const finishedBefore = linesOf(runOld("export", "finished"));

provider.reset();
provider.respond = (call) => (provider.calls.indexOf(call) < ANSWERED ? undefined : new Promise(() => {}));
await start(old, "interrupted", 2);
const storedRows = () =>
  servers.sql<{ record: Uint8Array }>("select record from gateway_replies where hunt_id = 'interrupted'");
await until("round 1", async () => provider.calls.length > ANSWERED && (await storedRows()).length === ANSWERED);
await sleep(500);
const stored = (await storedRows()).map(({ record }) => decodeRecord(record));
await old.stop();
say(`Killed the old release with ${stored.length} replies stored and ${provider.inFlight} calls in flight.`);

provider.reset();
const current = await Cluster.prepare(servers, options);
const migrated = await current.runBeside("migrate");
say((migrated.stdout + migrated.stderr).trim());
await current.start();
const finished = await finishes(current, "interrupted");
const bought = provider.calls.length;
const records = linesOf(await exported(current.api, "interrupted"));
const finishedAfter = linesOf(await exported(current.api, "finished"));
await start(current, "new", 3, { judge: { noAppeal: true } });
const checks = {
  "the data migrates": migrated.code === 0,
  "the hunt in mid-round finishes": finished,
  "each of its questions has one verdict":
    records.length === ROUNDS * QUESTIONS &&
    new Set(records.map(({ round, slot }) => `${round}/${slot}`)).size === records.length,
  "its stored replies are kept": stored.every(({ round, slot, reply }) =>
    records.some((record) => record.round === round && record.slot === slot && record.model === reply!.model),
  ),
  "only its other questions are bought": bought === ROUNDS * QUESTIONS - stored.length,
  "the finished hunt keeps every field of its records":
    finishedAfter.length === finishedBefore.length &&
    finishedBefore.every((record, i) => isDeepStrictEqual({ ...finishedAfter[i], ...record }, finishedAfter[i])),
  "a new hunt runs on the old graph": await finishes(current, "new"),
  "the audit trails verify": (await halluhunter(folder, ["audit", "verify", "--server", current.address])).code === 0,
};
await current.stop();
await servers.remove();
conclude(checks);
