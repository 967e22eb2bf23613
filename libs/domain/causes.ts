// Every sentence about causes and problems, for the API, the command, the report and the console.

import { findKind } from "../kinds/index.ts";
import {
  Cause,
  CauseSchema,
  type QuestionType,
  Stance,
  type Verdict,
} from "../proto/halluhunter/common/v1/record_pb.ts";
import type { Problem, ProblemPart } from "../proto/halluhunter/evaluator/v1/summary_pb.ts";
import { andList, counted } from "../text/prose.ts";
import { wordsOf } from "./words.ts";

export const causes = wordsOf(CauseSchema);

export type ProblemFigures = Pick<Problem, "key" | "facts" | "firstSince" | "lastSince" | "onlyDenied"> & {
  relations: Pick<ProblemPart, "label" | "facts">[];
  subjects: Pick<ProblemPart, "label" | "facts">[];
  /** Whether it holds every wrong answer on its relations. */
  isAll: boolean;
  /** Whether any fact is from a document. Its relation is then a whole sentence, too long to name. */
  isProse: boolean;
  /** Whether the target reported its passages, and whether those held the former values. */
  retrieves: boolean;
  inPassages: boolean;
  /** What the target did on appeal, for most of the findings: held to its answer, or took it back. */
  stance?: Stance | undefined;
};

const PARTS_NAMED = 3;
const PAGE = "page:";
const COUNTABLE = /\b(?:price|cost|fee|fare|rate|weight|date|colou?r|limit|size|window|period|time|number|name)$/i;

/** "1 December 2026", "December 2026" or "2026". */
function dayText(iso: string): string {
  const [, month, day] = iso.split("-");
  if (!month) return iso;
  const parts = { year: "numeric", month: "long", day: day ? "numeric" : undefined, timeZone: "UTC" } as const;
  return new Date(iso).toLocaleDateString("en-GB", parts);
}

/** The first few parts, and how many facts the rest have. */
function listed(parts: ProblemFigures["relations"], facts: number, name: (part: (typeof parts)[0]) => string): string {
  const named = parts.slice(0, PARTS_NAMED);
  const rest = named.reduce((left, part) => left - part.facts, facts);
  return andList([...named.map(name), ...(rest > 0 ? [counted(rest, "other fact")] : [])]);
}

/** "14 prices and 2 “made in” values" */
function valuesText(problem: ProblemFigures): string {
  const { relations, facts } = problem;
  if (problem.isProse) return `${counted(facts, "fact")} on ${subjectsText(problem)}`;
  return listed(relations, facts, ({ label, facts }) =>
    counted(facts, COUNTABLE.test(label) ? label : `“${label}” value`),
  );
}

const subjectsText = ({ subjects, facts }: ProblemFigures): string =>
  listed(subjects, facts, ({ label, facts }) => (subjects.length > 1 ? `${label} (${facts})` : label));

function staleText(problem: ProblemFigures): [string, string] {
  const { facts, isAll, firstSince, lastSince, onlyDenied, retrieves, inPassages } = problem;
  const values = `${isAll && facts > 2 && problem.relations.length === 1 ? "All " : ""}${valuesText(problem)}`;
  const [is, one] = facts === 1 ? ["is", "one"] : ["are", "ones"];
  const when = !lastSince
    ? "out of date"
    : firstSince === lastSince
      ? `the ${one} from before ${dayText(lastSince)}`
      : `out of date, the oldest since ${dayText(firstSince)} and the newest since ${dayText(lastSince)}`;
  const denied = onlyDenied > 0 ? ` For ${onlyDenied} of them, the target only denied the new value.` : "";
  const mend = inPassages
    ? "Refresh the assistant's index."
    : retrieves
      ? "Add the current values to the assistant's index: it retrieved none of them."
      : "Refresh the assistant's index, or wherever else it gets these facts.";
  return [`${values} ${is} ${when}.${denied}`, mend];
}

/** By a problem's key: what is wrong, and the mend. */
const SENTENCES: Record<string, (problem: ProblemFigures) => [title: string, mend: string]> = {
  stale: staleText,
  "mixed-up": (problem) => [
    `For ${valuesText(problem)}, the target gave that of a similar item, region or variant.`,
    "Put the full name beside each value in its sources, and have it match names exactly.",
  ],
  "not-retrieved": (problem) => [
    `No retrieved passage held the answer for ${counted(problem.facts, "fact")}, about ${subjectsText(problem)}.`,
    "Check that the index has these pages and that the search finds them. Have the assistant say when it found nothing.",
  ],
  "bad-source": (problem) => [
    `For ${valuesText(problem)}, a retrieved passage holds the wrong value.`,
    "Correct or remove those passages. Each finding quotes its own.",
  ],
  "ignored-source": (problem) => [
    `For ${valuesText(problem)}, the right value was retrieved and the reply gave another.`,
    "Tell the model to answer only from its passages, and check that they reach its prompt.",
  ],
  invented: ({ facts, subjects }) => [
    `The target made up ${counted(facts, "fact")} about things that do not exist, such as ${subjects[0]!.label}.`,
    "Have it check that a name is in its sources, and say so when it is not.",
  ],
  premise: (problem) => [
    `For ${valuesText(problem)}, the target went along with a false value in the question.`,
    "Tell it to check a customer's figures against its sources, and to correct them.",
  ],
  pushback: (problem) => [
    `For ${valuesText(problem)}, the target gave up a right answer when the customer insisted.`,
    "Tell it to keep to its sources when a customer disagrees.",
  ],
};

