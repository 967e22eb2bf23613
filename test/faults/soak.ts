// npm run soak [-- --faults 200 --hunts 50 --seed 1]: hunts on a cluster under random faults, set against a calm run.
import { copyFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import type { Api } from "../../apps/runtime/connect.ts";
import { atMost, sleep } from "../../libs/async.ts";
import { groupBy } from "../../libs/collections.ts";
import { huntStates } from "../../libs/domain/words.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../libs/random.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { inRange } from "../../libs/rpc/validate.ts";
import { halluhunter, MAIN, parseLines } from "../support/cli.ts";
import { Cluster } from "../support/cluster.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { Servers } from "../support/servers/index.ts";
import { boughtAgain, NONCE, storedNonces } from "./bills.ts";
import { drawFault, inflictAll } from "./faults.ts";
import { conclude, exported, patiently, publicWorld, say, startTargets } from "./rig.ts";

const LEASE_MS = 6000;
const FAULT_GAP_MS = 1500;
const LATENCY_MS = 400;
/** How long the hunts have to finish after the last fault. */
const DRAIN_MS = 300_000;

const option = (value: number) => ({ type: "string", default: String(value) }) as const;
const { values } = parseArgs({ options: { faults: option(200), hunts: option(50), seed: option(1) } });
const faultCount = inRange("--faults", Number(values.faults), 1, 100_000);
// Each hunt has a target of its own, so that none learns from another that happens to finish first.
const ids = Array.from({ length: inRange("--hunts", Number(values.hunts), 1, 1000) }, (_, i) => `soak-${i}`);

function startHunt(api: Api, id: string): Promise<unknown> {
  const { YES_NO, MC, WH, PUSHBACK } = QuestionType;
  const settings = {
    ...{ graph: "world", target: id, rounds: 2, questions: 12, types: [YES_NO, MC, WH, PUSHBACK] },
    seed: new Random(`${values.seed}/${id}`).below(1e6),
    judge: { model: "ruler" },
  };
  return patiently(() => api.hunts.startHunt({ id, requestId: id, concurrency: 3, settings }, { timeoutMs: 20_000 }));
}

/** Resolves to the hunts that did not finish. */
async function finish(api: Api, waitMs: number): Promise<string[]> {
  for (const giveUpAt = Date.now() + waitMs; ; await sleep(1000)) {
    const { hunts } = await patiently(() => api.hunts.listHunts({ pageSize: 1000 }));
    if (Date.now() < giveUpAt && hunts.some(({ state }) => state === HuntState.RUNNING)) continue;
    return hunts
      .filter(({ state }) => state !== HuntState.FINISHED)
      .map(({ id, state, judged, reason }) => `${id} is ${huntStates.word(state)} at ${judged} verdicts. ${reason}`);
  }
}

async function recordsOf(api: Api): Promise<string[]> {
  const all = [];
  for (const id of ids) all.push((await exported(api, id)).replace(NONCE, "nonce"));
  return all;
}

const folder = scratch();
const { provider, targets } = await startTargets(folder, ids);
const importWorld = publicWorld(folder);

/** The same hunts in one process, with no fault. */
async function calmRun() {
  const [config, port] = [join(folder, "calm.json"), await freePort()];
  writeFileSync(config, JSON.stringify({ targets, "data-dir": "calm", "grpc-port": port, "http-port": 0 }));
  const server = new Daemon(join(folder, "calm.log"), process.execPath, [MAIN, "serve", "--config", config]).start();
  const api = createClients(PUBLIC_API, connectGrpc([`127.0.0.1:${port}`]));
  await until("the calm server", () => api.targets.listTargets({}));
  await importWorld(`127.0.0.1:${port}`);
  for (const id of ids) await startHunt(api, id);
  const unfinished = await finish(api, 2 * DRAIN_MS);
  if (unfinished.length > 0) throw new Error(`The calm run did not finish:\n${unfinished.join("\n")}`);
  const records = await recordsOf(api);
  await server.stop();
  say(`The calm run made ${provider.calls.length} calls.`);
  return { records, calls: provider.calls.splice(0) };
}

say("Starting the servers, and the calm run.");
const servers = await Servers.prepare();
const [calm] = await Promise.all([calmRun(), servers.start()]);
const config = { targets, "lease-seconds": LEASE_MS / 1000 };
const cluster = await Cluster.prepare(servers, { replicas: () => 2, partitions: 2, config });
await cluster.start();
await importWorld(cluster.address);

provider.latencyMs = LATENCY_MS;
const storedAt = new Map<string, number>();
void (async () => {
  for (; ; await sleep(LATENCY_MS)) {
    // PostgreSQL is among the victims.
    const nonces = await atMost(
      5000,
      storedNonces(servers).catch(() => undefined),
    );
    for (const nonce of nonces ?? []) if (!storedAt.has(nonce)) storedAt.set(nonce, performance.now());
  }
})();

const random = new Random(`faults/${values.seed}`);
const faults = Array.from({ length: faultCount }, () => drawFault(random, cluster, servers, LEASE_MS));
const starts: Promise<unknown>[] = [];
await inflictAll(faults, FAULT_GAP_MS, ({ kind, victim }, index) => {
  // The hunts start all through the faults, so that every fault meets work.
  while (starts.length < ((index + 1) * ids.length) / faultCount)
    starts.push(startHunt(cluster.api, ids[starts.length]!));
  say(`${index + 1}/${faultCount} ${kind} ${victim}; ${starts.length} hunts begun, ${provider.calls.length} calls`);
});
await Promise.all(starts);
say("The faults are over. Waiting for the hunts.");
const crashed = cluster.replicas.filter(({ daemon }) => !daemon.running);
const unfinished = await finish(cluster.api, DRAIN_MS);
const records = await recordsOf(cluster.api);
const verified = await halluhunter(folder, ["audit", "verify", "--server", cluster.address]);

const differing = ids.filter((_, i) => records[i] !== calm.records[i]);
const again = boughtAgain(provider.calls, calm.calls, storedAt);
const lines = records.flatMap(parseLines);
const appeals = lines.filter(({ appeal }) => appeal?.ruling).length;
const secondTurns = provider.calls.filter(
  ({ body }) => body.model !== "ruler" && (body.messages as []).length > 1,
).length;
const kinds = [...groupBy(faults, ({ kind }) => kind)].map(([kind, own]) => `${own.length} ${kind}s`);
say(`${kinds.join(", ")}; ${lines.length} records, ${appeals} rulings on appeal, ${secondTurns} second turns.`);
say(
  `${provider.calls.length} calls against ${calm.calls.length} calm; ${storedAt.size} replies were seen in the store.`,
);

const checks = {
  "no service ended by itself": crashed.length === 0,
  "every hunt finished": unfinished.length === 0,
  "the records are those of the calm run": differing.length === 0,
  "no stored reply was bought again": again.length === 0 && storedAt.size > 0,
  "the audit trails verify": verified.code === 0,
  "there were appeals and second turns": appeals > 0 && secondTurns > 0,
};
if (!Object.values(checks).every(Boolean)) {
  const kept = mkdtempSync(join(tmpdir(), "halluhunter-soak-"));
  for (const { daemon } of cluster.replicas) copyFileSync(daemon.logFile, join(kept, basename(daemon.logFile)));
  writeFileSync(join(kept, "calm.jsonl"), calm.records.join(""));
  writeFileSync(join(kept, "soaked.jsonl"), records.join(""));
  writeFileSync(join(kept, "bought-again.json"), JSON.stringify(again, null, 2));
  console.log([...unfinished, `The logs and records are in ${kept}.`].join("\n"));
}
await cluster.stop();
await servers.remove();
conclude(checks);
