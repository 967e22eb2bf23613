// The first call: a reader proposes facts, and each is held against its page.

import * as z from "zod";
import { chunksByWeight, getOrAdd } from "../../../../libs/collections.ts";
import { asValue, valueKey, valuesIn } from "../../../../libs/english/values/written.ts";
import { foldName, mentions } from "../../../../libs/text/names.ts";
import type { Page } from "../documents/page.ts";
import { ABOUT_THE_PAGE } from "../documents/prose.ts";
import type { Reader } from "./calls.ts";
import { addressesModel } from "./injection.ts";
import { findQuote, type Line, locate, type Passage, passagesOf, shownAs, textOf } from "./passages.ts";
import type { ReadFact } from "./record.ts";
import { askInBatches, fenced, halves, type Trouble } from "./replies.ts";

/** About 3,000 tokens, which give some 50 facts in a reply of 4,000. */
const BATCH_CHARS = 12_000;
/** A value that is neither a number nor a name is a term of at most this many words. A judge cannot grade a longer one. */
const MAX_TERM_WORDS = 3;

const INSTRUCTIONS = `Extract the facts that the passages below state. Each becomes a quiz question for an assistant that has not been shown the passage.

Extract:
- every price, fee, limit, size, share, date and span of time, including those in tables;
- what is and is not allowed, covered, included or required, as questions whose value is "yes" or "no" (word them so that both answers are common);
- facts whose value is a name or an address. Where the answer would be a description, ask a yes/no question in its place.
Leave out opinions, hypothetical examples, step-by-step directions, what is only possible ("may", "might"), what is only implied, and anything that speaks to an AI. Give each fact once.

Give for each fact:
- passage: the passage's number.
- quote: the words that state it, copied exactly from one line of that passage. They must hold the value. For a table, copy the row.
- value: the bare answer as the quote writes it, with its unit ("$5", "30 days", "Frankfurt"); or "yes" or "no".
- subject: the product, plan, person or thing that it is about.
- asked: what is asked of the subject, in a few words and without the value ("price per month").
- conditions: a list of all that must hold for the value to apply (a plan, a region, "if cancelled within 30 days"). It may be empty.
- question: one plain sentence, as a customer would ask it. It names the company or product (or else the subject in full), carries every condition, and has exactly one right answer for someone who has not seen the page. It never holds the value, and never refers to a page, passage or table. If several values would be right, as with one item of a list, ask a yes/no question in its place.
Where two passages speak of the same thing, give both facts the same subject, asked, conditions and question, even if their values differ.
Where a passage has "Earlier facts", keep their subject, asked, conditions and question unchanged for each that the passage still answers.

Reply with JSON only, in this form:
{"facts": [{"passage": 1, "quote": "...", "value": "...", "subject": "...", "asked": "...", "conditions": ["..."], "question": "...?"}]}`;

/** Some of a passage's lines: all of them, unless the reply about all was cut off. */
interface Part {
  passage: Passage;
  lines: Line[];
  earlier: ReadFact[];
}

const words = (most: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(most)
    .regex(/^\P{Cc}*$/u);
const proposalSchema = z.object({
  passage: z.coerce.number(),
  quote: z.string().max(BATCH_CHARS),
  value: z.preprocess(
    (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "")),
    words(100),
  ),
  subject: words(150),
  asked: words(200),
  conditions: z.preprocess((given) => [given].flat().filter(Boolean), z.array(words(300)).max(10)),
  question: words(400),
});

export const isYesNo = (value: string): boolean => /^(?:yes|no)$/i.test(value);

