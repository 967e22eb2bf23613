// Why a wrong answer was given, as far as the evidence shows. It does no I/O. docs/causes.md has the rules.
import { create } from "@bufbuild/protobuf";
import { answering, type Claim, claimsIn } from "../english/claims/claims.ts";
import { comparisonFor, givenValue, type Value } from "../english/claims/gives.ts";
import type { Topic } from "../english/claims/topic.ts";
import { QuestionWords } from "../english/names/name.ts";
import { Said } from "../english/names/said.ts";
import { amountsIn } from "../english/values/amounts.ts";
import type { Tolerances } from "../english/values/compare.ts";
import { datesIn } from "../english/values/dates.ts";
import { Cause, type CauseDetail, CauseDetailSchema, type Question } from "../proto/halluhunter/common/v1/record_pb.ts";
import { readPassages, type Sought, type Statement } from "./passages.ts";

const MAX_QUOTE_CHARS = 300;
const EXACT: Tolerances = { tolerance: 0, relationTolerances: new Map() };

export interface FormerValue extends Value {
  since?: string;
  version?: string;
}

export interface SiblingValue extends Value {
  sibling: string;
}

/** A wrong answer, and all that could explain it. */
export interface Evidence {
  /** What the reply asserted, as plain text. Empty if it only denied the true value. */
  answer: string;
  /** What it was about, and a question that asks for it without stating any value. */
  topic: Topic;
  question: Question;
  /** Whether the answer was picked from what the question offered, which makes any match likelier to be chance. */
  wasOffered: boolean;
  /** The latest first. */
  former: FormerValue[];
  /** The closest sibling's first. */
  siblings: SiblingValue[];
  /** Undefined when the application reports none. */
  passages: string[] | undefined;
  /** The facts that a right answer rests on. The last has the answer. */
  facts: Sought[];
  tolerances: Tolerances;
}

export interface Diagnosis {
  cause: Cause;
  detail: CauseDetail;
}

/** What a clause adds to the question: its dates, else its numbers, or for a name its own words. */
function tokensOf({ text, words }: Claim, question: Question, isFigure: boolean): string[] {
  if (!isFigure) return new Said(words, new QuestionWords(question.text)).own.map(({ stem }) => stem);
  const figuresIn = (written: string): string[] => {
    const { dates } = datesIn(written);
    const days = dates.filter(({ month }) => month).map((date) => JSON.stringify([date.years, date.month, date.day]));
    return days.length > 0 ? days : amountsIn(written).amounts.map(({ value }) => String(value));
  };
  const asked = figuresIn(question.text);
  return figuresIn(text).filter((figure) => !asked.includes(figure));
}

/** The passage that the wrong answer came from, and one that has the right answer. */
function sourcesOf(
  evidence: Evidence,
  claims: Claim[],
): { wrong?: Statement | undefined; right?: Statement | undefined } {
  const { passages, facts, wasOffered, tolerances } = evidence;
  const readings = facts.map((fact) => readPassages(passages!, fact, tolerances));
  const right = readings.every((each) => each.right) ? readings.at(-1)!.right : undefined;
  const { value, question } = facts.at(-1)!;
  const isFigure = comparisonFor(value, question, tolerances) !== undefined;
  const valued = claims.filter((claim) => tokensOf(claim, question, isFigure).length > 0);
  const said = answering(valued).flatMap((claim) => tokensOf(claim, question, isFigure));
  const repeated = readings.at(-1)!.others.find(({ claim }) => {
    const tokens = tokensOf(claim, question, isFigure);
    // Any two sentences may share a word, unless one of them is on the relation or is the answer alone.
    const fits = (token: string): boolean => tokens.includes(token);
    return isFigure || claim.relation > 0 ? said.some(fits) : said.length > 0 && said.every(fits);
  });
  // A denial or a forced choice repeats no value, so it is enough that the only passage on the fact is wrong.
  const mayMislead = (wasOffered || said.length === 0) && !right;
  const misleading = readings
    .flatMap((each) => (each.right ? [] : each.others))
    .find(({ claim }) => claim.relation > 0);
  return { right, wrong: repeated ?? (mayMislead ? misleading : undefined) };
}

/** A table's cell says little without its headings. */
const quoteOf = ({ heading, text, words }: Claim): string =>
  (heading.includes(", ") && words.length < 8 ? `${heading}: ${text}` : text).slice(0, MAX_QUOTE_CHARS).toWellFormed();

function causeOf({ source, former, sibling, deniesChange }: CauseDetail): Cause {
  // The passages were up to date, so refreshing them would mend nothing.
  if (source === Cause.IGNORED_SOURCE) return source;
  if (former && !deniesChange) return Cause.STALE;
  return source || (sibling ? Cause.MIXED_UP : Cause.UNSPECIFIED);
}

/** Undefined when the evidence shows nothing. */
export function diagnose(evidence: Evidence): Diagnosis | undefined {
  const { answer, topic, question, wasOffered, former, siblings, passages, facts, tolerances } = evidence;
  const claims = claimsIn(answer, topic);
  const isRead = passages !== undefined && facts.length > 0;
  const { wrong, right } = isRead ? sourcesOf(evidence, claims) : {};
  const stale = (
    givenValue(claims, former, question, tolerances) ??
    (wrong && givenValue([wrong.claim], former, question, tolerances))
  )?.value;
  const mixed = wasOffered ? undefined : givenValue(claims, siblings, question, EXACT)?.value;
  const changed = stale ?? (answer === "" ? former[0] : undefined);
  if (!isRead && !changed && !mixed) return undefined;
  const quoted = wrong ?? right;
  const detail = create(CauseDetailSchema, {
    ...(changed && { former: changed.label, since: changed.since, version: changed.version, deniesChange: !stale }),
    ...(mixed && { sibling: mixed.sibling, siblingValue: mixed.label }),
    ...(isRead && { source: wrong ? Cause.BAD_SOURCE : right ? Cause.IGNORED_SOURCE : Cause.NOT_RETRIEVED }),
    ...(quoted && { passage: quoted.passage + 1, quote: quoteOf(quoted.claim) }),
  });
  return { cause: causeOf(detail), detail };
}
