import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { byCodeUnit, countsByReason, groupBy, sum } from "../../../../libs/collections.ts";
import { excerpt } from "../../../../libs/domain/excerpt.ts";
import { questionTypes } from "../../../../libs/domain/words.ts";
import { type Fault, failedPrecondition, invalid, quote } from "../../../../libs/errors.ts";
import type { Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  type CompareHuntsRequest,
  CompareService,
  type Comparison,
  ComparisonSchema,
  type Difference,
  Outcome,
  type SideSchema,
} from "../../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type CallOptions, implement, type Route } from "../../../../libs/rpc/route.ts";
import { checkName, inRange } from "../../../../libs/rpc/validate.ts";
import type { Context } from "../../hunt/context.ts";
import { tallyOf } from "../../hunt/results/statistics.ts";
import { huntMessage } from "../../hunt/store/hunts.ts";
import { nameOf } from "../../hunt/store/pins.ts";
import { Retirement } from "../suites/retirement.ts";
import { type Run, type RunAnswer, readFirstRound, unasked } from "./answers.ts";
import { caveatsOf, tooManyUngraded } from "./caveats.ts";
import { differenceOf, outcomeOf, questionsNeeded } from "./paired.ts";
import { countPairs, isBroken, isMended, type Pair, type Pairing, pairUp } from "./pairs.ts";

const MAX_EXAMPLES = 1000;
const MAX_REPLY_CHARS = 600;
const MAX_MODEL_VERSIONS = 5;

function sideOf(hunt: Hunt, answers: RunAnswer[], unpaired: number): MessageInitShape<typeof SideSchema> {
  const latencies = answers.map(({ latencyMs }) => latencyMs).sort((a, b) => a - b);
  const percentile = (share: number): number => latencies[Math.ceil(share * latencies.length) - 1]!;
  const costs = answers.flatMap(({ cost }) => cost ?? []);
  const versions = [...groupBy(answers, ({ model }) => model)].sort(([, a], [, b]) => b.length - a.length);
  return {
    hunt,
    unpaired,
    tally: tallyOf(answers),
    inputTokens: BigInt(sum(answers.map(({ inputTokens }) => inputTokens))),
    outputTokens: BigInt(sum(answers.map(({ outputTokens }) => outputTokens))),
    p50LatencyMs: percentile(0.5),
    p95LatencyMs: percentile(0.95),
    cost: costs.length > 0 ? sum(costs) : undefined,
    modelVersions: versions.flatMap(([model]) => model || []).slice(0, MAX_MODEL_VERSIONS),
  };
}

async function examplesOf({ outcomes }: Context, runs: Pair<Run>, pairs: Pair<RunAnswer>[]): Promise<Pair<Record>[]> {
  const read = async (side: "a" | "b"): Promise<Map<number, Record>> => {
    const { id, revision } = runs[side].hunt;
    const records = await outcomes.records(
      id,
      revision,
      pairs.map((pair) => ({ round: 0, slot: pair[side].slot })),
    );
    return new Map(records.map((record) => [record.slot, excerpt(record, MAX_REPLY_CHARS)]));
  };
  const [a, b] = [await read("a"), await read("b")];
  return pairs.map((pair) => ({ a: a.get(pair.a.slot)!, b: b.get(pair.b.slot)! }));
}

const differencesBy = (
  pairs: Pair<RunAnswer>[],
  groupOf: (answer: RunAnswer) => string,
): { name: string; difference: Difference }[] =>
  [...groupBy(pairs, ({ b }) => groupOf(b))]
    .filter(([name]) => name)
    .map(([name, own]) => ({ name, difference: differenceOf(countPairs(own)) }))
    .sort((a, b) => byCodeUnit(a.name, b.name));

