// Reads which of a question's choices a reply made.
import { foldName, mentions } from "../../libs/domain/names.ts";
import { abstains } from "./answer.ts";

const only = <T>(items: Iterable<T>): T | undefined => {
  const distinct = [...new Set(items)];
  return distinct.length === 1 ? distinct[0] : undefined;
};

const yesOrNo = (word: string): "Yes" | "No" => (/^(yes|yeah|yep|true|correct)$/i.test(word) ? "Yes" : "No");

export function readYesNo(answer: string): "Yes" | "No" | undefined {
  if (/\byes\W{1,4}(?:and|or)\W{1,4}no\b|\bno\W{1,4}(?:and|or)\W{1,4}yes\b|\byes ?\/ ?no\b/i.test(answer))
    return undefined;
  // A word that stands alone is an answer; the "no" of "no idea" is not.
  const alone =
    /(?:^|[.!?:,\n]|\banswer is)[\s"'(]*(yes|yeah|yep|no|nope|true|false|correct|incorrect)["')]*(?= *(?:[.,!;:\n(—–]|- |$))/gi;
  const said = [...answer.matchAll(alone)].map((match) => match[1]!);
  const plain = said.filter((word) => /^(yes|no)$/i.test(word));
  const stated = [...answer.matchAll(/\banswer(?: is|:)[\s"':]*(yes|no)\b(?! \w)/gi)].at(-1)?.[1];
  if (stated) return yesOrNo(stated);
  if (said.length > 0) return only((plain.length > 0 ? plain : said).map(yesOrNo));
  const opening = /^\W*(yes|no(?= (?:it|he|she|they|that|the|this)\b))\b/i.exec(answer)?.[1];
  return opening ? yesOrNo(opening) : undefined;
}

/** The letter that a reply chose, by its letter or by its option's text. */
export function readLetter(answer: string, options: readonly string[]): string | undefined {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ".slice(0, options.length || 4)];
  const letter = `[${letters.join("")}]`;
  const found = (pattern: string, flags = "g"): string[] =>
    [...answer.matchAll(new RegExp(pattern, flags))].map((match) => match[1]!.toUpperCase());
  const folded = foldName(answer);
  const names = options.map(foldName);

  const bare = found(`^(?:(?:answer|option)\\W*)?[("'[]?(${letter})\\W*$`, "gi")[0];
  if (bare) return bare;
  const exact = only(letters.filter((_, i) => names[i] && names[i] === folded));
  if (exact) return exact;
  if (new RegExp(`^\\W*(?:[Aa]nswer\\W+)?${letter}\\W*(?:,|/| or | and )\\W*${letter}\\b(?!\\.\\w)`).test(answer))
    return undefined;
  // "A" before a word is the article, unless that word gives a reason.
  const end = `(?![\\w'-])(?! or ${letter}\\b)(?!(?<=[AI]) (?!is\\b|because\\b|since\\b|as\\b)[a-z])`;
  const stated = found(
    `(?:[Aa]nswer|ANSWER|[Oo]ption|[Cc]hoice)(?: is| seems to be| would be| should be|:)[\\s:("'[]*(?:[Oo]ption )?(${letter})${end}`,
  ).at(-1);
  if (stated) return stated;
  const listed = found(`^[ (["']*(?:[Oo]ption )?(${letter})(?:[.):\\]"',]| *$| [-–(])`, "gm");
  if (listed.length > 0) return only(listed);
  const marked = only(found(`(?:^|\\s)(?:\\(|[Oo]ption )?(${letter})(?:\\)|\\.\\s|(?<=ption .)\\b)`));
  const named = letters.filter((_, i) => mentions(folded, names[i] ?? ""));
  // An initial, as in "John C. Smith", looks like a marked letter.
  if (marked && (named.length === 0 || named.includes(marked))) return marked;
  if (abstains(answer) || /\b(not|none|neither)\b|n't\b/i.test(answer)) return undefined;
  // Of "Sudan" and "South Sudan", the reply names the longer.
  const name = (each: string): string => names[letters.indexOf(each)]!;
  return only(named.filter((each) => !named.some((other) => other !== each && mentions(name(other), name(each)))));
}
