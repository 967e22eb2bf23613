// Reads which option a reply states, when it gives no letter.
import type { Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { bestMatch } from "../names/match.ts";
import { namesOf, QuestionWords } from "../names/name.ts";
import { Said } from "../names/said.ts";
import { wordsOf } from "../names/words.ts";
import { stanceOf } from "../reading/stance.ts";
import { amountsIn } from "../values/amounts.ts";
import { type Comparison, type Tolerances, textComparison } from "../values/compare.ts";
import { answering, claimsIn, isBound, isOnTopic } from "./claims.ts";
import { EXCLUSION, NEGATION, namesRival, type Stated } from "./stated.ts";
import { topicOfQuestion } from "./topic.ts";
import { statedValue } from "./values.ts";

const LISTED = /^\(?[A-H][.)] /;

/** The index of the option that a reply states for the question's topic, or -1 if it states another value. */
export function statedOption(question: Question, text: string, tolerances: Tolerances): Stated<number> | undefined {
  const { options } = question;
  const topic = topicOfQuestion(
    question.text,
    question.names.filter((name) => !options.includes(name)),
    options,
    question.siblings,
  );
  const claims = claimsIn(stanceOf(text).claim, topic);
  const comparisons = options.map((option) => textComparison(option, question, tolerances));
  if (comparisons.length > 0 && comparisons.every((each): each is Comparison => each !== undefined)) {
    const stated = statedValue(claims, comparisons);
    if (!stated || !/^(?:same|different)$/.test(stated.agreement)) return undefined;
    const { claim } = stated;
    if (stated.agreement === "different") return isBound(claim) ? { choice: -1, claim, byValue: true } : undefined;
    // A reply that lists the options has not chosen the first.
    if (LISTED.test(claim.text) && claims.filter(({ text }) => LISTED.test(text)).length > 1 && !claim.concludes)
      return undefined;
    const fitting = [false, true].map((loosely) =>
      options.filter((_, i) => comparisons[i]!(claim.text, loosely) === "same"),
    );
    const near = fitting.find(({ length }) => length > 0)!;
    // Options may lie within each other's tolerance. Then the exact one is meant.
    const given = amountsIn(claim.text).amounts.map(({ value }) => value);
    const chosen =
      near.length > 1
        ? near.filter((option) => given.includes(amountsIn(option).amounts[0]?.value ?? Number.NaN))
        : near;
    return chosen.length === 1 ? { choice: options.indexOf(chosen[0]!), claim, byValue: true } : undefined;
  }
  const asked = new QuestionWords(question.text);
  const names = options.map((option) => namesOf([option], asked));
  const naming = claims.flatMap((claim) => {
    const said = new Said(claim.words, asked);
    const matches = names.map((each) => bestMatch(said, each));
    const best = ["whole", "reworded"].find((match) => matches.includes(match as "whole"));
    return best ? [{ ...claim, named: matches.flatMap((match, i) => (match === best ? i : [])) }] : [];
  });
  const plain = naming.filter(({ standing }) => standing === "plain");
  const answers = answering(plain.length > 0 && naming.every(({ sentence }) => sentence === 0) ? plain : naming);
  // "Which does it not have?" is answered by what the reply denies.
  if (/\b(?:not|no|except)\b|n't\b/i.test(question.text) && new Set(naming.flatMap(({ named }) => named)).size !== 1) {
    const denials = claimsIn(text, topic).filter(({ text }) => NEGATION.test(text) || EXCLUSION.test(text));
    const denied = names.flatMap((each, choice) =>
      denials
        .filter(({ words }) => bestMatch(new Said(words, asked), each))
        .map((claim) => ({ choice, claim, byValue: false })),
    );
    return denied.length === 1 ? denied[0] : undefined;
  }
  const chosen = new Set(answers.flatMap(({ named }) => named));
  const rival = claims.find((claim) => isOnTopic(claim) && namesRival(claim, topic, options.map(wordsOf)));
  if (chosen.size === 0) return rival && { choice: -1, claim: rival, byValue: false };
  return chosen.size === 1 ? { choice: [...chosen][0]!, claim: answers[0]!, byValue: false } : undefined;
}
