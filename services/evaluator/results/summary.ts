import { create } from "@bufbuild/protobuf";
import { addCount, byCodeUnit, groupBy } from "../../../libs/collections.ts";
import type { Hunt } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type Summary, SummarySchema } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { RoundRow, VerdictCount } from "../store/rounds.ts";
import { tallyOf } from "./statistics.ts";
import { tallyTopics } from "./topics.ts";

const WEAKEST_RELATIONS = 15;

export function summarise(hunt: Hunt, rounds: RoundRow[], counts: VerdictCount[]): Summary {
  const skipped: Record<string, number> = {};
  for (const round of rounds) {
    for (const [reason, count] of Object.entries(JSON.parse(round.skipped) as Record<string, number>)) {
      addCount(skipped, reason, count);
    }
  }
  const byRound = groupBy(counts, ({ round }) => round);
  return create(SummarySchema, {
    hunt,
    skipped,
    ...tallyTopics(hunt.manifest!.settings!.topics, hunt.manifest!.topicDomains, counts),
    total: tallyOf(counts),
    rounds: rounds.map(({ round, questions, digest, coverage, reach }) => {
      const own = byRound.get(round) ?? [];
      return {
        ...{ round, questions, closed: digest !== "", coverage: coverage ?? undefined, reach: reach ?? undefined },
        tally: tallyOf(own),
        types: hunt.manifest!.settings!.types.map((type) => ({
          type,
          tally: tallyOf(own.filter((row) => row.type === type)),
        })),
      };
    }),
    // By the interval's upper end, so that one miss in one question does not top the list.
    weakestRelations: [...groupBy(counts, ({ relation }) => relation)]
      .map(([relation, own]) => ({ relation, label: own[0]!.relation_label, tally: tallyOf(own) }))
      .filter(({ tally }) => tally.incorrect + tally.abstained > 0)
      .sort((a, b) => a.tally.high! - b.tally.high! || byCodeUnit(a.relation, b.relation))
      .slice(0, WEAKEST_RELATIONS),
  });
}
