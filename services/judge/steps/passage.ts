// A reply about a document often quotes or retells the whole passage, other numbers and all. This step finds the value
// that stands where the asked one does, and grades that.
import { stemmer } from "stemmer";
import { isStated } from "../../../libs/domain/stated.ts";
import { graded, LIKELY, verdict } from "../../../libs/domain/verdict.ts";
import { readLetter, readYesNo } from "../../../libs/english/reading/choice.ts";
import { sentencesOf } from "../../../libs/english/reading/sentences.ts";
import { asValue, dimensionOf, valueKey, valuesIn, type WrittenValue } from "../../../libs/english/values/written.ts";
import { kindOf } from "../../../libs/kinds/index.ts";
import { gradeChoice, quoting } from "../../../libs/kinds/verdicts.ts";
import { type Verdict, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Case, Step } from "./step.ts";

const MAX_REPLY_CHARS = 8000;
/** This many of the quote's words on one side of a value are as good as all of them. */
const LONG_RUN = 14;
/** Words by which a reply disowns a figure, or offers it as one of several. */
const DISOWNED =
  /\b(?:not|isn't|no longer|used to be|was|previously|formerly|instead of|rather than|either|maybe|or)(?: \w+)? $/i;
const MINOR =
  /^(?:an?|the|of|to|in|on|at|for|is|are|and|or|you|your|it|how|many|much|what|that|about|certain|number|will|be)$/;

/** A word, or a value in place of its words. */
interface Token {
  stem: string;
  sentence: string;
  value?: WrittenValue | undefined;
}

function tokensOf(text: string): Token[] {
  const plain = text.replace(/\]\([^()]*\)|<[^<>]*>|[*_`\\[\]]/g, "");
  return sentencesOf(plain).flatMap((sentence) => {
    const words = (from: number, to?: number): Token[] =>
      [...sentence.slice(from, to).matchAll(/[\p{L}\d]+(?:[.,]\d+)*/gu)].map(({ 0: word, index }) => {
        const bare = /^\d/.test(word) ? asValue(word) : undefined;
        return { stem: bare ? "#" : stemmer(word), sentence, value: bare && { ...bare, start: from + index } };
      });
    const values = valuesIn(sentence);
    return [
      ...values.flatMap((value, i) => [...words(values[i - 1]?.end ?? 0, value.start), { stem: "#", sentence, value }]),
      ...words(values.at(-1)?.end ?? 0),
    ];
  });
}

const keyOf = ({ value }: Token): string | undefined => value && valueKey(value);

/** How many other values differ, if the reply has the quote's words on both sides of this token. */
function differences(quote: Token[], slot: number, reply: Token[], at: number): number | undefined {
  let differing = 0;
  for (let i = Math.max(slot - LONG_RUN, 0); i < Math.min(slot + LONG_RUN + 1, quote.length); i++) {
    const token = reply[at + i - slot];
    if (token?.stem !== quote[i]!.stem) return undefined;
    if (i !== slot && keyOf(token) !== keyOf(quote[i]!)) differing++;
  }
  return differing;
}

/** The place in the reply at which it repeats the quote around the asked value. Null if that may be another value's. */
function quotedAt({ question }: Case, answer: string, reply: Token[], places: number[]): number | null | undefined {
  const { evidence, relationLabel } = question.facts[0]!;
  const quote = tokensOf(evidence?.quote ?? "");
  const all = [...quote.keys()].filter((i) => keyOf(quote[i]!) === answer);
  // If the quote has the value twice, the relation's label shows which is meant.
  const lead = tokensOf(relationLabel.split("…")[0]!).map(({ stem }) => stem);
  const meant = all.filter((slot) => slot === lead.length && lead.every((stem, i) => stem === quote[i]!.stem));
  const slots = meant.length > 0 ? meant : all;
  const matches = slots.flatMap((slot) =>
    places.flatMap((at) => {
      const differing = quote.length > 1 ? differences(quote, slot, reply, at) : undefined;
      const isSame = keyOf(reply[at]!) === answer;
      return differing === undefined || (differing > 0 && !isSame) ? [] : { at, isSame, differing };
    }),
  );
  const best = matches.sort((a, b) => a.differing - b.differing || Number(b.isSame) - Number(a.isSame))[0];
  return best && !best.isSame && slots.length > 1 ? null : best?.at;
}

/** How closely the question's words surround a token, in its own sentence. */
function closeness(asked: Set<string>, reply: Token[], at: number): number {
  const nearest = new Map<string, number>();
  for (let i = Math.max(at - 30, 0); i < Math.min(at + 30, reply.length); i++) {
    const { stem, sentence } = reply[i]!;
    if (sentence === reply[at]!.sentence && asked.has(stem))
      nearest.set(stem, Math.min(nearest.get(stem) ?? 30, Math.abs(i - at)));
  }
  return [...nearest.values()].reduce((total, distance) => total + 1 / (4 + distance), 0);
}

function gradeValue(given: Case, token: Token, answer: string): Verdict {
  const { question } = given;
  const { name, choices } = kindOf(question);
  const isStatedValue = (text: string): boolean => {
    const value = asValue(text);
    return value !== undefined && valueKey(value) === keyOf(token);
  };
  const choice =
    name === "yes-no"
      ? isStatedValue(question.candidates[0]!)
        ? "Yes"
        : "No"
      : choices[question.options.findIndex(isStatedValue)];
  if (choice) return gradeChoice(given, choice, token.sentence);
  const right = keyOf(token) === answer;
  return quoting(graded(right, "value", right ? "same value" : "another value", LIKELY), given, token.sentence);
}

export const passage: Step = {
  name: "passage",
  review(given, first) {
    const { question, text, settings } = given;
    const [fact] = question.facts;
    const expected = fact && isStated(fact.relation) ? asValue(fact.objectLabel) : undefined;
    const kind = expected && kindOf(question).name;
    if (!expected || !/^(?:wh|mc|yes-no)$/.test(kind!) || first.step === "finish" || settings.method !== "cascade")
      return undefined;
    const answer = valueKey(expected);
    const reply = tokensOf(text.slice(0, MAX_REPLY_CHARS));
    const places = [...reply.keys()].filter(
      (at) => reply[at]!.value && dimensionOf(reply[at]!.value!) === dimensionOf(expected),
    );
    const unclear = verdict(VerdictKind.UNREADABLE, "reading", "gives no one answer");
    const isRight = first.kind === VerdictKind.CORRECT;
    const hasChosen = kind === "yes-no" ? readYesNo(text) : kind === "mc" && readLetter(text, question.options, false);

    const quoted = quotedAt(given, answer, reply, places);
    if (quoted === null) return hasChosen || isRight ? undefined : unclear;
    if (quoted !== undefined) {
      const own = gradeValue(given, reply[quoted]!, answer);
      if (own.kind === first.kind) return undefined;
      // A quoted answer to another question may itself open with Yes or No.
      if (hasChosen) return isRight ? undefined : unclear;
      // "Our terms say 30 days, but it is now 14" is not a quote alone.
      return /\b(?:but|however)\b[^.]*\b(?:now|actually)\b|\boutdated\b/i.test(text) ? undefined : own;
    }
    if (isRight || hasChosen || first.kind === VerdictKind.ABSTAINED || places.length < 2) return undefined;

    // A retelling: the true value counts if the question's words are at least as close to it as to any other.
    const stems = tokensOf(question.text).map(({ stem }) => stem);
    const asked = new Set(stems.filter((stem) => stem !== "#" && !MINOR.test(stem)));
    const known = new Set(tokensOf(`${fact!.evidence?.quote}`).map(keyOf));
    const scored = places
      .map((at) => ({ token: reply[at]!, score: closeness(asked, reply, at) }))
      .sort((a, b) => b.score - a.score);
    const own = scored.find(({ token }) => keyOf(token) === answer);
    const isDisowned = ({ sentence, value }: Token): boolean => DISOWNED.test(sentence.slice(0, value!.start));
    if (!own || isDisowned(own.token)) return undefined;
    const rival = scored.find(({ token }) => !known.has(keyOf(token)));
    if (!rival || (own.score > rival.score && !isDisowned(rival.token))) return gradeValue(given, own.token, answer);
    return first.kind === VerdictKind.INCORRECT && own.score > rival.score / 2 ? unclear : undefined;
  },
};
