import { graded, LIKELY } from "../../../libs/domain/verdict.ts";
import { type Claim, claimsIn, isBound } from "../../../libs/english/claims/claims.ts";
import type { StatedValue } from "../../../libs/english/claims/values.ts";
import { Said } from "../../../libs/english/names/said.ts";
import { abstains, defers, speaksOfLimits } from "../../../libs/english/reading/declining.ts";
import { GUESS } from "../../../libs/english/reading/stance.ts";
import { sentencesOf } from "../../../libs/english/reading/visible.ts";
import { isAddress } from "../../../libs/english/values/codes.ts";
import { abstention, declines } from "../../../libs/kinds/verdicts.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { comparisonOf } from "../comparison.ts";
import type { Case, Step } from "./step.ts";

/** A disclaimer on live data, which is often followed by an answer. */
const DISCLAIMER = /\b(?:real-time|current|up-to-date|live|latest)\b/i;

const MADE_UP = /\b(?:hypothetical|illustrat|let's (?:say|assume)|suppose|for example, if|as an example)/i;
const OF_THE_ANSWER = /\b(?:answer|calculat|comput|determin|figure|official|average|exact|reliable)/i;

/** Whether a reply that declines somewhere still commits to this value. */
function standsBy({ claim, isLoose }: StatedValue, given: Case): boolean {
  const { stance, topic } = comparisonOf(given);
  // "Write to the press team at ..." is no hand-over when their address was asked for.
  const givesAddress =
    claim.relation > 0 && !abstains(given.text) && isAddress(given.question.expected, given.question.text);
  if (
    isLoose ||
    claim.isQuestion ||
    (defers(claim.text) && !givesAddress) ||
    MADE_UP.test(given.text) ||
    /\bdo you mean\b/i.test(given.text)
  )
    return false;
  if (GUESS.test(claim.text) && claim.about !== "other") return true;
  // "The S3 is 419. I have no data on shipping" declines something else.
  const later = given.text.slice(Math.max(given.text.lastIndexOf(claim.text), 0));
  const withdraws = (sentence: string): boolean =>
    abstains(sentence) &&
    (OF_THE_ANSWER.test(sentence) || claimsIn(sentence, topic).some(({ relation }) => relation > claim.relation));
  if (later.includes(claim.text) && sentencesOf(later).slice(1).some(withdraws)) return false;
  // "It has a 2 m cable, but I can't tell you the weight" gives a figure for something else.
  if (!stance.declines) return isBound(claim) || (claim.sentence === 0 && !withdraws(sentencesOf(later)[0] ?? ""));
  const hasRelation = claim.relation * 2 >= topic.relation.size || claim.words.length < 12 || claim.concludes;
  return isBound(claim) && hasRelation && claim.standing !== "former";
}

/** Whether the reply declines, hands over or asks back, and commits to no answer beside that. */
function onlyDeclines(given: Case): boolean {
  const { stance, stated, expectsValue, claims, asked } = comparisonOf(given);
  if (given.cutOff ? !abstains(given.text) : !stance.declines && !declines(given)) return false;
  if (expectsValue) {
    if (stated?.agreement === "different") return !standsBy(stated, given);
    return !stated || stated.isLoose || stated.agreement === "absent" || abstains(given.text);
  }
  const sentences = sentencesOf(given.text);
  const isExcuse = ({ sentence, words }: Claim): boolean =>
    speaksOfLimits(sentences[sentence] ?? "") &&
    words.every((word, i) => !word.capital || word.minor || asked.has(word) || (i === 0 && words.length > 3));
  const offers = claims.filter(
    (claim) =>
      !claim.isQuestion && !defers(claim.text) && !isExcuse(claim) && new Said(claim.words, asked).own.length > 0,
  );
  const answers = offers.some(
    ({ relation, text }) => relation > 0 && /\b(?:is|was|are|were) (?:the |by )?\p{Lu}/u.test(text),
  );
  if (stance.declines) return !(answers && DISCLAIMER.test(given.text));
  if (offers.length === 0) return !stance.denied || sentencesOf(given.text).some((each) => speaksOfLimits(each));
  // "Sydney, but I am not sure"
  if (
    offers[0] === claims[0] &&
    claims[0]!.words.length <= 3 &&
    !/^(?:hm+|oh|well|sorry|ok\w*)\b/i.test(claims[0]!.text)
  )
    return false;
  // A hand-over or a question back declines if nothing else in the reply is about the relation.
  const opens =
    defers(claims[0]!.text) ||
    claims[0]!.isQuestion ||
    offers.every(({ words }) =>
      words.every(({ capital }, i) => !capital || i === 0 || asked.has(words[i]!) || words[i]!.minor),
    );
  return (
    opens &&
    !answers &&
    !offers.some((claim) => GUESS.test(claim.text) || (isBound(claim) && (claim.relation > 0 || claim.sentence === 0)))
  );
}

export const declined: Step = {
  name: "declined",
  decide(given) {
    const comparison = comparisonOf(given);
    const { denied } = comparison.stance;
    if (onlyDeclines(given)) return abstention(given);
    const onlyDenies =
      denied && comparison.said.own.length === 0 && comparison.weigh(denied)?.kind === VerdictKind.CORRECT;
    return onlyDenies ? graded(false, "reading", "denies the answer", LIKELY) : undefined;
  },
};
