import { addCount, groupBy } from "../../../../libs/collections.ts";
import { isGraded } from "../../../../libs/domain/record.ts";
import {
  type Question,
  type QuestionType,
  VerdictKind,
} from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Counts } from "./paired.ts";

/** A regenerated question is paired with the one that it replaced. */
export const pairingId = ({ id, replaces }: Question): string => replaces || id;

/** As much of a record as gates need. */
export interface GradedAnswer {
  verdict: VerdictKind;
  type: QuestionType;
  topic: string;
  /** The id of the chain's first subject. */
  subject: string;
  /** The label of its last relation. */
  relation: string;
  /** The chain, in words. */
  fact: string;
  /** What it asks, whatever the answer: its type, end, subject and relations. */
  about?: string;
  /** Whether it was regenerated because its fact changed. */
  renewed?: boolean;
  /** Its fact has changed since it was asked. */
  outdated?: boolean;
  /** Whether it passed over its question's premise. It is then ungraded, but hides no error. */
  ignored?: boolean;
  /** Why its question no longer counts. */
  retired?: string | undefined;
}

export interface Pair<T> {
  a: T;
  b: T;
}

export interface Pairing<T> {
  /** Graded on both sides, in B's order and with B's id. */
  pairs: (Pair<T> & { id: string })[];
  retired: Record<string, number>;
  ungraded: Pair<T>[];
  unpaired: Pair<number>;
}

/** A's answers under B's ids, where the two hunts drew the same question before and after its fact changed. */
function matchOutdated<T extends GradedAnswer>(a: ReadonlyMap<string, T>, b: ReadonlyMap<string, T>): Map<string, T> {
  const matched = new Map(a);
  const alone = groupBy(
    [...a].filter(([id, { about }]) => about && !b.has(id)),
    ([, { about }]) => about,
  );
  for (const [id, { about, outdated }] of b) {
    const match =
      !a.has(id) && alone.get(about)?.find(([own, first]) => matched.has(own) && (outdated || first.outdated));
    if (match) matched.set(id, match[1]).delete(match[0]);
  }
  return matched;
}

/** Answers go by their question's `pairingId`. A question that is retired on one side is retired on both. */
export function pairUp<T extends GradedAnswer>(given: ReadonlyMap<string, T>, b: ReadonlyMap<string, T>): Pairing<T> {
  const a = matchOutdated(given, b);
  const pairing: Pairing<T> = { pairs: [], retired: {}, ungraded: [], unpaired: { a: 0, b: 0 } };
  for (const id of new Set([...b.keys(), ...a.keys()])) {
    const [first, second] = [a.get(id), b.get(id)];
    const retired = first?.retired ?? second?.retired;
    if (retired) addCount(pairing.retired, retired);
    else if (!first || !second) pairing.unpaired[first ? "a" : "b"]++;
    else if (isGraded(first.verdict) && isGraded(second.verdict)) pairing.pairs.push({ a: first, b: second, id });
    else pairing.ungraded.push({ a: first, b: second });
  }
  return pairing;
}

export const isCorrect = ({ verdict }: GradedAnswer): boolean => verdict === VerdictKind.CORRECT;
export const isBroken = ({ a, b }: Pair<GradedAnswer>): boolean => isCorrect(a) && !isCorrect(b);
export const isMended = ({ a, b }: Pair<GradedAnswer>): boolean => !isCorrect(a) && isCorrect(b);

export const countPairs = (pairs: readonly Pair<GradedAnswer>[]): Counts => ({
  pairs: pairs.length,
  broke: pairs.filter(isBroken).length,
  mended: pairs.filter(isMended).length,
});
