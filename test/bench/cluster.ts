// The real cluster under one hunt and under many: its rates, where the time goes, what it stores, and what waiting costs.
import { sleep } from "../../libs/async.ts";
import { sum } from "../../libs/collections.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { halluhunter } from "../support/cli.ts";
import { Cluster } from "../support/cluster.ts";
import { cpuSeconds } from "../support/cpu.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { Servers } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";

const QUESTIONS = 10_000;
/** The calls that a gateway makes at once to an instant provider. */
const MAX_CALLS = 256;
const STARTS_AT_ONCE = 16;
/** Longer than half a lease, so that it includes each hunt's first check for lost messages. */
const WAIT_SECONDS = 16;

interface Rates {
  asking: number;
  whole: number;
}

export class Bench {
  readonly #servers: Servers;
  readonly #cluster: Cluster;
  readonly #provider: Provider;
  #hunts = 0;

  constructor(servers: Servers, cluster: Cluster, provider: Provider) {
    this.#servers = servers;
    this.#cluster = cluster;
    this.#provider = provider;
  }

  async #number(query: string): Promise<number> {
    return Number((await this.#servers.sql<{ n: number }>(`select (${query}) as n`))[0]!.n);
  }

  /** Each look is a new connection and two commits, so it is not made often. */
  async #until(query: string, wanted: number): Promise<void> {
    for (const giveUpAt = Date.now() + 600_000; (await this.#number(query)) !== wanted; await sleep(250))
      if (Date.now() > giveUpAt) throw new Error(`"${query}" never came to ${wanted}.`);
  }

  async #start(hunts: number, questions: number): Promise<string[]> {
    const ids = Array.from({ length: hunts }, () => `hunt-${++this.#hunts}`);
    const types = [QuestionType.YES_NO, QuestionType.MC];
    const settings = { graph: "world", target: "fake", types, rounds: 1, questions, judge: { noAppeal: true } };
    const queue = ids.entries();
    const work = async (): Promise<void> => {
      for (const [seed, id] of queue)
        await this.#cluster.api.hunts.startHunt({ id, settings: { ...settings, seed }, concurrency: MAX_CALLS });
    };
    await Promise.all(Array.from({ length: STARTS_AT_ONCE }, work));
    return ids;
  }

  /** Resolves to when the last of them finished. Each question must have been asked exactly once. */
  async #finish(ids: string[], questions: number): Promise<number> {
    await this.#until(`select count(*) from evaluator_hunts where state = ${HuntState.RUNNING}`, 0);
    const own = `from evaluator_hunts where state = ${HuntState.FINISHED} and id in ('${ids.join("','")}')`;
    const [judged, calls] = [await this.#number(`select sum(judged) ${own}`), this.#provider.calls.length];
    if (judged !== questions || calls !== questions)
      throw new Error(`${questions} questions made ${calls} calls and ${judged} verdicts.`);
    return this.#number(`select max(ended_at) ${own}`);
  }

  /** Bytes in all tables and indexes, after the vacuum that PostgreSQL would soon run by itself. */
  async #stored(): Promise<number> {
    await this.#servers.sql("vacuum");
    return this.#number("select sum(pg_total_relation_size(relid)) from pg_stat_user_tables");
  }

