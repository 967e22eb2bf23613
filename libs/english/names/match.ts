// Whether a reply says a name, in whole or in a form that can mean nothing else.
import { sum } from "../../collections.ts";
import { meansName } from "./context.ts";
import { isTitle, type Name, setsApart } from "./name.ts";
import { saysPerson } from "./people.ts";
import type { Said } from "./said.ts";
import { has, sameWord } from "./spelling.ts";
import { otherNamesOf } from "./synonyms.ts";
import {
  COMPOUND_ENDINGS,
  CONTRASTS,
  isCommonWord,
  isGivenName,
  isLand,
  isNationality,
  isPlace,
} from "./vocabulary.ts";
import { contentOf, placesOf, runsOf, textOf, type Word } from "./words.ts";

/** From the surest to the least sure. */
const MATCHES = ["whole", "reworded", "shortened", "overlapping"] as const;
export type Match = (typeof MATCHES)[number];

/** An entity with more names than this has its usual forms among them. */
const MAX_NAMES_VARIED = 30;
/** The share of a name's key words that a reply must have, and a reply longer than a short sentence. */
const OVERLAP = 0.5;
const SENTENCE_OVERLAP = 0.3;
const SENTENCE_WORDS = 12;
/** In a longer reply than this, the word beside a key word says little. */
const ACCOUNT_WORDS = 25;

/** The name letter for letter, however it is spaced: "PV Sindhu" for "P. V. Sindhu". */
const saysWhole = (said: Said, name: Name): boolean =>
  runsOf(said.words, name.words).some(([from, to]) => meansName(said, name, from, to));

/** "UN" for the United Nations, or the reverse. */
function saysInitials(said: Said, name: Name): boolean {
  const initials = (words: Word[]): string => words.map(({ text, number }) => (number ? text : text[0])).join("");
  const content = contentOf(name.words);
  const isAcronym = ({ written }: Word): boolean => /^\p{Lu}{2,6}$/u.test(written);
  if (/^(?:\p{Lu}\.){2,}$/u.test(name.written) && said.brief) return initials(said.own) === initials(name.words);
  if (content.length > 1) {
    const forms = [initials(content), initials(name.words)];
    const bare = (said.own.length === 1 || contentOf(said.words).length === 1) && content.length > 2;
    return (said.own.length > 0 ? said.own : said.words).some(
      (word) => (isAcronym(word) || (bare && !isCommonWord(word.text))) && forms.includes(word.text),
    );
  }
  if (content.length === 0 || !isAcronym(content[0]!)) return false;
  const { text } = content[0]!;
  // Two initials fit too much: Ukrainian Kingdom is not the UK.
  if (text.length < 3 && !(said.brief && said.own.length === 2)) return false;
  const letters = contentOf(said.words).map((word) => (word.capital || said.brief ? word.text[0] : " "));
  return letters.join("").includes(text);
}

/** Every key word, in any order and form. Those of a proper name stand together. */
function saysKeys(said: Said, name: Name): boolean {
  const { keys, words } = name;
  const alone = keys.length === 1;
  const reach = name.proper ? words.length + 1 : said.words.length;
  const content = contentOf(words);
  if (!keys.every((key) => has(said.words, key, alone))) return false;
  const begins = (word: Word): boolean =>
    (!name.proper || word.capital || said.brief || word.number !== undefined) && has(keys, word, alone);
  return placesOf(said.words, begins).some((from) => {
    const near = said.words.slice(from, from + reach);
    const places = keys.map((key) => near.findIndex((word) => sameWord(word, key, alone)));
    if (places.includes(-1)) return false;
    const to = from + Math.max(...places) + 1;
    if (!meansName(said, name, from, to)) return false;
    if (alone && keys[0]!.minor) return false;
    const around = said.words.slice(Math.max(from - 2, 0), to + 1);
    const missing = content.filter((word) => !has(around, word) && !isTitle(word) && !said.asked.has(word));
    if (missing.length === 0) return true;
    // With "River" or "City" left out, the words must not be part of another name, or name the country: Mexico City, Mexico.
    const beside = [said.before(from), said.joinedAt(to)].filter(
      (word) => said.isNameWord(word) && !has(words, word) && !said.asked.has(word) && !isNationality(word.text),
    );
    const isCity = missing.some(({ text }) => text === "city");
    return !(name.proper && beside.length > 0) && !(isCity && isLand(textOf(keys)));
  });
}

