// How throughput grows with gateways, its ceiling with an instant provider, and where the time goes.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { sum } from "../../libs/collections.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { halluhunter } from "../support/cli.ts";
import { Cluster } from "../support/cluster.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { Servers } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";

const MAX_CALLS = 16;

/** CPU seconds of this process and all that it started, by name. Empty where there is no /proc. */
function cpuSeconds(cluster: Cluster): Map<string, number> {
  const all = (existsSync("/proc/self") ? readdirSync("/proc") : []).flatMap((pid) => {
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, "utf8")
        .replace(/^.*\) /, "")
        .split(" ");
      const own = Number(pid) === process.pid;
      // A server's time includes that of its ended children, such as PostgreSQL's backends.
      return {
        pid: Number(pid),
        parent: Number(stat[1]),
        seconds: sum(stat.slice(11, own ? 13 : 15).map(Number)) / 100,
      };
    } catch {
      return [];
    }
  });
  const totals = new Map([["provider", all.find(({ pid }) => pid === process.pid)?.seconds ?? 0]]);
  for (const { pid, seconds } of all.filter(({ parent }) => parent === process.pid)) {
    const name =
      cluster.replicas.find(({ daemon }) => daemon.running && daemon.pid === pid)?.name ??
      /kafka|neo4j|postgres/.exec(readFileSync(`/proc/${pid}/cmdline`, "utf8"))?.[0];
    const children = sum(all.map((each) => (each.parent === pid ? each.seconds : 0)));
    if (name) totals.set(name, (totals.get(name) ?? 0) + seconds + children);
  }
  return totals;
}

export async function run(): Promise<void> {
  const provider = await new Provider().start();
  const servers = await (await Servers.prepare()).start();
  const config = { targets: { fake: { "base-url": provider.url, model: "fake" } }, "gateway-concurrency": MAX_CALLS };
  const cluster = await Cluster.prepare(servers, { replicas: (name) => (name === "target-gateway" ? 4 : 1), config });

  /** Questions a second, from the request that starts a hunt to its seal. */
  async function rate(questions: number, latencyMs: number): Promise<number> {
    provider.reset(latencyMs);
    const settings = {
      graph: "world",
      target: "fake",
      types: [QuestionType.YES_NO, QuestionType.MC],
      rounds: 1,
      questions,
      judge: { noAppeal: true },
    };
    const started = performance.now();
    let { hunt } = await cluster.api.hunts.startHunt({ settings, concurrency: 1000 });
    for await (const update of cluster.api.hunts.watchHunt({ id: hunt!.id })) hunt = update.hunt;
    if (hunt?.state !== HuntState.FINISHED || hunt.judged !== questions)
      throw new Error(`The hunt fell short. ${hunt?.reason}`);
    return (1000 * questions) / (performance.now() - started);
  }
  const storedBytes = async (): Promise<number> =>
    (await servers.sql<{ size: number }>("select pg_database_size(current_database()) as size"))[0]!.size;

  try {
    await cluster.start();
    const folder = scratch();
    await halluhunter(folder, ["graph", "import", writeWorld(folder, 7000), "--server", cluster.address]);
    // The JVMs and V8 compile as they go.
    await rate(5000, 0);
    const four = await rate(4 * 960, 500);
    for (const { daemon } of cluster.of("target-gateway").slice(1)) await daemon.stop("SIGTERM");
    await rate(2000, 0);
    const one = await rate(960, 500);
    console.log(`A provider that takes 500 ms, ${MAX_CALLS} calls a gateway (32 questions a second at best):`);
    console.log(
      `  1 gateway ${one.toFixed(1)} a second, 4 gateways ${four.toFixed(1)}: ${(four / one).toFixed(2)} times`,
    );

    const questions = 20_000;
    const [cpuBefore, bytesBefore] = [cpuSeconds(cluster), await storedBytes()];
    const ceiling = await rate(questions, 0);
    console.log(`An instant provider, 1 gateway: ${ceiling.toFixed(0)} questions a second. CPU ms a question:`);
    for (const [name, seconds] of cpuSeconds(cluster)) {
      console.log(`  ${name.padEnd(15)} ${((1000 * (seconds - (cpuBefore.get(name) ?? 0))) / questions).toFixed(2)}`);
    }
    console.log(
      `PostgreSQL grew by ${(((await storedBytes()) - bytesBefore) / questions).toFixed(0)} bytes a question.`,
    );
  } finally {
    await cluster.stop();
    await servers.remove();
    provider.stop();
  }
}
