// Whether words that spell a name mean it, judged by the words around them.
import { mentions } from "../../text/names.ts";
import type { Name } from "./name.ts";
import type { Said } from "./said.ts";
import { has } from "./spelling.ts";
import { CONTRASTS, FUNCTION_WORDS, isCommonWord, isLand, isPlace } from "./vocabulary.ts";
import { textOf, type Word } from "./words.ts";

/** An alias this short, such as "can" for Canada, must be written as a name. */
const SHORT_ALIAS = 3;

/** Whether the words from `from` to `to` are part of another name: South Sudan, Rocky II, or Paris, Texas. */
export function namesAnother(said: Said, name: Name, from: number, to: number): boolean {
  const foreign = (word: Word | undefined): word is Word =>
    said.isNameWord(word) && !has(name.words, word) && !said.asked.has(word);
  const [before, next] = [said.before(from), said.joinedAt(to)];
  const span = said.words.slice(from, to);
  if (foreign(before) && span[0]!.text === "republic" && before.text === "people") return true;
  if (foreign(before) && CONTRASTS.has(before.text)) {
    // "Northern Italy" is in Italy, but Northern Ireland is a place of its own.
    const part = /(?:ern|central|.east|.west)$/.test(before.text) && !isPlace(textOf([before, ...span]));
    if (!part && !/^(?:african?|asian?|europe(?:an)?)$/.test(textOf(span))) return true;
  }
  if (foreign(next) && name.proper && /^[ivx]{2,}$/.test(next.text) && !said.asked.who) return true;
  if (name.proper && foreign(next) && isLand(textOf(span)) && isLand(textOf([...span, next]))) return true;
  const generation = (words: Word[]): string | undefined =>
    words.find(({ text }) => /^(?:[js]r|[ivx]{2,}|i)$/.test(text))?.text;
  const [ours, theirs] = [generation(name.words), generation(said.words.slice(to, to + 1))];
  if (ours && theirs && ours !== theirs) return true;
  const rest = said.words.slice(to, to + 3);
  const placed = rest[0]?.after === "," && [1, 2].some((length) => isLand(textOf(rest.slice(0, length))));
  return (
    name.within.length > 0 &&
    placed &&
    said.brief &&
    !name.within.some((word) => has(said.words, word) || word.text.length <= 3)
  );
}

/** Whether the words only repeat a longer stretch of the question, as "Sydney" does in "University of Sydney". */
function echoes({ words, asked }: Said, from: number, to: number): boolean {
  if (!mentions(asked.text, textOf(words.slice(from, to)))) return false;
  const start = words.findLastIndex((word, i) => i < from && !word.minor);
  const end = words.findIndex((word, i) => i >= to && !word.minor);
  const repeats = (some: Word[]): boolean =>
    !some.some(({ text }) => /^(?:is|was|are|were)$/.test(text)) && mentions(asked.text, textOf(some));
  return (start >= 0 && repeats(words.slice(start, to))) || (end >= 0 && repeats(words.slice(from, end + 1)));
}

/** A short name that is also a word counts only if it is the whole reply, or is written as a name. */
function passesForWord(said: Said, name: Name, from: number, to: number): boolean {
  const compact = textOf(name.words).replaceAll(" ", "");
  const short = compact.length <= (name.alias ? SHORT_ALIAS : SHORT_ALIAS - 1) && !/\d/.test(compact);
  if (!short && !FUNCTION_WORDS.has(compact)) return false;
  if (said.words.length === to - from) return false;
  const word = said.words[from]!;
  const opens = /[\n.!?]/.test(word.after);
  if (word.written.length > 1 && word.written === word.written.toUpperCase()) return false;
  if (word.capital && !opens && word.text !== "i")
    return word.written.length === 1 && said.isNameWord(said.joinedAt(to));
  if (word.minor) return true;
  return said.own.length > 1 && (name.proper || isCommonWord(compact) || compact.length < SHORT_ALIAS);
}

export const meansName = (said: Said, name: Name, from: number, to: number): boolean =>
  !passesForWord(said, name, from, to) && !namesAnother(said, name, from, to) && !echoes(said, from, to);
