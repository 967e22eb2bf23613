// Turns a sentence into a question about one of its values. The words stay in their order, so the question stays true
// to the sentence and keeps its conditions.
import { periodOf } from "../../../../libs/english/values/terms.ts";
import { unitFor, valueKey, valuesIn, type WrittenValue } from "../../../../libs/english/values/written.ts";
import { indefinite, PREPOSITIONS } from "../../../../libs/english/wording/words.ts";
import { capitalise } from "../../../../libs/text/prose.ts";

/** Nouns that a value can stand before, as in "a 30-day free trial". */
const DESCRIBED =
  /^ ((?:(?!(?:of|or|and|to|in|on|for|per|at|by|with|the|an?|is|are|as|if|off|from|after|before)\b)[\p{L}-]+ ){0,3}?(?:fee|charge|credit|deposit|warranty|guarantee|trial|period|notice|limit|discount|window|grant|surcharge|allowance|history|retention|uptime|refund|term|contract|commitment|minimum|voucher|bonus|penalty|cap|rate|interest|battery|cable|tank|SLA)s?)\b(?! (?:fee|period|limit|charge|grant|credit))/iu;
const DETERMINER = /\b(?:an?|the|your|this|its|their|each|every|\w+'s) (?:\p{Ll}+ )?$/iu;
const SUBORDINATE =
  /\b(?:if|when|whenever|unless|once|where|provided|as long as|because|until|that|who|which)\b[^,;:]*$/i;
/** What follows these adds to a sentence, and does not limit it. */
const AFTERTHOUGHT = /;|, (?:and|so|which|plus) | and (?=includes|will|you|it)\b| [—–] /;
const LIMITING = /\b(?:if|unless|except|when|only|provided|but|otherwise)\b/i;

const SPELLED: Record<string, string> = {
  V: "volts",
  W: "watts",
  L: "litres",
  g: "grams",
  m: "metres",
  dB: "decibels",
};
const PHRASES = {
  money: ["how much", "a certain amount", "What is that amount?"],
  share: ["what percentage", "a certain percentage", "What is that percentage?"],
  date: ["what date", "a certain date", "What is that date?"],
  time: ["what time", "a certain time", "What is that time?"],
};

/** The words that ask for a value, those that stand for it, and the question that can follow those. */
function phrasesFor(value: WrittenValue): [string, string, string] {
  const { kind, text } = value;
  if (kind === "date" && /^(\p{L}+ )?\d{4}$/u.test(text)) {
    const part = text.includes(" ") ? "month and year" : "year";
    return [`what ${part}`, `a certain ${part}`, `What ${part} is that?`];
  }
  if (kind in PHRASES) return PHRASES[kind as "money"] as [string, string, string];
  const unit = SPELLED[value.unit] ?? unitFor(value, 2).replace(/^°/, "degrees ");
  return [`how many ${unit}`, `a certain number of ${unit}`, `How many ${unit} is that?`];
}

const isAttributive = (before: string, { text, unit }: WrittenValue, after: string): boolean =>
  text.includes(`-${unit}`) && unit !== ""
    ? true
    : DETERMINER.test(before) &&
      !/\b(?:every|first|last|next|of|is|to|for|by|at|in) $/.test(before) &&
      /^ (?!(?:of|or|and|to|in|on|for|per|at|by|with|is|after|before|from|if)\b)\p{L}/u.test(after);

/** "/ user / mo" as "per user per month". */
export const withPer = (text: string): string =>
  text.replace(/(?<=^|^ ?\/[\p{L} /]*) ?\/ ?(\p{L}+)/gu, (_, word: string) => ` per ${periodOf(word) ?? word}`);

/** `text` without a value that would give the answer away. */
export function hiding(text: string, answer: WrittenValue): string {
  return valuesIn(text)
    .filter((value) => valueKey(value) === valueKey(answer))
    .reduceRight((rest, value) => {
      const [before, after] = [rest.slice(0, value.start), rest.slice(value.end)];
      const isDropped = isAttributive(before, value, after) || /\bthe $/.test(before);
      return (
        before + (isDropped ? after.replace(/^ (?=in |of )/, " amount ").trimStart() : phrasesFor(value)[1] + after)
      );
    }, text);
}

/** Undefined if no question would be grammatical. */
export function questionAbout(sentence: string, value: WrittenValue): string | undefined {
  let before = sentence.slice(0, value.start);
  let after = sentence.slice(value.end).replace(/[.!:;,]+$/, "");
  const cut = after.search(AFTERTHOUGHT);
  if (
    cut >= 0 &&
    !LIMITING.test(after.slice(cut)) &&
    !SUBORDINATE.test(before) &&
    before.split(" ").length > 2 &&
    !/\([^)]*$/.test(before)
  )
    after = after.slice(0, cut);
  const noun = DESCRIBED.exec(after);
  // "30 days notice" can be asked as it stands.
  if (noun && !/^(?:count|date|time)$/.test(value.kind) && (!value.unit.endsWith("s") || /\ban? $/i.test(before))) {
    // "a $25 late fee" is "a late fee of $25".
    before = `${/\ban? $/i.test(before) ? before.replace(/\w+ $/, indefinite(noun[1]!)) : before + noun[1]} of `;
    after = after.slice(noun[0].length);
  } else if (isAttributive(before, value, after) || /\bthe $/i.test(before)) return undefined;
  if (/\bbetween $/i.test(before) && value.numbers.length === 2) before = before.slice(0, -"between ".length);
  const [asking, standIn, followUp] = phrasesFor(value);
  const isRepeated = hiding(before + after, value) !== before + after;
  const [head, tail] = [hiding(before, value), withPer(hiding(after, value))];
  // A question word reads well only near the end of the main clause.
  const isNearEnd =
    !/[,;(]|\b(?:and|or|but)\b/.test(tail) &&
    tail.split(" ").length <= (PREPOSITIONS.has(tail.split(" ")[1]!) ? 12 : 6);
  if (!tail || /\b(?:first|last|next) $/.test(head) || (isNearEnd && !SUBORDINATE.test(head) && !/\([^)]*$/.test(head)))
    return capitalise(`${head}${asking === "how much" && /^ (?:of|in) /.test(tail) ? "what amount" : asking}${tail}?`);
  if (isRepeated && (head + tail).includes(standIn)) return undefined;
  return capitalise(`${head}${standIn}${tail}. ${followUp}`);
}
