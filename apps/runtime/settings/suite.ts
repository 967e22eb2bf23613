import { invalid } from "../../../libs/errors.ts";
import type { Settings } from "./options/index.ts";

const FROZEN = [
  ...["topic", "types", "hops", "ask", "seed", "fairness", "distractors", "exclude", "rewriter"],
  ...["customer-words", "questions", "rounds", "strategy", "lean-towards"],
] as const;

/** Rejects question settings that are given with a suite. `at` prefixes setting names in error messages. */
export function refuseBesideSuite(suite: string | undefined, given: Settings, at: string): void {
  const frozen = suite && FROZEN.find((name) => given[name] !== undefined);
  if (frozen) throw invalid(`${at}${frozen} cannot be used with a suite, which asks its own questions in one round.`);
}
