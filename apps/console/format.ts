// How figures and facts read, in the report and the terminal alike.
import { type Fact, type Question, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Summary, Tally, TopicTally } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";

export const BIAS_NOTE =
  "Only round 0 estimates the target's accuracy. Later rounds may seek out errors, so they are biased on purpose.";

export const TYPE_NAMES: Record<QuestionType, string> = {
  [QuestionType.UNSPECIFIED]: "",
  [QuestionType.YES_NO]: "Yes/No",
  [QuestionType.MC]: "Multiple choice",
  [QuestionType.WH]: "WH",
};

export const percent = (share: number | undefined): string =>
  share === undefined ? "–" : `${(100 * share).toFixed(1)}%`;

export const interval = ({ low, high }: Tally): string =>
  low === undefined ? "–" : `${(100 * low).toFixed(1)}–${percent(high)}`;

export const number = (count: number | bigint): string => count.toLocaleString("en");

export const graded = (tally: Tally): number => tally.correct + tally.incorrect + tally.abstained;

export const ungraded = (tally: Tally): number => tally.unreadable + tally.truncated + tally.filtered + tally.failed;

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

export const factSentence = (fact: Fact): string =>
  `${fact.subjectLabel} → ${fact.relationLabel} → ${fact.objectLabel}`;

export function expectedText({ type, expected, options }: Question): string {
  return type === QuestionType.MC ? `${expected}. ${options[expected.charCodeAt(0) - 65]}` : expected;
}

/** Each domain with its topics under it, then the topics that have no domain. */
export function topicRows({ topics, domains }: Summary): { row: TopicTally; nested: boolean }[] {
  const within = (name: string): { row: TopicTally; nested: boolean }[] =>
    topics.filter(({ domain }) => domain === name).map((row) => ({ row, nested: name !== "" }));
  return [...domains.flatMap((row) => [{ row, nested: false }, ...within(row.name)]), ...within("")];
}