/** With the questions of a suite that neither run asked, because they were retired before both. */
function countRetired({ a, b }: Pair<Run>, { retired }: Pairing<RunAnswer>): Pairing<RunAnswer>["retired"] {
  if (a.hunt.manifest!.suite?.version !== b.hunt.manifest!.suite?.version) return retired;
  const askedByAAlone = [...a.answers.keys()].filter((id) => !b.answers.has(id)).length;
  const neither = sum(Object.values(unasked(b))) - askedByAAlone;
  return neither > 0 ? { ...retired, "before either run": neither } : retired;
}

function nothingToCompare(
  { a, b }: Pair<Run>,
  { retired, ungraded, unpaired }: Pairing<RunAnswer>,
  graph: string,
): Fault {
  const reasons = countsByReason(retired).join("; ");
  const why =
    ungraded.length > 0
      ? "no shared question is graded in both. See their replies."
      : reasons && unpaired.b === 0
        ? `their questions are retired on ${graph} (${reasons}). Name the version to check them against with --graph.`
        : "their rounds 0 share no question, and later rounds are adaptive. Run one suite on both, or hunt with the same graph, settings and seed.";
  return failedPrecondition(`Hunts ${quote(a.hunt.id)} and ${quote(b.hunt.id)} cannot be compared: ${why}`);
}

async function compare(context: Context, request: CompareHuntsRequest, options: CallOptions): Promise<Comparison> {
  const { hunts, peers } = context;
  const margin = request.margin === undefined ? undefined : inRange("margin", request.margin, 0, 1);
  const { skip } = request;
  const examples = inRange("examples", request.examples ?? 100, 0, MAX_EXAMPLES);
  const get = async (id: string): Promise<Hunt> => huntMessage(await hunts.get(checkName("The hunt's id", id)));
  const [a, b] = [await get(request.a), await get(request.b)];
  if (a.id === b.id) throw invalid(`Both sides are hunt ${quote(a.id)}. Name two hunts.`);
  const { graph } = await peers.graphs.getGraph({ graph: request.graph || nameOf(b.manifest!.settings!.graph) });
  const retirement = await Retirement.load(peers, { graph: `${graph!.name}@${graph!.version}` }, options);
  const runs = { a: await readFirstRound(context, a, retirement), b: await readFirstRound(context, b, retirement) };
  const pairing = pairUp(runs.a.answers, runs.b.answers);
  const { pairs, ungraded, unpaired } = pairing;
  if (pairs.length === 0) throw nothingToCompare(runs, pairing, retirement.graph);

  const difference = differenceOf(countPairs(pairs));
  const comparison = create(ComparisonSchema, {
    ...{ difference, margin, ungraded: ungraded.length },
    a: sideOf(
      a,
      pairs.map((pair) => pair.a),
      unpaired.a,
    ),
    b: sideOf(
      b,
      pairs.map((pair) => pair.b),
      unpaired.b,
    ),
    retired: countRetired(runs, pairing),
    graph: retirement.graph,
    caveats: caveatsOf(runs.a, runs.b, pairing),
    broke: await examplesOf(context, runs, pairs.filter(isBroken).slice(skip, skip + examples)),
    mended: await examplesOf(context, runs, pairs.filter(isMended).slice(skip, skip + examples)),
    types: differencesBy(pairs, ({ type }) => questionTypes.word(type)),
    topics: differencesBy(pairs, ({ topic }) => topic),
  });
  if (margin === undefined) return comparison;
  // More questions would not make up for the ungraded ones.
  if (tooManyUngraded(pairing)) return { ...comparison, outcome: Outcome.INCONCLUSIVE };
  const outcome = outcomeOf(difference, margin);
  const needed = outcome === Outcome.INCONCLUSIVE ? questionsNeeded(difference, margin) : undefined;
  return { ...comparison, outcome, questionsNeeded: needed };
}

export const compareRoute = (context: Context): Route =>
  implement(CompareService, {
    compareHunts: async (request, options) => ({ comparison: await compare(context, request, options) }),
  });