/** The runs of a reply's words that could each be a name. */
function phrasesOf(said: Said): Word[][] {
  const phrases: Word[][] = [];
  for (const [at, word] of said.words.entries()) {
    if (!word.capital || !said.isNameWord(word)) continue;
    const previous = said.before(at);
    if (previous && previous === phrases.at(-1)?.at(-1)) phrases.at(-1)!.push(word);
    else phrases.push([word]);
  }
  return phrases;
}

/** Part of the name and nothing else: "Stanford" for the Stanford Cardinal. */
function saysPart(said: Said, name: Name): boolean {
  // London will do for West London, and Virginia will not for West Virginia.
  const needed = (word: Word): boolean => (CONTRASTS.has(word.text) ? isPlace(textOf(name.words)) : setsApart(word));
  if (name.keys.length < 2 || name.keys.some((word) => needed(word) && !has(said.words, word))) return false;
  const numbered = name.words.some(({ number }) => number !== undefined);
  const candidates = said.brief
    ? [said.own.filter(({ number, capital }) => numbered || capital || number === undefined)]
    : phrasesOf(said).filter((phrase) => phrase.length > 1 || !isCommonWord(phrase[0]!.text));
  return candidates.some((phrase) => {
    const keys = name.keys.filter((key) => has(phrase, key, phrase.length === 1));
    if (keys.length === 0 || keys.every(setsApart) || !phrase.every((word) => has(name.words, word))) return false;
    // Galileo is known by his first name, and no John is.
    if (name.person) return keys.length > 1 || (keys[0] === name.keys[0] && said.brief && !isGivenName(keys[0]!.text));
    if (isLand(textOf(name.words)) && isLand(textOf(phrase))) return false;

    const head = name.keys.at(-1)!;
    return (
      keys.includes(head) || keys.length > 1 || name.keys.length > 2 || (name.proper && !isCommonWord(keys[0]!.text))
    );
  });
}

/** Whether the reply has a word of its own just where the name has a missing one: breast cancer for lung cancer. */
function replaces(said: Said, { words }: Name, missing: Word[]): boolean {
  return words.some((word, i) =>
    placesOf(said.words, (each) => sameWord(each, word, false)).some((at) => {
      const before = missing.includes(words[i - 1]!) && said.own.includes(said.before(at)!);
      const after = missing.includes(words[i + 1]!) && said.own.includes(said.joinedAt(at + 1)!);
      return before || after;
    }),
  );
}

/** A rare word says twice as much as a common one. */
const weightOf = (words: Word[]): number => sum(words.map(({ text }) => (isCommonWord(text) ? 1 : 2)));

/** Enough of a name's key words. A longer reply puts more of them in its own way. */
function overlaps(said: Said, name: Name): boolean {
  const { keys, proper, person } = name;
  const isAccount = said.words.length > ACCOUNT_WORDS;
  if (person || keys.length < 2 || (proper && !isAccount)) return false;
  // "Japan" in the question is no sign of the Japanese yen.
  const missing = keys.filter((key) => !has(said.asked.has(key) ? said.words : said.unasked, key));
  const compound =
    said.brief &&
    keys.length === 2 &&
    missing.some(({ text }) => COMPOUND_ENDINGS.some((ending) => text.endsWith(ending)));
  if (compound || missing.some(setsApart)) return false;
  const share = 1 - weightOf(missing) / weightOf(keys);
  const least = said.words.length > SENTENCE_WORDS && !proper ? SENTENCE_OVERLAP : OVERLAP;
  const most = missing.length < keys.length / 2;
  return most || (share >= least && (isAccount || !replaces(said, name, missing)));
}

function matchOf(said: Said, name: Name): Match | undefined {
  if (name.fixed || (isLand(textOf(name.words)) && isLand(textOf(said.own)))) return undefined;
  const [ours, theirs] = [name.words, said.words].map((words) => otherNamesOf(textOf(words))[0]);
  if (ours && theirs && ours !== theirs) return undefined;
  const naming = name.person ? saysPerson(said, name) : undefined;
  if (naming === "namesake") return undefined;
  if (naming) return naming === "full" ? "reworded" : "shortened";
  if (saysKeys(said, name) || saysInitials(said, name)) return "reworded";
  if (saysPart(said, name)) return "shortened";
  return overlaps(said, name) ? "overlapping" : undefined;
}

/** The surest way in which a reply says one of the names. */
export function bestMatch(said: Said, names: Name[]): Match | undefined {
  if (names.some((name) => saysWhole(said, name))) return "whole";
  const found = names.slice(0, MAX_NAMES_VARIED).map((name) => matchOf(said, name));
  return MATCHES.find((match) => found.includes(match));
}
