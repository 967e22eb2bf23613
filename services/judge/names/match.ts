// Whether a reply says a name, in whole or in a form that can mean nothing else.
import { meansName } from "./context.ts";
import { isTitle, type Name, setsApart } from "./name.ts";
import { saysPerson } from "./people.ts";
import type { Said } from "./said.ts";
import { has, sameWord } from "./spelling.ts";
import { isCommonWord, isGivenName, isLand } from "./vocabulary.ts";
import { contentOf, runsOf, textOf, type Word } from "./words.ts";

/** From the surest to the least sure. */
export const MATCHES = ["whole", "reworded", "shortened", "overlapping"] as const;
export type Match = (typeof MATCHES)[number];

/** The share of a description's key words that a reply must have. */
const OVERLAP = 0.5;

/** The name letter for letter, however it is spaced: "PV Sindhu" for "P. V. Sindhu". */
const saysWhole = (said: Said, name: Name): boolean =>
  runsOf(said.words, name.words).some(([from, to]) => meansName(said, name, from, to));

/** "UN" for the United Nations, or the reverse. */
function saysInitials(said: Said, name: Name): boolean {
  const initials = (words: Word[]): string => words.map(({ text, number }) => (number ? text : text[0])).join("");
  const content = contentOf(name.words);
  const isAcronym = ({ written }: Word): boolean => /^\p{Lu}{2,6}$/u.test(written);
  if (content.length > 1) {
    const forms = [initials(content), initials(name.words)];
    const bare = said.own.length === 1 && content.length > 2;
    return said.own.some(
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
  return said.words.some((first, from) => {
    if (!has(keys, first, alone) || (name.proper && !first.capital && !said.brief && first.number === undefined))
      return false;
    const near = said.words.slice(from, from + reach);
    const places = keys.map((key) => near.findIndex((word) => sameWord(word, key, alone)));
    if (places.includes(-1)) return false;
    const to = from + Math.max(...places) + 1;
    if (!meansName(said, name, from, to)) return false;
    if (alone && keys[0]!.minor) return false;
    const around = said.words.slice(Math.max(from - 2, 0), to + 1);
    const missing = content.filter((word) => !has(around, word) && !isTitle(word) && !said.asked.has(word));
    if (missing.length === 0) return true;
    // Without its kind it must be neither another thing of that name, nor the land that it is named for.
    const beside = [said.before(from), said.joinedAt(to)].filter(
      (word) => said.isNameWord(word) && !has(words, word) && !said.asked.has(word),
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
  if (name.keys.length < 2 || name.keys.some((word) => setsApart(word) && !has(said.words, word))) return false;
  const candidates = said.brief
    ? [said.own]
    : phrasesOf(said).filter((phrase) => phrase.length > 1 || !isCommonWord(phrase[0]!.text));
  return candidates.some((phrase) => {
    const keys = name.keys.filter((key) => has(phrase, key, phrase.length === 1));
    if (keys.length === 0 || keys.every(setsApart) || !phrase.every((word) => has(name.words, word))) return false;
    // Galileo is known by his first name, and no John is.
    if (name.person) return keys.length > 1 || (keys[0] === name.keys[0] && said.brief && !isGivenName(keys[0]!.text));
    if (isLand(textOf(name.words)) && isLand(textOf(phrase))) return false;
    // "Carbon" is not carbon dioxide.
    const head = name.keys.at(-1)!;
    return (
      keys.includes(head) || keys.length > 1 || name.keys.length > 2 || (name.proper && !isCommonWord(keys[0]!.text))
    );
  });
}

function overlaps(said: Said, { keys, proper }: Name): boolean {
  if (proper || keys.length < 2) return false;
  const missing = keys.filter((key) => !has(said.words, key));
  const share = 1 - missing.length / keys.length;
  // In a brief reply, half of "lung cancer" is another cancer.
  return !missing.some(setsApart) && (said.brief ? share > OVERLAP : share >= OVERLAP);
}

function matchOf(said: Said, name: Name): Match | undefined {
  if (isLand(textOf(name.words)) && isLand(textOf(said.own))) return undefined;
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
  const found = names.map((name) => matchOf(said, name));
  return MATCHES.find((match) => found.includes(match));
}
