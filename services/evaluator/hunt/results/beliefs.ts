// Classifies a finding by the replies to its confirmation questions.
import { groupBy } from "../../../../libs/collections.ts";
import { isAgainstGraph, isGraded, MAX_SLOTS } from "../../../../libs/domain/record.ts";
import { Belief } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { mentions } from "../../../../libs/text/names.ts";
import type { Outcome } from "./outcome.ts";

type Confirming = Pick<Outcome, "verdict" | "confirms">;

/** Compares normalised answers. A WH reply may wrap the name in a sentence. */
export const sameAnswer = (a: string, b: string): boolean => mentions(a, b) || mentions(b, a);

function beliefOf(outcomes: Confirming[]): Belief {
  const graded = outcomes.filter(({ verdict }) => isGraded(verdict));
  if (graded.length === 0) return Belief.UNTESTED;
  if (graded.some(({ verdict }) => !isAgainstGraph(verdict))) return Belief.GUESS;
  const named = [graded[0]!.confirms!.answers[0]!, ...graded.map(({ confirms }) => confirms!.answers[1]!)]
    .filter(Boolean)
    .sort((a, b) => a.length - b.length);
  return named.length > 1 && named.every((answer) => sameAnswer(answer, named[0]!)) ? Belief.FIRM : Belief.REPEATED;
}

/** For each finding that these questions ask again, in round and slot order. */
export function beliefsOf(outcomes: Confirming[]): { round: number; slot: number; belief: Belief }[] {
  return [...groupBy(outcomes, ({ confirms }) => confirms!.position)]
    .sort(([a], [b]) => a - b)
    .map(([position, own]) => ({
      round: Math.floor(position / MAX_SLOTS),
      slot: position % MAX_SLOTS,
      belief: beliefOf(own),
    }));
}
