// Documents with a reader: which passages to read, which facts to keep, and which rule-made ones give way.
import { hash } from "node:crypto";
import { groupBy } from "../../../../libs/collections.ts";
import { foldName } from "../../../../libs/text/names.ts";
import { defaultsAmong, differ, sameStatements } from "../documents/disagreements.ts";
import type { StatedFact } from "../documents/facts.ts";
import type { Page } from "../documents/page.ts";
import type { ImportJob } from "../job.ts";
import type { Reader } from "./calls.ts";
import { type Claim, check, planChecks, sameAnswer } from "./check.ts";
import { extract, grounded, isYesNo } from "./extract.ts";
import { locate, type Passage, passagesOf } from "./passages.ts";
import type { ReadFact, ReadPassage } from "./record.ts";

const atOf = ({ page, place }: Passage): string => `${page.file}\n${place}`;
const idOf = ({ question, value }: StatedFact): string => hash("sha256", `${question}\n${value}`).slice(0, 12);
const overlap = (a: string, b: string): boolean => a.includes(b) || b.includes(a);

const stated = ({ quote, ...fact }: ReadFact, { page, place }: Passage): StatedFact => ({
  ...fact,
  evidence: { file: page.file, place, quote: page.verbatim(quote) },
});

/** The rule-made facts of each passage. One whose passage cannot be told is under undefined. */
function byPassage(facts: StatedFact[], passages: Passage[]): Map<Passage | undefined, StatedFact[]> {
  const places = groupBy(passages, atOf);
  return groupBy(facts, ({ evidence: { file, place, quote } }) => {
    const here = places.get(`${file}\n${place}`) ?? [];
    if (here.length < 2) return here[0];
    return here.find(({ page, lines }) => lines.some(({ text }) => overlap(page.verbatim(text), quote)));
  });
}

/** The earlier facts whose sentences still stand come first, so that they keep their wording and identity. */
function candidatesOf(passage: Passage, earlier: ReadFact[], proposed: ReadFact[], company: string): ReadFact[] {
  const standing = earlier.filter((fact) => (grounded(fact, passage, company) as ReadFact).quote === fact.quote);
  const fresh = proposed.filter(
    ({ quote, value }) => !standing.some((old) => old.quote === quote && old.value === value),
  );
  const repeats = groupBy([...standing, ...fresh], ({ question, value }) => foldName(`${question} ${value}`));
  return [...repeats.values()].map(([first]) => first!);
}

/** Whether two facts give the same value in the same words of the page. */
const alike = (fact: StatedFact, other: StatedFact): boolean =>
  overlap(fact.evidence.quote, other.evidence.quote) &&
  (Boolean(locate(fact.value, other.value)) || sameAnswer(fact.question, fact.value, other.value));

/** The rule-made facts for which the reader has its own. A row can have a value twice, and then the reader needs both. */
function reworded(byRule: StatedFact[], read: StatedFact[]): StatedFact[] {
  const like = (fact: StatedFact, all: StatedFact[]): number => all.filter((other) => alike(fact, other)).length;
  return byRule.filter((fact) =>
    like(fact, read) > 0
      ? like(fact, read) >= like(fact, byRule)
      : // Prose repeats its values, and the reader gives each fact once.
        !fact.column && read.some(({ value }) => value === fact.value && !isYesNo(value)),
  );
}

interface Reading {
  company: string;
  byRule: Map<Passage | undefined, StatedFact[]>;
  earlier(passage: Passage): ReadFact[];
}

async function readPassages(reader: Reader, passages: Passage[], reading: Reading): Promise<[string, ReadPassage][]> {
  const { company, byRule, earlier } = reading;
  const extracted = await extract(reader, passages, company, earlier);
  const drafts = [...extracted].map(([passage, { facts, trouble }]) => {
    const read = candidatesOf(passage, earlier(passage), facts, company);
    const ruled = trouble && read.length === 0 ? [] : (byRule.get(passage) ?? []);
    const replaced = reworded(
      ruled,
      read.map((fact) => stated(fact, passage)),
    );
    const claim = <Fact extends ReadFact | StatedFact>(fact: Fact): Claim & { fact: Fact } => ({
      ...{ passage, fact, question: fact.question, value: fact.value },
    });
    const own = read.map(claim);
    return { passage, trouble, replaced, own, ruled: ruled.filter((fact) => !replaced.includes(fact)).map(claim) };
  });
  const claims = drafts.flatMap(({ own, ruled }) => [...own, ...ruled]);
  const unasked = drafts.filter(({ trouble }) => trouble === "not asked").map(({ passage }) => passage);
  if (unasked.length > 0) {
    planChecks(reader, claims, unasked, company);
    return [];
  }

  const outcomes = await check(reader, claims, company);
  return drafts.map(({ passage, trouble, replaced, own, ruled }) => {
    const unchecked = [...own, ...ruled].some((claim) => outcomes.get(claim) === "unchecked");
    const facts = own.flatMap((claim) => {
      const outcome = outcomes.get(claim)!;
      if (outcome === "passed") return claim.fact;
      reader.drop(outcome === "unchecked" ? "check gave no usable reply" : outcome.failed);
      return [];
    });
    const failed = ruled.filter((claim) => typeof outcomes.get(claim) === "object").map(({ fact }) => fact);
    // Where the check did not come back, the rules' facts stand as they would with no reader.
    const gone = unchecked
      ? reworded(
          replaced,
          facts.map((fact) => stated(fact, passage)),
        )
      : replaced;
    reader.count(trouble ? `passages not read (${trouble})` : "passages read");
    reader.count("facts kept", facts.length);
    reader.count("rule-made facts that gave way", gone.length);
    reader.count("rule-made facts that failed the check", failed.length);
    const result = { at: atOf(passage), facts, replaced: [...gone, ...failed].map(idOf) };
    return [passage.key, trouble || unchecked ? { ...result, unfinished: true } : result];
  });
}

