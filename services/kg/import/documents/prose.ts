// Makes a fact of each value that a sentence or a list item commits to.
import { sentencesOf } from "../../../../libs/english/reading/sentences.ts";
import {
  dimensionOf,
  plainValue,
  valueKey,
  valuesIn,
  type WrittenValue,
} from "../../../../libs/english/values/written.ts";
import { withoutWe } from "./company.ts";
import { type Context, headingsOf, openingOf } from "./context.ts";
import { placeOf, type Section, type TextBlock } from "./page.ts";
import { questionAbout } from "./question.ts";
import type { StatedFact } from "./stated-fact.ts";

const MAX_SENTENCE_CHARS = 500;

export const EXAMPLE =
  /\b(?:for instance|(?:for|an?|this|worked|following|some) examples?|suppose|imagine|let['’]s say)\b|^(?:say|examples?)\b|\bexamples?:?$/i;
const ILLUSTRATION = /\b(?:e\.g\.|such as|say,)[^.;)]*$/i;
export const ABOUT_THE_PAGE =
  /\b(?:last (?:updated|modified|revised|reviewed)|updated on|copyright|min(?:ute)? read)\b|©|^(?:updated|published|posted|version|effective(?=:| date| \w+ \d| \d))\b/i;
const NO_LONGER = /\b(?:used to|previously|formerly|(?:up|down) from|instead of|rather than)\b[^,;]*$|\bwas $/i;
const SUPPOSED = /\b(?:if|when|whether)\b[^,;:]*$/i;
const THRESHOLD =
  /\b(?:within|after|before|over|under|above|below|than|least|most|exceeds?|exceeding|up to|reach(?:es)?|beyond|past|for|by|first) $/i;
const LIMIT =
  /\b(?:up to|most|least|than|max(?:imum)?|min(?:imum)?|limit(?:ed)?|includes?|included|allow(?:s|ed)?|gets?|bring|offers?|only|every|first|entitled)\b[^,;]{0,12}$/i;
/** A sentence with one of these leans on the one before it. */
const REFERS_BACK =
  /^(?:It|Its|They|Their|Otherwise|However|But|Then|Also|Additionally|Similarly|After that|If (?:so|not|it|they)|Each|The (?:fee|charge|limit|cost|price|rate))\b|\b(?:[Tt]his|[Tt]hese|[Tt]hose|[Ss]uch|That(?!['’]s)|(?:[Aa]fter|[Bb]eyond|[Ii]n|[Dd]o) that|do so)\b(?! (?:as|page|policy|document|agreement|Agreement|Terms|terms))/;
const SETS_CONDITION = /^(?:If|For|On|In|With|During|When|Under)\b/;

const isSupposed = (sentence: string, { start, end }: WrittenValue): boolean =>
  SUPPOSED.test(sentence.slice(0, start)) &&
  !THRESHOLD.test(sentence.slice(0, start)) &&
  !/^ or (?:more|less|fewer|longer)/.test(sentence.slice(end));

function whyNot(sentence: string, value: WrittenValue, all: readonly WrittenValue[]): string | undefined {
  const before = sentence.slice(0, value.start);
  if (ILLUSTRATION.test(before)) return "value in an example";
  if (NO_LONGER.test(before) && value.kind !== "date") return "value that no longer holds";
  const isAlternative = (other: WrittenValue): boolean =>
    dimensionOf(other) === dimensionOf(value) &&
    /^(?:,|,? or|,? and| ?[/x×]) ?$/.test(
      sentence.slice(Math.min(other.end, value.end), Math.max(other.start, value.start)),
    );
  if (
    (all.some(isAlternative) && !/\bbetween /i.test(before)) ||
    (/\d(?:,|,? or| and| ?[x×]) $/.test(before) && !all.some(({ end }) => end > value.start - 6 && end < value.start))
  )
    return "value among alternatives";
  // In "If you use $8, you pay $8", the second is worked out from the first.
  if (
    isSupposed(sentence, value) ||
    (value.kind === "money" &&
      all.some(
        (other) =>
          other.kind === "money" && isSupposed(sentence, other) && !/\bthe $/.test(sentence.slice(0, other.start)),
      ))
  )
    return "value that is only supposed";
  // "1 kg (2.2 lb)" would answer its own question.
  const isConversion = (other: WrittenValue): boolean =>
    value.kind === "measure" &&
    dimensionOf(other) === dimensionOf(value) &&
    sentence.slice(other.end, value.start) === " (";
  return all.some(isConversion) ? "value in another unit" : undefined;
}

/** A count is a commitment if it is in figures, or is given as a limit. "There are two ways" is neither. */
const isCommitment = (sentence: string, { kind, text, start, end }: WrittenValue): boolean =>
  kind !== "count" ||
  /^\d/.test(text) ||
  LIMIT.test(sentence.slice(0, start)) ||
  /^ (?:per|each) /.test(sentence.slice(end));

export const withoutConversion = (sentence: string, { kind, end }: WrittenValue): string =>
  kind === "measure"
    ? sentence.slice(0, end) + sentence.slice(end).replace(/^ \([-\d.,]+ ?[^\s()]{1,7}\)/, "")
    : sentence;

const PLAN = /\b\p{Lu}\p{L}+ (?:[Pp]lan|[Tt]ier|fare)\b/u;
const planValues = new WeakMap<Section, Set<string>>();

/** The values that a section gives for a named plan. A sentence that repeats one is about that plan, and does not say so. */
function valuesOfPlans(section: Section): Set<string> {
  if (!planValues.has(section)) {
    const texts = section.blocks.flatMap((block) => (block.kind === "text" && PLAN.test(block.text) ? block.text : []));
    const sentences = texts.flatMap((text) => sentencesOf(text)).filter((each) => PLAN.test(each));
    planValues.set(section, new Set(sentences.flatMap((each) => valuesIn(each).map(valueKey))));
  }
  return planValues.get(section)!;
}

export function factsInText({ text, leadIn }: TextBlock, context: Context): StatedFact[] {
  const { page, section, company, skip } = context;
  const sentences = sentencesOf(text.replace(/^(?:\d+(?:\.\d+)+\.?|\(\w\)) (?=\p{Lu}\p{Ll}* )/u, ""));
  let isExample = [...leadIn, ...section.headings].some((each) => EXAMPLE.test(each));
  return sentences.flatMap((written, i) => {
    isExample ||= EXAMPLE.test(written);
    const sentence = written.replace(/^(?:[*†]+ ?|(?:A|Note|Tip|Important): )|\*+(?=[ .,]|$)/g, "");
    const values = valuesIn(sentence);
    if (values.length === 0 || sentence.endsWith("?") || ABOUT_THE_PAGE.test(sentence)) return [];
    if (sentence.length > MAX_SENTENCE_CHARS) {
      for (const _ of values) skip("value in a very long sentence");
      return [];
    }
    const [previous = "", first = ""] = i > 0 ? [sentences[i - 1], sentences[0]] : [];
    const leans =
      REFERS_BACK.test(sentence.slice(0, 60)) || (SETS_CONDITION.test(previous) && !SETS_CONDITION.test(sentence));
    // A paragraph may open with its own heading: "Late payment. The fee is $5."
    const label = /^[^:]{1,40}(?=: )|^(?:\S+ ){0,2}\S+(?=\.$)/.exec(first)?.[0] ?? "";
    const earlier = [...leadIn, leans && i === 1 ? "" : label, leans ? previous : ""].filter(
      (each) => each && !/^(?:Yes|No|Note|A)\.?$/.test(each),
    );
    return values.flatMap((value): StatedFact | [] => {
      if (!isCommitment(sentence, value)) return [];
      const lacksPlan =
        valuesOfPlans(section).has(valueKey(value)) &&
        ![sentence, ...earlier, ...section.headings].some((each) => PLAN.test(each));
      const reason = isExample
        ? "value in an example"
        : (whyNot(sentence, value, values) ?? (lacksPlan ? "value without its plan" : undefined));
      const question = reason ? undefined : questionAbout(withoutConversion(sentence, value), value);
      if (!question) {
        skip(reason ?? "value with no fluent question");
        return [];
      }
      return {
        subject: page.title,
        asked: `${sentence.slice(0, value.start)}…${sentence.slice(value.end)}`,
        conditions: [
          ...headingsOf(context),
          ...leadIn,
          ...(valuesIn(label).length > 0 || !earlier.includes(label) ? [] : [label]),
        ],
        value: plainValue(value),
        ...(leadIn.length > 0 && { list: `${page.file} ${placeOf(section)} ${leadIn}` }),
        question: openingOf(context, earlier, value) + withoutWe(question, company),
        evidence: { file: page.file, place: placeOf(section), quote: page.verbatim(written) },
      };
    });
  });
}