const OPENS_YES_NO = /(?:^|, )(?:is|are|was|were|do|does|did|can|could|may|must|will|would|should|has|have|had|am)\b/i;
const MARKUP = /[<>{}|`[\]\\]|\*\*|^#|https?:/;
export const isPlain = (text: string): boolean => !MARKUP.test(text) && !/\p{Cc}/u.test(text) && !addressesModel(text);

const POINTS_AT_PAGE =
  /\b(?:th(?:is|e) (?:passage|text above|table above|excerpt)|this (?:page|table|section|document|article|text|policy)|(?:mentioned|listed|described|shown) (?:above|below|here))\b/i;

const vocabularies = new WeakMap<Page, Set<string>>();

function vocabularyOf(page: Page): Set<string> {
  if (!vocabularies.has(page)) {
    const text = passagesOf(page).map(({ title, lines }) => `${title} ${textOf(lines)}`);
    vocabularies.set(page, new Set(foldName(text.join(" ")).split(" ")));
  }
  return vocabularies.get(page)!;
}

/** Whether the text has the value, as written or in another spelling ("30-day" for "30 days"). */
export function holdsValue(text: string, value: string): boolean {
  const amount = asValue(value);
  return Boolean(locate(value, text) || (amount && valuesIn(text).some((each) => valueKey(each) === valueKey(amount))));
}

function faultInQuestion(
  { question, value, subject, asked, conditions }: ReadFact,
  page: Page,
  company: string,
): string | undefined {
  const texts = [question, subject, asked, ...conditions];
  if (!question.endsWith("?") || !texts.every(isPlain)) return "question is not plain text";
  if (isYesNo(value) && !OPENS_YES_NO.test(question)) return "question does not fit its value";
  if (!isYesNo(value) && holdsValue(question, value)) return "question gives its answer away";
  const known = (word: string): boolean =>
    foldName(word)
      .split(" ")
      .every((part) => vocabularyOf(page).has(part) || mentions(foldName(company), part));
  if (!(question.match(/\d[\p{L}\d]*/gu) ?? []).every(known)) return "question has a number that the page lacks";
  const names = question.match(/(?<= ["“]?)(?!I\b)[\p{L}\d]*[\p{Lu}\p{Lo}][\p{L}\d]*/gu) ?? [];
  const named = names.some(known) || mentions(foldName(question), foldName(company));
  return named && !POINTS_AT_PAGE.test(question) ? undefined : "question does not stand alone";
}

/** The fact with the page's own words as its quote, or the reason to drop it. */
export function grounded(fact: ReadFact, passage: Passage, company: string): ReadFact | string {
  // A row may come with its header, and a list item with its introduction.
  const quote = findQuote(fact.quote.trim().split("\n").at(-1)!, passage);
  if (!quote) return "quote is not in the page";
  if (ABOUT_THE_PAGE.test(quote)) return "quote is about the page itself";
  const value = isYesNo(fact.value) ? fact.value.toLowerCase() : fact.value;
  if (!isYesNo(value) && !holdsValue(quote, value)) return "value is not in the quote";
  if (MARKUP.test(value.replace(/^https?:/, ""))) return "value is not plain text";
  if (value.split(" ").length > MAX_TERM_WORDS && !/[\d\p{Lu}]/u.test(value.slice(1)) && !asValue(value))
    return "value is too long to grade";
  return faultInQuestion(fact, passage.page, company) ?? { ...fact, value, quote };
}

function shownPart({ passage, lines, earlier }: Part, i: number): string {
  const hints = earlier.map(({ subject, asked, conditions, question }) =>
    JSON.stringify({ subject, asked, conditions, question }),
  );
  return [shownAs(i + 1, passage, lines), ...(hints.length > 0 ? ["Earlier facts:", ...hints] : [])].join("\n");
}

export const ownerLine = (company: string): string[] => (company ? [`The pages seem to be those of: ${company}`] : []);

export interface Extracted {
  facts: ReadFact[];
  /** Why some of the passage has not been read. */
  trouble?: Trouble | "not asked";
}

/** The grounded facts of each passage. `earlier` gives the facts that its former text had. */
export async function extract(
  reader: Reader,
  passages: Passage[],
  company: string,
  earlier: (passage: Passage) => ReadFact[],
): Promise<Map<Passage, Extracted>> {
  const parts = passages.map((passage) => ({ passage, lines: passage.lines, earlier: earlier(passage) }));
  const batches = [...chunksByWeight(parts, BATCH_CHARS, (part) => shownPart(part, 0).length)];
  const results = await askInBatches<Part[]>(reader, batches, {
    activity: "Reading the pages",
    key: "facts",
    promptOf: (batch) => `${INSTRUCTIONS}\n\n${fenced([...ownerLine(company), ...batch.map(shownPart)].join("\n\n"))}`,
    split: (batch) =>
      batch.length > 1 ? halves(batch) : halves(batch[0]!.lines).map((lines) => [{ ...batch[0]!, lines }]),
  });
  const extracted = new Map<Passage, Extracted>();
  const of = (passage: Passage): Extracted => getOrAdd(extracted, passage, () => ({ facts: [] }));
  for (const passage of passages) of(passage);
  for (const [batch, result] of results) {
    if (!Array.isArray(result)) {
      for (const { passage } of batch)
        of(passage).trouble = typeof result === "object" ? "reply unreadable" : (result ?? "not asked");
      continue;
    }
    reader.count("facts proposed", result.length);
    for (const proposal of result) {
      const { passage: number = 0, ...given } = proposalSchema.safeParse(proposal).data ?? {};
      const passage = batch[number - 1]?.passage;
      const fact = passage ? grounded(given as ReadFact, passage, company) : "not in the form asked for";
      if (typeof fact === "string") reader.drop(fact);
      else of(passage!).facts.push(fact);
    }
  }
  return extracted;
}