/** The pages' facts: the reader's, found now or in an earlier import, and the rules' that did not give way to them. */
export async function withReadFacts(
  pages: Page[],
  company: string,
  ruleFacts: StatedFact[],
  job: ImportJob,
): Promise<StatedFact[]> {
  const { reader, withoutReader, history } = job.options;
  const before = withoutReader ? undefined : history?.read;
  const author = reader ?? before;
  if (!author) return ruleFacts;
  const passages = pages.flatMap(passagesOf);
  const byRule = byPassage(ruleFacts, passages);
  const known = new Map(Object.entries(before?.passages ?? {}));
  const current = new Set(passages.map(({ key }) => key));
  const formerAt = groupBy(
    [...known].filter(([key]) => !current.has(key)),
    ([, { at }]) => at,
  );
  const former = (passage: Passage): [string, ReadPassage][] => formerAt.get(atOf(passage)) ?? [];

  if (reader) {
    const isSame = before?.target === reader.target && before.model === reader.model;
    const distinct = [...groupBy(passages, ({ key }) => key).values()].map(([first]) => first!);
    const unread = distinct.filter(({ key }) => !isSame || !known.has(key) || known.get(key)!.unfinished);
    reader.count("passages unchanged", distinct.length - unread.length);
    const earlier = (passage: Passage): ReadFact[] =>
      known.get(passage.key)?.facts ?? former(passage).flatMap(([, { facts }]) => facts);
    for (const entry of await readPassages(reader, unread, { company, byRule, earlier })) known.set(...entry);
  }

  const unread = passages.filter(({ key }) => !known.has(key));
  const unfinished = passages.filter(({ key }) => known.get(key)?.unfinished);
  const { target, model } = author;
  if (!reader) job.notes.push(`What the reader ${target} found earlier is kept. To discard it, pass --reader none.`);
  if (unread.length > 0)
    job.notes.push(
      `${unread.length} of ${passages.length} passages are new or changed since the reader ${target} read these pages, ` +
        `and have only the facts that rules find. To read them, pass --reader ${target}.`,
    );
  if (reader && unfinished.length > 0)
    job.notes.push(
      `The reader's replies about ${unfinished.length} of ${passages.length} passages could not be used, so those keep ` +
        "the facts that rules find. Try a stronger reader, or a higher max-tokens.",
    );
  // The former text of an unread passage is remembered, so that its facts keep their identity when it is read.
  const kept = passages.flatMap((passage): [string, ReadPassage][] => {
    const found = known.get(passage.key);
    return found ? [[passage.key, { ...found, at: atOf(passage) }]] : former(passage);
  });
  job.readerRecord = { target, model, passages: Object.fromEntries(kept) };

  // Rewording must not hide what the rules see across passages: pages that disagree, and a default that a table varies.
  const contested = new Set([
    ...sameStatements(ruleFacts, company).filter(differ).flat(),
    ...defaultsAmong(ruleFacts, company),
  ]);
  const read = passages.flatMap((passage) => {
    const doubted = byRule.get(passage)?.filter((fact) => contested.has(fact)) ?? [];
    const facts = known.get(passage.key)?.facts.map((fact) => stated(fact, passage)) ?? [];
    return facts.filter((fact) => !doubted.some((other) => alike(other, fact)));
  });
  const standing = [...byRule].flatMap(([passage, facts]) =>
    facts.filter((fact) => contested.has(fact) || !known.get(passage?.key ?? "")?.replaced.includes(idOf(fact))),
  );
  return [...read, ...standing];
}
