// People's names: initials, middle names, familiar names and a bare surname.
import { namesAnother } from "./context.ts";
import { isTitle, type Name } from "./name.ts";
import type { Said } from "./said.ts";
import { has, sameWord } from "./spelling.ts";
import { isGivenName, sameGivenName } from "./vocabulary.ts";
import { contentOf, placesOf, type Word } from "./words.ts";

const MAX_GIVEN_NAMES = 6;

/** How a reply gives a person's surname. A `namesake` has it with another given name. */
export type Naming = "full" | "surname" | "namesake";

/** Whether the given names before a surname can be those of the person. None at all is a bare surname. */
function givenNamesFit(given: Word[], theirs: Word[]): boolean {
  const fits = (a: Word, b: Word): boolean => sameGivenName(a.text, b.text) || sameWord(a, b, false);
  if (given.length === 0 || theirs.length === 0) return true;
  const spelled = (words: Word[]): Word[] =>
    words.flatMap((word) =>
      /^\p{Lu}{2,3}$/u.test(word.written) ? [...word.text].map((text) => ({ ...word, text })) : word,
    );
  const [ours, known] = [spelled(given), spelled(theirs)];
  // Words before the first name may be a title that we do not know.
  const first = ours.findIndex((word) =>
    known.some((each) => fits(word, each) && (each === known[0] || (each.text.length > 1 && word.text.length > 1))),
  );
  if (first < 0 || ours.slice(0, first).some(({ text }) => text.length === 1 || isGivenName(text))) return false;
  const [middle, theirMiddle] = [ours[first + 1], known[known.findIndex((each) => fits(ours[first]!, each)) + 1]];
  // George W. Bush is not George H. W. Bush.
  return !middle || !theirMiddle || fits(middle, theirMiddle) || (middle.text.length > 1 && has(known, middle));
}

export function saysPerson(said: Said, name: Name): Naming | undefined {
  const parts = contentOf(name.words).filter((word) => !isTitle(word) || name.keys.includes(word));
  // The numeral of "Henry Ford II" may be left out, and that of "Henry II" may not.
  if (parts.length > 2 && parts.at(-1)!.number !== undefined && !isGivenName(parts.at(-2)!.text)) parts.pop();
  const surname = parts.at(-1)!;
  if (parts.some(({ number }) => number !== undefined)) return undefined;
  const found = placesOf(said.words, (word) => (word.capital || said.brief) && sameWord(word, surname, false)).flatMap(
    (at): Naming[] => {
      const word = said.words[at]!;
      let from = at;
      while (said.isNameWord(said.before(from)) || (said.before(from)?.minor && has(name.words, said.before(from)!)))
        from--;
      const given = contentOf(said.words.slice(Math.max(from, at - MAX_GIVEN_NAMES), at)).filter(
        (each) => has(parts, each) || !(isTitle(each) || said.asked.has(each)),
      );
      if (!givenNamesFit(given, parts.slice(0, -1)) || namesAnother(said, name, from, at + 1)) return ["namesake"];
      if (given.length > 0) return ["full"];
      const next = said.words[at + 1];
      const inverted =
        said.brief &&
        next?.after === "," &&
        said.isNameWord(next) &&
        (isGivenName(next.text) || next.text.length === 1);
      if (inverted) return givenNamesFit([next], parts.slice(0, -1)) ? ["full"] : ["namesake"];
      // A surname that goes on is another's first name, and one that came with another first name before is that other's.
      const goesOn = said.isNameWord(said.joinedAt(at + 1)) && !isTitle(next!);
      const earlier = said.words.slice(0, at).some(({ text }) => text === word.text);
      return goesOn || earlier || said.asked.has(surname) || !sameWord(word, surname, true) ? [] : ["surname"];
    },
  );
  return (["full", "surname", "namesake"] as const).find((naming) => found.includes(naming));
}
