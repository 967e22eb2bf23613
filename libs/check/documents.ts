// Figures that retell a sentence of a document. Such a fact has no named subject, so the sentence's words bind it.
import { NEGATION } from "../english/claims/stated.ts";
import { wordsOf } from "../english/names/words.ts";
import { isMoney } from "../english/values/units.ts";
import { agreementOf } from "./figures/agreement.ts";
import { isDifference } from "./figures/arithmetic.ts";
import { type Figure, statedText } from "./figures/figure.ts";
import { conceptsIn, FILLER, type Finding, type Knowledge, type Passage, PRICE, type Setting } from "./knowledge.ts";
import { standingAt } from "./standing.ts";
import type { BoundClause } from "./subjects.ts";

/** The share of a passage's words that a clause and its question must have, to support it and to contradict it. */
const LOOSE_FIT = 0.3;
const CLOSE_FIT = 0.6;
const SMALL_WORDS = new Set(
  conceptsIn("take need within any anything something product period window policy day qualify eligible long always"),
);
/** "Within 60 days" contradicts a rule of "within 30 days", though it would not a delivery of 30. */
const STATES_LIMIT = /\b(within|up to|over|under|above|below|at least|than) …/;

/** A text's concepts, with "UK" as "United Kingdom" too. */
const saidIn = (text: string): string[] => [
  ...conceptsIn(text),
  ...wordsOf(text).flatMap(({ sense }) => conceptsIn(sense ?? "")),
];

/** `names` are the documents' names that the conversation has. */
export function passagesIn(
  clause: BoundClause,
  index: number,
  figures: Figure[],
  knowledge: Knowledge,
  { asked, customers }: Setting,
  names: string[],
): Finding[] {
  const rest = [figures[0]!.before, ...figures.map(({ following }) => following)].join(" ");
  const said = new Set(conceptsIn(`${clause.heading} ${rest}`));
  const isPriced = figures.some(({ amount }) => isMoney(amount.unit));
  const heard = new Set([...saidIn(`${clause.heading} ${clause.whole.slice(0, clause.start)} ${rest}`), ...asked]);
  const fitOf = ({ fact, concepts, context }: Passage): number => {
    const wanted = [...concepts].filter((concept) => !SMALL_WORDS.has(concept));
    const found = wanted.filter((concept) => heard.has(concept) || (isPriced && concept === PRICE));
    const limit = STATES_LIMIT.exec(fact.attribute.label)?.[1];
    const isSameLimit = figures.some(({ before }) => before.endsWith(` ${limit} `));
    const headed = [...context].filter((concept) => said.has(concept));
    return found.length / Math.max(wanted.length, 2) + Number(isSameLimit) / 10 + headed.length / 100;
  };
  const passages = knowledge
    .passagesWith(heard)
    .map((passage) => ({ passage, fit: fitOf(passage) }))
    .filter(({ fit }) => fit >= LOOSE_FIT)
    .sort((a, b) => b.fit - a.fit);
  /** A word that the passage lacks, such as "express", or another plan's name, may make it another rule. */
  const isOnlyAbout = ({ fact, concepts, context, names: own }: Passage): boolean =>
    (own.every((name) => names.includes(name)) || names.every((name) => own.includes(name))) &&
    [...said].every(
      (word) =>
        concepts.has(word) ||
        context.has(word) ||
        FILLER.has(word) ||
        SMALL_WORDS.has(word) ||
        (isPriced && word === PRICE) ||
        knowledge.isEverywhere(word) ||
        fact.value.counts.includes(word),
    );
  return figures.flatMap((figure): Finding[] => {
    const { amount } = figure;
    const alike = passages.filter(({ passage }) => passage.fact.value.amount!.unit?.kind === amount.unit?.kind);
    const [best, second] = alike;
    if (!best) return [];
    const agreement = ({ fact: { value, attribute } }: Passage): string =>
      agreementOf(
        STATES_LIMIT.test(attribute.label) ? { ...amount, before: "", rounded: false } : amount,
        value,
        attribute,
      );
    const found = { clause: index, stated: statedText(figure) };
    const same = alike.find(({ passage, fit }) => fit >= best.fit - LOOSE_FIT && agreement(passage) === "same");
    if (same) return [{ ...found, outcome: "supported", fact: same.passage.fact }];
    if (best.fit < CLOSE_FIT) return [];
    const { fact } = best.passage;
    const before = amount.before ?? "";
    const isWrong =
      best.fit > (second?.fit ?? 0) &&
      isOnlyAbout(best.passage) &&
      agreement(best.passage) === "different" &&
      figures.filter((each) => each.amount.unit?.kind === amount.unit?.kind).length === 1 &&
      NEGATION.test(clause.text.replace(/^No\b/, "")) === NEGATION.test(fact.attribute.label) &&
      (!customers.some(({ value }) => value === amount.value) || /^yes\b/i.test(clause.whole)) &&
      !/\byour \w+ (?:is|comes|of)\b/i.test(before) &&
      (!isDifference(figure) || /… off\b/.test(fact.attribute.label) || STATES_LIMIT.test(fact.attribute.label)) &&
      !clause.isQuestion &&
      standingAt(clause, before) === "plain";
    const gives: Finding["gives"] = (value) => agreementOf(amount, value, fact.attribute) === "same";
    return [{ ...found, outcome: isWrong ? "contradicted" : "unchecked", fact, gives }];
  });
}
