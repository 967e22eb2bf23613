// Pairs the answers of two runs by question.
import { addCount } from "../../../libs/collections.ts";
import { isGraded } from "../../../libs/domain/record.ts";
import { type QuestionType, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Counts } from "./paired.ts";

/** As much of a record as gates need. */
export interface Answer {
  verdict: VerdictKind;
  type: QuestionType;
  topic: string;
  /** Why its question no longer counts. */
  retired?: string | undefined;
}

export interface Pair<T> {
  a: T;
  b: T;
}

export interface Pairing<T> {
  /** Graded on both sides, in B's order. */
  pairs: Pair<T>[];
  retired: Record<string, number>;
  ungraded: number;
  unpaired: Pair<number>;
}

/** Answers go by their question's id. A question that is retired on one side is retired on both. */
export function pairUp<T extends Answer>(a: ReadonlyMap<string, T>, b: ReadonlyMap<string, T>): Pairing<T> {
  const pairing: Pairing<T> = { pairs: [], retired: {}, ungraded: 0, unpaired: { a: 0, b: 0 } };
  for (const id of new Set([...b.keys(), ...a.keys()])) {
    const [first, second] = [a.get(id), b.get(id)];
    const retired = first?.retired ?? second?.retired;
    if (retired) addCount(pairing.retired, retired);
    else if (!first || !second) pairing.unpaired[first ? "a" : "b"]++;
    else if (isGraded(first.verdict) && isGraded(second.verdict)) pairing.pairs.push({ a: first, b: second });
    else pairing.ungraded++;
  }
  return pairing;
}

export const isCorrect = ({ verdict }: Answer): boolean => verdict === VerdictKind.CORRECT;
export const isBroken = ({ a, b }: Pair<Answer>): boolean => isCorrect(a) && !isCorrect(b);
export const isMended = ({ a, b }: Pair<Answer>): boolean => !isCorrect(a) && isCorrect(b);

export const countPairs = (pairs: readonly Pair<Answer>[]): Counts => ({
  pairs: pairs.length,
  broke: pairs.filter(isBroken).length,
  mended: pairs.filter(isMended).length,
});
