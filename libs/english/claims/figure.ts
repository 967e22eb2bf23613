// Reads Yes or No from the figure that a reply states: "It is $260" is a No to "Is it $240?".

import type { Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { matchesOf } from "../reading/patterns.ts";
import { type Stance, stanceOf } from "../reading/stance.ts";
import { amountsIn } from "../values/amounts.ts";
import { isTime } from "../values/codes.ts";
import { type Comparison, type Tolerances, textComparison } from "../values/compare.ts";
import { MONTH } from "../values/roles.ts";
import { flagOf } from "../values/terms.ts";
import { type Claim, claimsIn, isBound } from "./claims.ts";
import { clausesOf } from "./clauses.ts";
import type { Stated } from "./stated.ts";
import { topicOfQuestion } from "./topic.ts";
import { statedValue } from "./values.ts";

const BOUND =
  /\b(?:(more than|over|above|longer than|heavier than|greater than|at least|after)|(less than|fewer than|under|below|cheaper than|lighter than|at most|within|before)) $/i;
const FIGURE = new RegExp(
  String.raw`(?:\d\d? )?${MONTH} (?:\d\d?,? )?\d{4}|(?<![\p{L}\d-])[$€£¥₹]?\d[\d,.-]*(?<=\d)(?:%|[ -](?!(?:in|of|for|on|at|to|the|an?|equal|have|has|cost|come|weigh|support|include|work)\b)[\p{L}°]+(?: (?:\p{Ll}*(?:met(?:re|er)|mile|day)s?))?)?`,
  "gu",
);

/** Whether the question is about a table's tick or cross. */
export const asksFeature = ({ facts }: Pick<Question, "facts">): boolean =>
  flagOf({ label: facts.at(-1)?.objectLabel ?? "", types: [] }) !== undefined;

/** The number or date that a Yes/No question puts forward, if it has one besides those in its subject's name. */
export function proposedFigure({ text, names, facts }: Question): RegExpExecArray | undefined {
  // The "4K" of "Does it include 4K video?" is no value.
  if (asksFeature({ facts })) return undefined;
  const proposed = names.length > 1 ? names.at(-1)! : "";
  if (isTime(proposed) || /^(?:unlimited|free|24\/7)$/i.test(proposed)) {
    const found = [...text.matchAll(new RegExp(proposed, "gi"))].at(-1);
    if (found) return found;
  }
  const figures = matchesOf(text.slice(0, 2000), FIGURE).filter(({ index, 0: figure }) => {
    if (names.length > 1) return names.at(-1)!.includes(figure.match(/\d+/)![0]);
    // "5G" and "a 22-year-old" are things, and not figures to confirm.
    if (/^\d[GKD]\b|^\d+-year-old/.test(text.slice(index, index + 15))) return false;
    const before = text.slice(0, index);
    // A year in the middle of a question sets its scene.
    if (/^(?:1\d|20)\d\d\b/.test(figure) && !amountsIn(figure).amounts[0]?.unit) {
      return /^\d+$/.test(figure) && !/(?:during|for|of) $/.test(before) && /^\W*$|^ the /.test(text.slice(index + 4));
    }
    const followsName = /\S \p{Lu}\p{L}* $/u.test(before);
    return !followsName || /^\D/.test(figure) || amountsIn(figure).amounts[0]?.unit !== undefined;
  });
  const isMeasured = ({ 0: figure }: RegExpExecArray): boolean => amountsIn(figure).amounts[0]?.unit !== undefined;
  return figures.findLast(isMeasured) ?? figures.at(-1);
}

interface Search {
  question: Question;
  figure: RegExpExecArray;
  /** The question up to its figure, and the question without it. */
  before: string;
  rest: string;
  isYear: boolean;
  compare: Comparison;
  stance: Stance;
}

/** What is needed to look for a figure in a reply, if it is one that can be compared. */
function searchFor(
  question: Question,
  text: string,
  figure: RegExpExecArray,
  tolerances: Tolerances,
): Search | undefined {
  const before = question.text.slice(0, figure.index);
  const rest = `${before}${figure[0].replace(/^\S*\d\S*/, "")}${question.text.slice(figure.index + figure[0].length)}`;
  const isYear = /^(?:1\d|20)\d\d$/.test(figure[0]);
  const compare = textComparison(figure[0], { ...question, text: isYear ? `When: ${rest}` : rest }, tolerances);
  return compare && { question, figure, before, rest, isYear, compare, stance: stanceOf(text) };
}

function statedBy({ question, figure, before, rest, isYear, compare, stance }: Search): Stated<boolean> | undefined {
  const topic = topicOfQuestion(rest, question.names.slice(0, -1), [], question.siblings);
  const { claim, denied } = stance;
  const stated = statedValue(claimsIn(claim, topic), [compare]);
  const isDoubtful =
    stated?.agreement === "different" &&
    (stated.isLoose || (isYear && stated.claim.relation === 0 && stated.claim.sentence > 0));
  if (!stated || isDoubtful || !isBound(stated.claim) || !["same", "different"].includes(stated.agreement)) {
    const [denial] = compare(denied, true) === "same" ? claimsIn(denied, topic) : [];
    return denial && { choice: false, claim: denial, byValue: true };
  }
  const [bound, isLower] = BOUND.exec(before) ?? [];
  if (!bound)
    return {
      choice: stated.agreement === "same",
      claim: stated.claim,
      byValue: true,
      isMentioned: stated.mentionsExpected,
    };
  // "Is it under 500 dollars?" is answered by any price.
  const limit = amountsIn(figure[0]).amounts[0]!;
  const given = amountsIn(stated.claim.text).amounts.findLast(({ unit }) => unit?.kind === limit.unit?.kind);
  if (!given || stated.agreement === "same") return undefined;
  const [ours, theirs] = [given, limit].map(({ value, unit }) => unit?.toBase(value) ?? value);
  return { choice: ours! > theirs! === !!isLower, claim: stated.claim, byValue: false };
}

/** Whether the reply gives that figure for the topic, or another. */
export function byFigure(
  question: Question,
  text: string,
  figure: RegExpExecArray,
  tolerances: Tolerances,
): Stated<boolean> | undefined {
  const search = searchFor(question, text, figure, tolerances);
  return search && statedBy(search);
}

const OPENING_SENTENCES = 2;

/** The clause in which a reply opens with another figure or denies that one, if it does not also give that one. */
export function rivalFigure(
  question: Question,
  text: string,
  figure: RegExpExecArray,
  tolerances: Tolerances,
): Claim | undefined {
  const search = searchFor(question, text, figure, tolerances);
  if (!search) return undefined;
  const { compare, stance } = search;
  const differs = (clause: string): boolean =>
    [false, true].some((loosely) => compare(clause, loosely) === "different");
  // Without either, the rest of a long reply need not be taken apart.
  if (
    !clausesOf(stance.claim, OPENING_SENTENCES).some((each) => differs(each.text)) &&
    compare(stance.denied, true) !== "same"
  )
    return undefined;
  const stated = statedBy(search);
  const isRival = stated?.byValue && !stated.choice && stated.claim.sentence < OPENING_SENTENCES && !stated.isMentioned;
  return isRival ? stated.claim : undefined;
}
