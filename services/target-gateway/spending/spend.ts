// What calls have used, in a form that adds up across calls and replicas, and is stored as JSON.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { sum } from "../../../libs/collections.ts";
import {
  type LatencySchema,
  Purpose,
  type UsageSchema,
} from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";

const MAX_MODELS = 20;
/** Each bucket of latency ends 4% above the last, so its middle is within 2% of all that it holds. */
const BUCKET = Math.log(1.04);

const COUNTS = [
  ...["calls", "throttledCalls", "estimatedCalls", "pricedCalls", "unpricedCalls"],
  ...["inputTokens", "outputTokens", "reasoningTokens", "cost", "totalMs"],
] as const;

export type Spend = Partial<Record<(typeof COUNTS)[number] | "maxMs", number>> & {
  /** Replies by their bucket of latency. */
  latencies?: Record<string, number>;
  /** The times to the first token of streamed replies, kept as the latencies are. */
  firstToken?: Spend;
  models?: string[];
};

/** A hunt's spend, by purpose. */
export type Spending = Partial<Record<Purpose, Spend>>;

export const timed = (ms: number): Spend => ({
  ...{ totalMs: ms, maxMs: ms },
  latencies: { [Math.round(Math.log(Math.max(ms, 1)) / BUCKET)]: 1 },
});

/** Changes `total`, and returns it. */
export function addSpend(total: Spend, more: Spend): Spend {
  for (const name of COUNTS) if (more[name]) total[name] = (total[name] ?? 0) + more[name];
  if (more.maxMs) total.maxMs = Math.max(total.maxMs ?? 0, more.maxMs);
  for (const [bucket, count] of Object.entries(more.latencies ?? {})) {
    total.latencies ??= {};
    total.latencies[bucket] = (total.latencies[bucket] ?? 0) + count;
  }
  if (more.firstToken) total.firstToken = addSpend(total.firstToken ?? {}, more.firstToken);
  for (const model of more.models ?? []) {
    total.models ??= [];
    if (total.models.length < MAX_MODELS && !total.models.includes(model)) total.models.push(model);
  }
  return total;
}

export const totalOf = (spending: Spending): Spend => Object.values(spending).reduce(addSpend, {});

function latencyOf({
  latencies = {},
  totalMs = 0,
  maxMs = 0,
}: Spend): MessageInitShape<typeof LatencySchema> | undefined {
  // Keys that are whole numbers come in rising order.
  const buckets = Object.entries(latencies);
  const replies = sum(Object.values(latencies));
  if (replies === 0) return undefined;
  const percentile = (share: number): number => {
    let seen = 0;
    const [bucket] = buckets.find(([, count]) => {
      seen += count;
      return seen >= share * replies;
    })!;
    return Math.min(Math.round(Math.exp(Number(bucket) * BUCKET)), maxMs);
  };
  return {
    p50Ms: percentile(0.5),
    p90Ms: percentile(0.9),
    p99Ms: percentile(0.99),
    meanMs: Math.round(totalMs / replies),
    maxMs,
  };
}

type UsageInit = Extract<MessageInitShape<typeof UsageSchema>, { $typeName?: undefined }>;

function figuresOf(spend: Spend, replies: Spend): UsageInit {
  const { calls = 0, throttledCalls = 0, estimatedCalls = 0, unpricedCalls = 0, cost = 0 } = spend;
  return {
    ...{ calls, throttledCalls, estimatedCalls, unpricedCalls },
    inputTokens: BigInt(spend.inputTokens ?? 0),
    outputTokens: BigInt(spend.outputTokens ?? 0),
    reasoningTokens: BigInt(spend.reasoningTokens ?? 0),
    // A sum of many small prices gathers noise in its last digits.
    cost: spend.pricedCalls ? Number(cost.toPrecision(10)) : undefined,
    latency: latencyOf(replies),
    firstToken: latencyOf(replies.firstToken ?? {}),
    modelVersions: replies.models ?? [],
  };
}

export const usageOf = (spending: Spending): UsageInit => ({
  ...figuresOf(totalOf(spending), spending[Purpose.TARGET] ?? {}),
  purposes: Object.entries(spending).map(([purpose, spend]) => ({
    purpose: Number(purpose),
    usage: figuresOf(spend, spend),
  })),
});
