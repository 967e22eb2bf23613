// The earlier hunts that a hunt learns from. Its manifest pins them, so that a resumed hunt asks the same questions.
import { asksAgain } from "../../../../libs/domain/question.ts";
import { type Record, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Manifest } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Peers } from "../peers.ts";
import { type Hunts, manifestOf } from "../store/hunts.ts";
import { nameOf } from "../store/pins.ts";
import type { Rounds } from "../store/rounds.ts";
import { STRATEGIES, type StrategyName } from "../strategies/index.ts";
import { pinnedCorrections } from "./planning.ts";

/** Limits the records that are read at each start or resume. The hunt that crosses the limit is still included. */
const MAX_RECORDS = 200_000;
/** How far back to look among the graph's hunts, whatever their targets. */
const HUNTS_SEARCHED = 2000;

/** The newest finished hunts of the same target and model on any version of the graph, the oldest first. */
export async function findEarlierHunts({ settings, targetModel }: Manifest, hunts: Hunts): Promise<string[]> {
  const { graph, target, strategy, rounds, earlierHunts } = settings!;
  if (!STRATEGIES[strategy as StrategyName].ranks || rounds === 1 || !earlierHunts) return [];
  const ids: string[] = [];
  let records = 0;
  for (const row of await hunts.finishedOn(nameOf(graph), HUNTS_SEARCHED)) {
    const earlier = manifestOf(row);
    if (earlier.settings!.target !== target || earlier.targetModel !== targetModel) continue;
    ids.unshift(row.id);
    records += row.judged;
    if (ids.length === earlierHunts || records >= MAX_RECORDS) break;
  }
  return ids;
}

/** Their records in order, less questions asked again and those that a review has put in doubt. */
export async function* earlierRecords(
  { earlierHunts, settings }: Manifest,
  { rounds, peers }: { rounds: Rounds; peers: Peers },
  signal: AbortSignal,
): AsyncIterable<Record> {
  if (earlierHunts.length === 0) return;
  const corrections = await pinnedCorrections(settings!, peers, signal);
  const stands = ({ question, verdict }: Record): boolean =>
    !asksAgain(question!) &&
    !corrections.rejection(question!) &&
    (verdict!.kind !== VerdictKind.INCORRECT || corrections.accepted(question!).length === 0);
  for (const id of earlierHunts) {
    for (const round of await rounds.list(id)) {
      for await (const page of rounds.judged(round)) yield* page.filter(stands);
    }
  }
}
