// What the cascade leaves to embeddings. They are slow, and find all things of one kind alike, so they get little.
import { graded, LIKELY, scored, UNSURE, verdict } from "../../../libs/domain/verdict.ts";
import { type Name, setsApart } from "../../../libs/english/names/name.ts";
import type { Said } from "../../../libs/english/names/said.ts";
import { has, lookAlike } from "../../../libs/english/names/spelling.ts";
import { isCommonWord, isPlace } from "../../../libs/english/names/vocabulary.ts";
import { textOf, type Word } from "../../../libs/english/names/words.ts";
import { type Verdict, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { comparisonOf } from "../comparison.ts";
import type { Pair } from "../similarity/cosines.ts";
import type { Step } from "./step.ts";

const MAX_NAMES_COMPARED = 3;
const MAX_WORDS_COMPARED = 12;
/** One word is near all of its kind, as gold is to silver. Only a synonym is this much nearer. */
const SYNONYM_MARGIN = 0.2;

/** "British novelist George Eliot" is a name, and no description. */
const DESCRIBED_PERSON = /\p{Ll} \p{Lu}\S+(?: \S+)? \p{Lu}\S+$/u;

const STEM_CHARS = 5;
/** A sentence may describe the answer in any words. Only one this far from it is surely about something else. */
const UNRELATED = 0.15;
const SENTENCE_WORDS = 12;

const unsettled = (): Verdict =>
  verdict(VerdictKind.UNREADABLE, "reading", "may give the answer in other words", UNSURE);

function byScore(score: number, threshold: number, { brief, near, words }: Leftover): Verdict {
  const isDoubtful = near || score >= UNRELATED;
  if (score < threshold && (words > SENTENCE_WORDS ? !brief || isDoubtful : !brief && isDoubtful)) return unsettled();
  return scored(score, threshold, "embedding", brief ? LIKELY : UNSURE);
}

interface Leftover {
  pairs: Pair[];
  /** Whether the reply is an answer alone. A longer one may give it in words that were not compared. */
  brief: boolean;
  /** Whether it has a word of the answer, or the start of one. */
  near: boolean;
  words: number;
}

/** Such as "4th floor" for "Which floor?". */
const isNumbered = ({ keys }: Name): boolean => keys.every(({ number }) => number !== undefined);

const lacking = (words: Word[], others: Word[]): Word[] => words.filter((word) => !has(others, word));

/** Whether the reply is surely not this name: another person or place, or a twin by a number, a direction or a few letters. */
function isDistinct({ own, brief }: Said, name: Name): boolean {
  if (name.person || (isPlace(textOf(name.words)) && isPlace(textOf(own)))) return true;
  if (!brief) return false;
  const [extra, missing] = [lacking(own, name.keys), lacking(name.keys, own)];
  const apart = [...extra, ...missing].some(setsApart) && extra.length < own.length;
  const cutShort = extra.length === 0 && name.keys.length === 2;
  return apart || cutShort || missing.some((word) => extra.some((each) => lookAlike(word, each)));
}

function pairOf({ own }: Said, { keys, words }: Name): Pair {
  const [extra, missing] = [lacking(own, keys), lacking(keys, own)];
  if (extra.length === 1 && (missing.length === 1 || (missing.length > 1 && own.length > 1)))
    return [textOf(extra), textOf(missing), SYNONYM_MARGIN];
  return [textOf(own.slice(0, MAX_WORDS_COMPARED)), textOf(words)];
}

function leftover(said: Said, names: Name[], isLong: boolean): Verdict | Leftover {
  const [word, ...others] = said.own;
  const abridges = ({ person, keys }: Name): boolean =>
    (person || keys.some(({ number }) => number)) && keys[0]!.text === word!.text;
  if (others.length === 0 && names.some(abridges)) {
    return verdict(VerdictKind.UNREADABLE, "name", "gives too little of a name to tell", UNSURE);
  }
  const starts = new Set(said.own.map(({ text }) => text.slice(0, STEM_CHARS)));
  const isRenumbered = ({ keys }: Name): boolean =>
    keys.some((key) => key.number !== undefined && !has(said.words, key)) &&
    said.own.some(({ number }) => number !== undefined);
  const near =
    !names.every(isRenumbered) &&
    names.some(({ keys }) => keys.some(({ text }) => text.length > 3 && starts.has(text.slice(0, STEM_CHARS))));
  const open = names.filter(
    (name) => !isDistinct(said, name) && !((name.proper || isNumbered(name)) && isRenumbered(name)),
  );
  const isDescribedPerson = ({ written }: Name): boolean =>
    isLong &&
    said.asked.who &&
    (DESCRIBED_PERSON.test(written) || names.some((name) => name.proper && written.endsWith(` ${name.written}`)));
  const described = open
    .filter((name) => !isDescribedPerson(name))
    .filter(({ proper, words, written }) => written.length > 3 && (!proper || isCommonWord(textOf(words))));
  // No description is a person, a place or a number in other words.
  const named = (said.asked.who && said.own.every(({ capital }) => capital)) || isPlace(textOf(said.own));
  if (described.length > 0 && !named && said.own.some(({ number }) => number === undefined)) {
    return {
      pairs: described.slice(0, MAX_NAMES_COMPARED).map((name) => pairOf(said, name)),
      brief: said.brief,
      near,
      words: said.words.length,
    };
  }
  if (near && ((!said.brief && open.length > 0) || (isLong && !names.some(({ person }) => person)))) return unsettled();
  // A thing may have a name that nobody told the judge, as Mumbai has Bombay.
  if (open.length === names.length) return graded(false, "name", "gives none of the answer's known names", UNSURE);
  return graded(false, "name", "gives none of the answer's names", LIKELY);
}

export const similarity: Step<Verdict> = {
  name: "similarity",
  async prepare(cases, { settings, sentenceCosines }) {
    const left = cases
      .map(comparisonOf)
      .map(({ answerWords, names, said }) => leftover(answerWords, names, said.words.length > SENTENCE_WORDS));
    const cosines = await sentenceCosines.of(left.map((each) => ("pairs" in each ? each.pairs : [])));
    return left.map((each, i) => ("pairs" in each ? byScore(cosines[i]!, settings.threshold, each) : each));
  },
  decide: (_, compared) => compared,
};
