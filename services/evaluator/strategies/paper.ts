// Algorithm 1 of the paper.
import { groupBy } from "../../../libs/collections.ts";
import { isGraded } from "../../../libs/domain/record.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { PaperSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Asked, Strategy, Wish } from "./strategy.ts";

const isCorrect = ({ verdict }: Asked): boolean => verdict === VerdictKind.CORRECT;

/** The relations with R(r) < a. One that has no graded reply has no accuracy, and is not weak. */
export function weakRelations(history: Asked[], { lowAccuracy, lowAccuracyPercentile }: PaperSettings): string[] {
  const graded = history.filter(({ verdict }) => isGraded(verdict));
  const relations = [...groupBy(graded, ({ relation }) => relation)]
    .map(([relation, asked]) => ({ relation, accuracy: asked.filter(isCorrect).length / asked.length }))
    .sort((a, b) => a.accuracy - b.accuracy);
  const percentile = relations[Math.ceil(lowAccuracy! * relations.length) - 1]?.accuracy ?? -1;
  const isWeak = (accuracy: number): boolean =>
    lowAccuracyPercentile ? accuracy <= percentile && accuracy < 1 : accuracy < lowAccuracy!;
  return relations.flatMap(({ relation, accuracy }) => (isWeak(accuracy) ? [relation] : [])).sort();
}

export const paper: Strategy = {
  needsEmbedding: true,
  wish(parents, history, settings, random) {
    const { explore, similar } = settings.paper!;
    const relations = weakRelations(history, settings.paper!);
    return parents.map((parent): Wish => {
      if (random.next() < explore!)
        return relations.length > 0 ? { from: "relations", relations } : { from: "anywhere" };
      // Abstaining is an error here, as in the paper. An ungraded reply says nothing.
      const wrong = parent && isGraded(parent.verdict) && !isCorrect(parent);
      return wrong ? { from: "similar subjects", to: parent.subject, count: similar! } : { from: "anywhere" };
    });
  },
};
