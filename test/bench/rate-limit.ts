// One gateway and four, in this process on one PostgreSQL, against a provider with a limit that they are not told of.
import { sleep } from "../../libs/async.ts";
import { openPostgres } from "../../libs/db/postgres.ts";
import { Gateways } from "../support/gateways.ts";
import { fixedWindow, slidingWindow, tokenBucket } from "../support/limiters.ts";
import { Provider } from "../support/provider.ts";
import { Servers } from "../support/servers/index.ts";
import { simulate } from "../support/simulation.ts";

const LIMIT = 30;
const QUESTIONS = 900;
const LATENCY_MS = 200;
/** Enough for ten times the limit. */
const CONCURRENCY = 64;
const BUDGET_CALLS = 200;
const TOKENS_A_CALL = 42;

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

const DESIGNS = Object.entries({ tokenBucket, fixedWindow, slidingWindow });

function show(name: string, replicas: number, seconds: number, refused: number): void {
  // The first second's worth is there from the start, and is left out.
  const share = (QUESTIONS - LIMIT) / seconds / LIMIT;
  console.log(
    `  ${name.padEnd(14)} ${replicas} gateway(s): ${percent(share)} of the limit, ${percent(refused)} refused`,
  );
}

export async function run(): Promise<void> {
  console.log(`${QUESTIONS} questions, ${LIMIT} calls a second allowed, and no header but Retry-After.`);
  console.log("In simulated time, which a busy machine cannot disturb:");
  for (const [name, design] of DESIGNS) {
    for (const replicas of [1, 4]) {
      const { rate, refused } = await simulate(design(LIMIT), { questions: QUESTIONS, replicas });
      show(name, replicas, QUESTIONS / rate, refused);
    }
  }

  const servers = await (await Servers.prepare()).start(["postgres"]);
  const provider = await new Provider().start();

  /** Each run asks a model of another name, so that it learns nothing from the one before. */
  async function hunt(replicas: number, model: string, budget?: object) {
    const databases = Array.from({ length: replicas }, () => openPostgres(servers.postgres));
    const gateways = new Gateways({ t: { "base-url": provider.url, model } }, databases, CONCURRENCY / replicas);
    try {
      return await gateways.hunt(QUESTIONS, { concurrency: CONCURRENCY, ...(budget && { budget }) });
    } finally {
      await gateways.stop();
      await Promise.all(databases.map((database) => database.close()));
    }
  }

  try {
    console.log("Over HTTP and PostgreSQL:");
    for (const [name, design] of DESIGNS) {
      for (const replicas of [1, 4]) {
        const limiter = design(LIMIT);
        provider.reset();
        provider.respond = async ({ at }) => {
          const wait = limiter(at);
          if (wait > 0) return { status: 429, headers: { "retry-after": String(Math.ceil(wait / 1000)) } };
          await sleep(LATENCY_MS);
        };
        const { paused, usage } = await hunt(replicas, `${name}-${replicas}`);
        if (paused) throw new Error(`The hunt paused. ${paused}`);
        const seconds = (provider.calls.at(-1)!.at - provider.calls[0]!.at) / 1000;
        show(name, replicas, seconds, usage.throttledCalls / usage.calls);
      }
    }
    console.log(`Budgets worth ${BUDGET_CALLS} calls, 4 gateways, ${CONCURRENCY} calls in flight:`);
    for (const budget of [{ calls: BUDGET_CALLS }, { tokens: BigInt(BUDGET_CALLS * TOKENS_A_CALL) }]) {
      provider.reset(LATENCY_MS);
      await hunt(4, "budget", budget);
      console.log(`  in ${Object.keys(budget)[0]}: overrun by ${provider.calls.length - BUDGET_CALLS} calls`);
    }
  } finally {
    provider.stop();
    await servers.remove();
  }
}
