import { groupBy, sum } from "../../../../libs/collections.ts";
import { steers } from "../../../../libs/domain/record.ts";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { PaperSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Scored, Strategy, Wish } from "./strategy.ts";

/** How much of an error a question was. Abstaining is one here, as in the paper; an ungraded or disputed reply says nothing. */
const errorOf = ({ verdict, trust }: Scored, { followDoubtful }: PaperSettings): number => {
  if (!steers(verdict) || verdict === VerdictKind.CORRECT) return 0;
  return followDoubtful ? 1 : trust;
};

/** The relations with R(r) < a. One that has no graded reply has no accuracy, and is not weak. */
export function weakRelations(history: Scored[], settings: PaperSettings): string[] {
  const { lowAccuracy, lowAccuracyPercentile } = settings;
  const graded = history.filter(({ verdict }) => steers(verdict));
  const relations = [...groupBy(graded, ({ relation }) => relation)]
    .map(([relation, asked]) => ({
      relation,
      accuracy: sum(asked.map((each) => 1 - errorOf(each, settings))) / asked.length,
    }))
    .sort((a, b) => a.accuracy - b.accuracy);
  const percentile = relations[Math.ceil(lowAccuracy! * relations.length) - 1]?.accuracy ?? -1;
  const isWeak = (accuracy: number): boolean =>
    lowAccuracyPercentile ? accuracy <= percentile && accuracy < 1 : accuracy < lowAccuracy!;
  return relations.flatMap(({ relation, accuracy }) => (isWeak(accuracy) ? [relation] : [])).sort();
}

export const paper: Strategy = {
  needsEmbedding: true,
  ranks: false,
  wish(parents, history, settings, random) {
    const { explore, similar } = settings.paper!;
    const relations = weakRelations(history, settings.paper!);
    return parents.map((parent): Wish => {
      if (random.next() < explore!)
        return relations.length > 0 ? { from: "relations", relations } : { from: "anywhere" };
      const error = parent ? errorOf(parent, settings.paper!) : 0;
      const follows = error === 1 || (error > 0 && random.next() < error);
      return follows ? { from: "similar subjects", to: parent!.subject, count: similar! } : { from: "anywhere" };
    });
  },
};