  #commits(): Promise<number> {
    return this.#number("select xact_commit from pg_stat_database where datname = current_database()");
  }

  /** Keeps the provider from answering until the function that it returns is called. */
  #hold(latencyMs = 0): () => void {
    let answer = (): void => {};
    const held = new Promise<undefined>((resolve) => {
      answer = () => resolve(undefined);
    });
    this.#provider.reset(latencyMs);
    this.#provider.respond = () => held;
    return answer;
  }

  /**
   * Questions a second, up to the last seal. The provider answers only once every hunt has planned its round, so that
   * all run at once. `asking` is timed from then, and `whole` from the first request that starts a hunt.
   */
  async rate(hunts: number, questions: number, { print = true, latencyMs = 0 } = {}): Promise<Rates> {
    const answer = this.#hold(latencyMs);
    const wal = (): Promise<number> => this.#number("pg_current_wal_lsn() - '0/0'");
    const [bytes, commits, logged] = [await this.#stored(), await this.#commits(), await wal()];
    const [cpuBefore, started] = [cpuSeconds(this.#cluster), Date.now()];
    const ids = await this.#start(hunts, questions / hunts);
    await this.#until("select count(*) from evaluator_rounds", this.#hunts);
    const planned = Date.now();
    answer();
    const ended = await this.#finish(ids, questions);
    const rates = { asking: (1000 * questions) / (ended - planned), whole: (1000 * questions) / (ended - started) };
    if (!print) return rates;
    const cpu = [...cpuSeconds(this.#cluster)].map(
      ([name, seconds]) => [name, (1000 * (seconds - (cpuBefore.get(name) ?? 0))) / questions] as const,
    );
    const each = (amount: number, digits = 0): string => (amount / questions).toFixed(digits);
    console.log(
      `${hunts} × ${questions / hunts} questions: ${rates.asking.toFixed(0)} a second, or ${rates.whole.toFixed(0)} with starting and planning`,
    );
    console.log(
      `  a question: ${each((await wal()) - logged)} bytes of WAL, ${each((await this.#commits()) - commits, 2)} commits, ${each((await this.#stored()) - bytes)} bytes stored`,
    );
    const parts = cpu.map(([name, ms]) => `${name} ${ms.toFixed(2)}`).join(", ");
    console.log(`  CPU ms a question: ${sum(cpu.map(([, ms]) => ms)).toFixed(2)} (${parts})`);
    return rates;
  }

  /** 100 watched hunts wait for a provider that does not answer. Then a second evaluator starts, and the provider answers. */
  async waiting(): Promise<void> {
    const [hunts, questions] = [100, 10];
    const answer = this.#hold();
    const ids = await this.#start(hunts, questions);
    const watching = ids.map(async (id) => {
      for await (const _ of this.#cluster.api.hunts.watchHunt({ id }));
    });
    await this.#until("select count(*) from gateway_pending", hunts * questions);
    // PostgreSQL counts an idle connection's last commits up to ten seconds late.
    await sleep(11_000);
    const before = await this.#commits();
    await sleep(WAIT_SECONDS * 1000);
    console.log(
      `${hunts} waiting hunts: ${(((await this.#commits()) - before) / WAIT_SECONDS).toFixed(1)} commits a second`,
    );

    await this.#cluster.start(this.#cluster.of("evaluator").slice(1));
    await sleep(5000);
    const owners = await this.#servers.sql<{ n: number }>(
      `select count(*) as n from evaluator_hunts where state = ${HuntState.RUNNING} group by owner order by n desc`,
    );
    answer();
    await Promise.all([this.#finish(ids, hunts * questions), ...watching]);
    console.log(
      `5 s after a second evaluator is ready, they own ${owners.map(({ n }) => n).join(" and ")}. No call was repeated.`,
    );
  }
}

/** Starts the services on these servers, and has a second evaluator ready to start. */
export async function withBench(
  servers: Servers,
  use: (bench: Bench, cluster: Cluster) => Promise<void>,
  { gateways = 1, maxCalls = MAX_CALLS } = {},
): Promise<void> {
  const provider = await new Provider().start();
  const config = {
    targets: { fake: { "base-url": provider.url, model: "fake", "timeout-seconds": 600 } },
    "gateway-concurrency": maxCalls,
  };
  const cluster = await Cluster.prepare(servers, {
    replicas: (name) => (name === "evaluator" ? 2 : name === "target-gateway" ? gateways : 1),
    config,
  });
  try {
    await cluster.start(cluster.replicas.filter((replica) => replica !== cluster.of("evaluator")[1]));
    const folder = scratch();
    await halluhunter(folder, ["graph", "import", writeWorld(folder, 7000), "--server", cluster.address]);
    await use(new Bench(servers, cluster, provider), cluster);
  } finally {
    await cluster.stop();
    provider.stop();
  }
}

export async function run(): Promise<void> {
  const servers = await (await Servers.prepare()).start();
  await withBench(servers, async (bench) => {
    // The JVMs and V8 compile as they go.
    await bench.rate(10, 5000, { print: false });
    const one = await bench.rate(1, QUESTIONS);
    for (const hunts of [100, 1000]) {
      const many = await bench.rate(hunts, QUESTIONS);
      const share = (name: keyof Rates): string => `${((100 * many[name]) / one[name]).toFixed(0)}%`;
      console.log(`  ${share("asking")} of one hunt's rate, or ${share("whole")} with starting and planning`);
    }
    await bench.waiting();
  }).finally(() => servers.remove());
}
