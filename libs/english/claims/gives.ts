// Which of several known values a text gives for a topic.
import type { Literal, Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { bestMatch } from "../names/match.ts";
import { namesOf, QuestionWords } from "../names/name.ts";
import { Said } from "../names/said.ts";
import { type Comparison, literalComparison, type Tolerances, textComparison } from "../values/compare.ts";
import { flagOf } from "../values/terms.ts";
import { answering, type Claim } from "./claims.ts";
import { statedValue } from "./values.ts";

/** An entity by its names, or a literal. */
export interface Value {
  label: string;
  aliases?: string[];
  literal?: Literal | undefined;
}

export interface Given<T> {
  value: T;
  claim: Claim;
  /** Whether it is a number without the unit or the place that would show what it measures. */
  isLoose: boolean;
}

const SURE_MATCHES = ["whole", "reworded", "shortened"];

/** Undefined for a name. */
export const comparisonFor = ({ label, literal }: Value, question: Question, by: Tolerances): Comparison | undefined =>
  (literal && literalComparison(literal, question, by)) ?? textComparison(label, question, by);

/** Of values that fit equally well, the longest name wins, and then the first. `question` is what the claims answer. */
export function givenValue<T extends Value>(
  claims: Claim[],
  values: T[],
  question: Question,
  tolerances: Tolerances,
): Given<T> | undefined {
  // "false", "no" and a cross are one value.
  const flag = claims.length === 1 ? flagOf({ label: claims[0]!.text, types: [] }) : undefined;
  const same = flag && values.find(({ label }) => flagOf({ label, types: [] }) === flag);
  if (same) return { value: same, claim: claims[0]!, isLoose: false };
  const names: T[] = [];
  for (const value of values) {
    const comparison = comparisonFor(value, question, tolerances);
    const stated = comparison && statedValue(claims, [comparison]);
    if (stated?.agreement === "same") return { value, claim: stated.claim, isLoose: stated.isLoose };
    if (!comparison) names.push(value);
  }
  if (names.length === 0) return undefined;
  const asked = new QuestionWords(question.text);
  const forms = names.map(({ label, aliases = [] }) => namesOf([label, ...aliases], asked));
  const naming = claims.flatMap((claim) => {
    const said = new Said(claim.words, asked);
    const matches = forms.map((each) => bestMatch(said, each));
    const best = SURE_MATCHES.find((match) => matches.some((each) => each === match));
    if (!best) return [];
    const fitting = names.filter((_, i) => matches[i] === best);
    const value = fitting.find(({ label }) => label.startsWith(`${fitting[0]!.label} `)) ?? fitting[0]!;
    return { ...claim, value };
  });
  const [claim] = answering(naming);
  return claim && { value: claim.value, claim, isLoose: false };
}