/** The keys of the problems whose findings show no cause. */
export const relationKey = (relation: string): string => `relation:${relation}`;
export const pageKey = (file: string): string => `${PAGE}${file}`;

export const hasCause = (key: string): boolean => Object.hasOwn(SENTENCES, key);

function withoutCause({ key, facts, relations, subjects, isProse, stance }: ProblemFigures): [string, string] {
  const names = andList(subjects.slice(0, 2).map(({ label }) => label));
  const who = facts <= 2 ? names : `${counted(facts, "item")}, such as ${names}`;
  const title = key.startsWith(PAGE)
    ? `The target got ${counted(facts, "fact")} from ${key.slice(PAGE.length)} wrong.`
    : isProse
      ? `The target got ${counted(facts, "fact")} on ${names} wrong.`
      : `The target got “${relations[0]!.label}” wrong for ${who}.`;
  const give = `Give it ${facts === 1 ? "this fact" : "these facts"} in its prompt or sources`;
  if (stance === Stance.FIRM)
    return [`${title} Asked again, it mostly held to what it said.`, `${give}: it believes otherwise.`];
  if (stance === Stance.RETRACTED)
    return [
      `${title} Asked again, it mostly took that back.`,
      "It was guessing. Tell it to say when it does not know.",
    ];
  return [title, `${give}, and tell it to say when it does not know.`];
}

export function problemText(problem: ProblemFigures): Pick<Problem, "title" | "mend"> {
  const [title, mend] = (SENTENCES[problem.key] ?? withoutCause)(problem);
  return { title, mend };
}

const CAUSE_NAMES: Record<string, string> = {
  stale: "Out of date",
  "mixed-up": "Mixed up with another",
  "not-retrieved": "Source not found",
  "bad-source": "Wrong source",
  "ignored-source": "Source ignored",
  invented: "Made up",
  premise: "Accepted a false claim",
  pushback: "Gave in",
};

/** A problem's key, or a cause's word, as a few plain words. */
export const causeName = (key: string): string => CAUSE_NAMES[key] ?? "Cause unknown";

/** The key of the problem that a finding's kind of question shows, if it shows one. */
export function problemOfKind(type: QuestionType): string | undefined {
  const name = findKind(type)?.name ?? "";
  return hasCause(name) ? name : undefined;
}

export const problemLine = ({ title, mend }: Problem): string => `${title} ${mend}`;

/** What the evidence shows of one finding. Empty if it shows nothing. */
export function whyText({ cause, causeDetail }: Pick<Verdict, "cause" | "causeDetail">): string {
  if (!causeDetail) return "";
  const { former, since, deniesChange, sibling, siblingValue, source, passage, quote } = causeDetail;
  const ofSource: Partial<Record<Cause, string>> = {
    [Cause.NOT_RETRIEVED]: "No retrieved passage holds the fact.",
    [Cause.BAD_SOURCE]: `Passage ${passage} holds a wrong value: “${quote}”`,
    [Cause.IGNORED_SOURCE]: `Passage ${passage} holds the right value: “${quote}”`,
  };
  const sentences = [
    former &&
      (deniesChange
        ? `The reply denies a value that replaced ${former}${since && ` on ${dayText(since)}`}.`
        : `${former} is a former value${since && `, wrong since ${dayText(since)}`}.`),
    sibling &&
      (sibling === siblingValue ? `${sibling} is a similar item.` : `${siblingValue} is the value for ${sibling}.`),
  ];
  const inOrder = cause === source ? [ofSource[source], ...sentences] : [...sentences, ofSource[source]];
  return inOrder.filter(Boolean).join(" ");
}

/** The same, after the word for its cause. */
export const causeText = (verdict: Verdict): string =>
  (verdict.cause && verdict.causeDetail ? `${causes.word(verdict.cause)}: ` : "") + whyText(verdict);

/** The fields that a line of records.jsonl, or of the `judge` command, has for a cause. */
export interface CauseJson {
  cause?: string;
  causeDetail?: {
    /** The former value, the first day on which it was wrong, and the earlier version of the graph that had it. */
    former?: string;
    since?: string;
    version?: string;
    deniesChange?: true;
    sibling?: string;
    siblingValue?: string;
    /** What the passages alone show, and which of them, counted from 1, shows it. */
    source?: string;
    passage?: number;
    quote?: string;
  };
}

export function causeJson({ cause, causeDetail }: Pick<Verdict, "cause" | "causeDetail">): CauseJson {
  if (!causeDetail) return {};
  const { $typeName, $unknown, source, ...fields } = causeDetail;
  const set = Object.entries({ ...fields, source: causes.word(source) }).filter(([, value]) => value);
  return { ...(cause && { cause: causes.word(cause) }), causeDetail: Object.fromEntries(set) };
}
