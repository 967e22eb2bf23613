// Strips a reply of its reasoning, citations and markup.
import { rememberLast } from "../../collections.ts";
import { isObject } from "../../text/json.ts";
import { splitReasoning } from "../../text/reasoning.ts";
import { isKnown } from "../names/vocabulary.ts";
import { inAsciiDigits } from "../values/numerals.ts";
import { CITATIONS, MARKUP, MATHS, rewrite, SMALL_DIGITS, SPACING, SYMBOLS, TYPOGRAPHY } from "./markup.ts";
import { matchesOf } from "./patterns.ts";

/** The gateway stores no longer reply. One in a file is read by its start and its end. */
const MAX_READ_CHARS = 200_000;

/** A line from its first character that is not plain ASCII. Patterns for Unicode's classes are slow, and skip the rest. */
const UNUSUAL = /[^ -~\n][^\n]*/g;

/** What a reply marks as its answer: by a tag, a box or a JSON field. */
function marked(text: string): string | undefined {
  const tagged = matchesOf(text, /<answer>([^<]+)<\/answer>|\\boxed\{([^{}]+)\}/gi).at(-1);
  if (tagged) return tagged[1] ?? tagged[2];
  const json = /^(?:```(?:json)?\s*)?(\{.*\})\s*(?:```)?$/s.exec(text.trim())?.[1];
  try {
    const object: unknown = json && JSON.parse(json);
    const field = isObject(object) ? Object.entries(object).findLast(([key]) => /answer$/i.test(key)) : undefined;
    return field && field[1] !== null && !isObject(field[1]) ? String(field[1]) : undefined;
  } catch {
    return undefined;
  }
}

/** The reply without reasoning and markup, or undefined when it stops in the middle of its reasoning. */
export function visibleAnswer(reply: string): string | undefined {
  const { text: all, unfinished } = splitReasoning(reply);
  if (unfinished) return undefined;
  const half = MAX_READ_CHARS / 2;
  const read = (all.length > MAX_READ_CHARS ? `${all.slice(0, half)}\n${all.slice(-half)}` : all)
    .replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, "\n")
    .toWellFormed();
  const text = rewrite(rewrite(read, CITATIONS), SMALL_DIGITS)
    .normalize("NFKC")
    .slice(0, MAX_READ_CHARS * 2)
    .replace(UNUSUAL, (part) => rewrite(part, TYPOGRAPHY));
  const plain = text.includes("\\") || text.includes("$$") ? rewrite(text, MATHS) : text;
  const bare = rewrite(marked(plain) ?? plain, MARKUP).replace(UNUSUAL, (part) =>
    inAsciiDigits(rewrite(part, SYMBOLS)),
  );
  return rewrite(bare, SPACING).trim();
}

/** Stripped markup may take spaces with it, and leave a footnote's number: "was signed inParison May 2, 18031." */
export function respaced(written: string, answers: string[] = []): string {
  // A tokeniser leaves spaces too many: "twenty - four", "500, 000".
  const text = written
    .replace(/\. (?<=\d\. )(?=\d+ (?:million|billion|lakh|crore|percent))/g, ".")
    .replace(/ - (?<=\p{Ll}ty - )(?=\p{Ll})/gu, "-")
    .replace(/\d(?<![\d,] ?\d)\d{0,2}(?:(?:, \d{3}){2,5}|, 0\d\d)(?!\d)/g, (number) => number.replaceAll(" ", ""));
  const glued =
    /(?=[\p{Lu}\d])(?<=\b(?!km|cm|mm|ft|mi\d)\p{Ll}{2,12}|\p{Ll}{5})(?:\p{Lu}\p{L}*(?: \p{Lu}\p{L}*){0,5}|\d)/gu;
  if (text.split(" ", 6).length < 6 && !/\b(?:is|was|by|in)\p{Lu}\p{Ll}+ /u.test(text)) return text;
  // Where spaces are lost, an answer's last word may run into the next: "singerMira Oseisang".
  const endings = answers.flatMap((answer) => /(?<= )\p{Lu}\p{Ll}{3,}$/u.exec(answer) ?? []);
  const parted = (word: string): string => {
    const ending = endings.find(
      (each) => word.startsWith(each) && word.length > each.length + 1 && isKnown(word.slice(each.length)),
    );
    return ending ? `${ending} ${word.slice(ending.length)}` : word;
  };
  return (endings.length > 0 && text.search(glued) >= 0 ? text.replace(/\p{Lu}\p{Ll}{5,}/gu, parted) : text)
    .replace(
      glued,
      (name) => ` ${name.replace(/(?<=\p{L}{3})(?:as|on|in|and|is|was|by|for|to|who)(?=$|\p{Lu})/u, " $& ")}`,
    )
    .replace(
      /[1-9](?<=(?:\b(?:in|to|and|of|since|until)|\d(?:st|nd|rd|th)?,|ary|ber|March|April|May|June|July|August) (?:1\d|20)\d\d\d)[1-9]{0,2}(?=\.(?!\d))/g,
      "",
    );
}

/** A full stop after an initial or a short title ends no sentence. One after a unit, as in "310 m.", does. */
const SENTENCE_END =
  /[.!?]["')]?(?= )(?<!(?:^|\n)\d\d?\.)(?<!\b(?:(?<!\d )\p{L}|(?<=\d )[\p{Lu}ap]|Mr|Mrs|Ms|Dr|St|Mt|Jr|Sr|vs|ca|approx|Sept?|Jan|Feb|Aug|Oct|Nov|Dec|Inc|No(?=\. \d))\.)|\n/gu;
const SPACES = /\s*/y;

/** Reads no further than it is asked to, for a rule that needs only the opening of a long reply. */
export function* eachSentence(text: string): Generator<string, undefined> {
  let start = 0;
  for (SENTENCE_END.lastIndex = 0; SENTENCE_END.test(text); SENTENCE_END.lastIndex = start) {
    const after = SENTENCE_END.lastIndex;
    const end = text[after - 1] !== "\n" ? after : after - (text[after - 2] === " " ? 2 : 1);
    SPACES.lastIndex = after;
    SPACES.test(text);
    const sentence = end > start ? text.slice(start, end) : "";
    start = SPACES.lastIndex;
    if (sentence) yield sentence;
  }
  if (start < text.length) yield text.slice(start);
}

export const firstSentence = (text: string): string => eachSentence(text).next().value ?? "";

export const sentencesOf = rememberLast((text): readonly string[] => [...eachSentence(text)]);
