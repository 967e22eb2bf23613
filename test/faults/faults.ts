// A seeded series of kills, pauses and restarts, of which a few overlap.
import { sleep } from "../../libs/async.ts";
import type { Random } from "../../libs/random.ts";
import type { Cluster } from "../support/cluster.ts";
import type { Servers } from "../support/servers/index.ts";

const AT_ONCE = 4;
const SERVER_SHARE = 0.12;
const KINDS = ["kill", "pause", "restart"] as const;
const SERVERS = ["kafka", "neo4j", "postgres"] as const;

export interface Fault {
  kind: (typeof KINDS)[number];
  victim: string;
  /** Resolves once the victim is up again. */
  inflict(): Promise<void>;
}

/** Some pauses outlast a lease and some do not. */
export function drawFault(random: Random, cluster: Cluster, servers: Servers, leaseMs: number): Fault {
  const kind = KINDS[random.below(KINDS.length)]!;
  const downMs = random.below(kind === "pause" ? 2 * leaseMs : leaseMs / 2);
  if (random.below(100) < 100 * SERVER_SHARE) {
    const name = SERVERS[random.below(SERVERS.length)]!;
    const inflict = async (): Promise<void> => {
      await servers[kind === "restart" ? "stop" : kind](name);
      await sleep(downMs);
      await (kind === "pause" ? servers.resume(name) : servers.start([name]));
    };
    return { kind, victim: name, inflict };
  }
  const index = random.below(cluster.replicas.length);
  const replica = cluster.replicas[index]!;
  const inflict = async (): Promise<void> => {
    const { daemon } = replica;
    if (!daemon.running) throw new Error(`${replica.name} ended by itself:\n${daemon.log.slice(-3000)}`);
    if (kind === "pause") daemon.signal("SIGSTOP");
    else await daemon.stop(kind === "kill" ? "SIGKILL" : "SIGTERM");
    await sleep(downMs);
    if (kind === "pause") daemon.signal("SIGCONT");
    else await cluster.start([replica], "livez");
  };
  return { kind, victim: `${replica.name} ${index % 2}`, inflict };
}

/** Takes them in order. One waits while its victim has another, or while too many are under way. */
export async function inflictAll(faults: Fault[], gapMs: number, onStart: (fault: Fault, index: number) => void) {
  const underWay = new Map<string, Promise<unknown>>();
  for (const [index, fault] of faults.entries()) {
    await sleep(gapMs);
    await underWay.get(fault.victim);
    while (underWay.size >= AT_ONCE) await Promise.race(underWay.values());
    onStart(fault, index);
    underWay.set(
      fault.victim,
      fault.inflict().then(() => underWay.delete(fault.victim)),
    );
  }
  await Promise.all(underWay.values());
}
