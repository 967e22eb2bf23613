import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { excerpt } from "../../libs/domain/excerpt.ts";
import { points } from "../../libs/domain/regression.ts";
import { KINDS } from "../../libs/kinds/index.ts";
import type { Record as Judged, Question } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Summary, Tally, TopicTally } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { Graph } from "../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { counted } from "../../libs/text/prose.ts";

export const TYPE_NAMES: Record<number, string> = Object.fromEntries(KINDS.map(({ type, label }) => [type, label]));

export const percent = (share: number | undefined): string =>
  share === undefined ? "–" : `${(100 * share).toFixed(1)}%`;

export const interval = ({ low, high }: Tally): string =>
  low === undefined ? "–" : `${(100 * low).toFixed(1)}–${percent(high)}`;

export const hopsName = (hops: number): string => counted(hops, "hop");

export const signedPercent = (change: number | undefined): string =>
  change === undefined ? "–" : `${points(change)}%`;

/** Money, in the currency of the config's prices. A fraction of a cent keeps its digits. */
export const amount = (cost: number): string =>
  cost.toLocaleString(
    "en",
    cost >= 1 ? { minimumFractionDigits: 2, maximumFractionDigits: 2 } : { maximumSignificantDigits: 3 },
  );

export const duration = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

export const utc = (time: Timestamp | undefined): string =>
  time ? `${timestampDate(time).toISOString().slice(0, 16).replace("T", " ")} UTC` : "–";

export const graphReference = ({ name, version }: Graph): string => `${name}@${version}`;

export const graphName = (reference: string): string => reference.split("@")[0]!;

export const graded = (tally: Tally): number => tally.correct + tally.incorrect + tally.abstained + tally.disputed;

export const ungraded = (tally: Tally): number => tally.unreadable + tally.truncated + tally.filtered + tally.failed;

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

export const optionLetter = (index: number): string => String.fromCharCode(65 + index);

export const letteredOptions = ({ options }: Question): string[] =>
  options.map((option, i) => `${optionLetter(i)}. ${option}`);

export function expectedText({ expected, options }: Question): string {
  return options.length > 0 ? `${expected}. ${options[expected.charCodeAt(0) - 65]}` : expected;
}

/** A bare letter is given its option's text. */
function replyText({ question, reply }: Judged): string {
  const text = reply!.text.trim();
  const option = /^[A-D]\.?$/.test(text) && question!.options[text.charCodeAt(0) - 65];
  return option ? `${text[0]}. ${option}` : text;
}

/** A reply of at most `length` characters, split at the span that decided. A span that is all of the reply is left out. */
export function replyParts(record: Judged, length = Infinity): [before: string, span: string, after: string] {
  const short = excerpt(record, length);
  const { text } = short.reply!;
  const { start = 0, end = 0 } = short.verdict!.span ?? {};
  const [before, after] = [text.slice(0, start).trimStart(), text.slice(end).trimEnd()];
  const isPart = end > start && /[\p{L}\p{N}]/u.test(before + after);
  return isPart ? [before, text.slice(start, end), after] : [replyText(short), "", ""];
}

/** Each domain with its topics under it, then the topics that have no domain. */
export function topicRows({ topics, domains }: Summary): { row: TopicTally; nested: boolean }[] {
  const within = (name: string): { row: TopicTally; nested: boolean }[] =>
    topics.filter(({ domain }) => domain === name).map((row) => ({ row, nested: name !== "" }));
  return [...domains.flatMap((row) => [{ row, nested: false }, ...within(row.name)]), ...within("")];
}
