// Figures that retell a sentence of a document. Such a fact has no named subject, so the sentence's words bind it.
import { NEGATION } from "../english/claims/stated.ts";
import { type Amounts, agreementOf, FILLER, type Setting, statedText } from "./figures.ts";
import { conceptsIn, type Finding, type Knowledge, type Passage } from "./knowledge.ts";
import { standingAt } from "./standing.ts";
import type { BoundClause } from "./subjects.ts";

/** The share of a passage's words that a clause and its question must have, to support it and to contradict it. */
const LOOSE_FIT = 0.3;
const CLOSE_FIT = 0.6;
const SMALL_WORDS = new Set(
  conceptsIn("take need within any anything something product period window policy day qualify eligible long always"),
);

export function passagesIn(
  clause: BoundClause,
  index: number,
  { amounts, rest }: Amounts,
  knowledge: Knowledge,
  setting: Setting,
): Finding[] {
  const said = new Set(conceptsIn(`${clause.heading} ${rest}`));
  const fitOf = ({ concepts }: Passage): number => {
    const wanted = [...concepts].filter((concept) => !SMALL_WORDS.has(concept));
    return (
      wanted.filter((concept) => said.has(concept) || setting.asked.includes(concept)).length /
      Math.max(wanted.length, 2)
    );
  };
  const passages = knowledge
    .passagesWith([...said, ...setting.asked])
    .map((passage) => ({
      passage,
      fit: fitOf(passage) + [...passage.context].filter((concept) => said.has(concept)).length / 100,
    }))
    .filter(({ fit }) => fit >= LOOSE_FIT)
    .sort((a, b) => b.fit - a.fit);
  return amounts.flatMap((amount): Finding[] => {
    const alike = passages.filter(({ passage }) => passage.fact.value.amount!.unit?.kind === amount.unit?.kind);
    const [best, second] = alike;
    if (!best) return [];
    const agreement = ({ fact }: Passage): string => agreementOf(amount, fact.value, fact.attribute);
    const found = { clause: index, stated: statedText(amount, clause) };
    const same = alike.find(({ passage, fit }) => fit >= best.fit - LOOSE_FIT && agreement(passage) === "same");
    if (same) return [{ ...found, outcome: "supported", fact: same.passage.fact }];
    const { fact, concepts, context } = best.passage;
    const before = amount.before ?? "";
    // A word that the passage lacks, such as "express", may make it another rule.
    const isWithin = [...said].every(
      (word) =>
        concepts.has(word) ||
        context.has(word) ||
        FILLER.has(word) ||
        SMALL_WORDS.has(word) ||
        knowledge.isEverywhere(word) ||
        fact.value.counts.includes(word),
    );
    const isWrong =
      best.fit >= CLOSE_FIT &&
      best.fit > (second?.fit ?? 0) &&
      isWithin &&
      agreement(best.passage) === "different" &&
      amounts.filter(({ unit }) => unit?.kind === amount.unit?.kind).length === 1 &&
      NEGATION.test(clause.text.replace(/^No\b/, "")) === NEGATION.test(fact.attribute.label) &&
      (!setting.customers.some(({ value }) => value === amount.value) || /^yes\b/i.test(clause.whole)) &&
      !/\byour \w+ (?:is|comes|of)\b/i.test(before) &&
      !clause.isQuestion &&
      standingAt(clause, before) === "plain";
    return [
      {
        ...found,
        outcome: isWrong ? "contradicted" : "unchecked",
        fact,
        gives: (value) => agreementOf(amount, value, fact.attribute) === "same",
      },
    ];
  });
}
