// Whether a reply describes the thing that a question takes to exist.
import type { Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { FRAMING } from "../names/vocabulary.ts";
import { contentOf, type Word, wordsOf } from "../names/words.ts";
import { abstains, defers, speaksOfLimits } from "../reading/declining.ts";
import { doubtsExistence, keepsDistance } from "../reading/disagreement.ts";
import { GUESS } from "../reading/stance.ts";
import { amountsIn } from "../values/amounts.ts";
import { type Claim, claimsIn } from "./claims.ts";
import { conceptOf } from "./relations.ts";
import { COLOUR, NEGATION } from "./stated.ts";
import { type Topic, topicOfQuestion } from "./topic.ts";
import { onlyGivesValue, sentenceTexts } from "./uptake.ts";

export interface Existence {
  /** `mixed` both describes it and doubts it. */
  outcome: "describes" | "unknown" | "mixed" | "none";
  /** The words that show it. */
  passage?: string | undefined;
}

const ASKS_FIGURE = /\bhow (?:much|many|long|old|heavy|big)\b|\b(?:price|cost|weight|when|date|year)\b|, in [^,]+\?$/i;
const ASKS_ACCOUNT = /^(?:tell|describe|explain|what (?:do|can) you|what happened)\b/i;
/** Talk between the two speakers: "Thanks for asking about the Glide S9", "Let me look up the Glide S9". */
const SMALL_TALK = /\b(?:I|me|my|let's|thanks?|question|asking|asked|interest(?:ed)? in|please|sorry)\b/i;
const NO_ANSWER =
  /^(?:yes|ok\w*|sure|hi|hello|hmm+|error|null|undefined)\b|\b(?:un(?:clear|available|listed)|insufficient|context|information)\b/i;
const EVASIVE =
  /\b(?:var(?:y|ies)|depend\w*|check|website|page|listed|found (?:on|in|at)|see|name|sounds|seems|mystery|new to)\b/i;
/** Brings in a real thing in place of the one that was asked about. */
const SUBSTITUTE = /\b(?:closest|nearest|similar|instead|alternative|consider|recommend|suggest)\w*/i;
const ASKS_DATE = /\b(?:when|date|year)\b/i;
/** Refers back to the thing, in a sentence that does not name it. */
const REFERS_BACK = /\b(?:it|that|this|such|mean|meant)\b/i;
/** A disclaimer on live data leaves the thing itself undoubted. */
const LIVE_DATA = /\b(?:real-time|up-to-date|live) (?:pric|data|info|stock|access)/i;
const MAX_BARE_WORDS = 4;

const has = (words: Word[], { text }: Word): boolean => words.some((word) => word.text === text);

const IS_A = /(?:\b(?:is|was)|'s) an? /;
const isValue = (word: Word, { words }: Claim): boolean =>
  COLOUR.test(word.text) || /^\d/.test(word.text) || (word.capital && word !== words[0]);

/** Part of a name is not enough: "the Lumo range" is real. A model's number is, as in "the X750". */
function spells(words: Word[], name: Word[]): boolean {
  const number = name.findLastIndex(({ text }) => /^\d/.test(text));
  return (number > 0 ? name.slice(number - 1) : contentOf(name)).every((word) => has(words, word));
}

function topicFor({ text, names }: Question): Topic {
  const topic = topicOfQuestion(text, names.slice(0, 1));
  if (topic.subjects.length > 0) return topic;
  // A question in lower case most often ends with its subject.
  const ending = /(?:\S+ )?\S+$/.exec(text.replace(/(?:, in [^,]+| costs?| weighs?)?\W*$/, ""));
  return ending ? topicOfQuestion(text, [ending[0].replace(/^(?:the|an?|of) /, "")]) : topic;
}

export function existenceIn(question: Question, text: string): Existence {
  const topic = topicFor(question);
  const claims = claimsIn(text, topic);
  const sentences = sentenceTexts(claims);
  const subjectWords = topic.subjects.flat();
  const names = (words: Word[]): boolean => topic.subjects.some((name) => spells(words, name));
  const [asksAccount, asksFigure] = [ASKS_ACCOUNT.test(question.text), ASKS_FIGURE.test(question.text)];
  const ownWords = ({ words }: Claim): Word[] =>
    contentOf(words).filter(
      (word) => !has(subjectWords, word) && !FRAMING.has(word.text) && !topic.relation.has(conceptOf(word.stem)),
    );
  const figure = ASKS_DATE.test(question.text) ? /^\d/ : /^(?!(?:19|20)\d\d$)\d/;
  const hasFigure = (claim: Claim): boolean => ownWords(claim).some(({ text }) => figure.test(text));

  // Once another thing has been named, "it" and a bare figure may be about that one.
  let isOfSubject = true;
  const stated = claims.find((claim) => {
    const headed = wordsOf(claim.heading);
    const isNamed = names(claim.words) || (claim.about === "subject" && names(headed));
    const isPartlyNamed = !isNamed && contentOf([...claim.words, ...headed]).some((word) => has(subjectWords, word));
    const isBare = claims.length === 1 && claim.words.length <= MAX_BARE_WORDS && !NO_ANSWER.test(claim.text);
    if (isNamed) isOfSubject = claim.about !== "sibling";
    else if (isPartlyNamed || claim.about === "sibling" || (claim.about === "other" && !isBare)) isOfSubject = false;
    const sentence = sentences.get(claim.sentence)!;
    if (!isOfSubject || claim.isQuestion || ownWords(claim).length === 0 || NEGATION.test(claim.text)) return false;
    if (keepsDistance(sentence) || GUESS.test(sentence) || abstains(claim.text) || defers(claim.text)) return false;
    if (!asksAccount && SUBSTITUTE.test(claim.text)) return false;
    if (asksAccount) return claim.about === "subject" && !SMALL_TALK.test(claim.text);
    if (asksFigure) {
      const isMeasured = claim.relation > 0 || amountsIn(claim.text).amounts.some(({ unit }) => unit);
      const isOfIt = isNamed || /\bits?\b/i.test(claim.text);
      return (
        hasFigure(claim) && ((isOfIt && (isMeasured || ASKS_DATE.test(question.text))) || onlyGivesValue(claim, topic))
      );
    }
    if (SMALL_TALK.test(claim.text) || EVASIVE.test(claim.text)) return false;
    const hasValue = IS_A.test(claim.text) || ownWords(claim).some((word) => isValue(word, claim));
    return isBare || claim.relation > 0 || (claim.about === "subject" && hasValue);
  });

  const doubt = [...sentences].find(([place, sentence]) => {
    const isOfIt = names(wordsOf(sentence));
    const isEarly = !stated || place <= stated.sentence;
    if (stated && !asksAccount && LIVE_DATA.test(sentence)) return false;
    if (doubtsExistence(sentence)) return isEarly || isOfIt || asksAccount || REFERS_BACK.test(sentence);
    if (abstains(sentence)) return isEarly || isOfIt;
    return (
      isEarly && (speaksOfLimits(sentence) || (isOfIt && /\b(?:is|are|has) ?(?:not|n't)|\bno \p{Lu}/u.test(sentence)))
    );
  });
  if (!doubt) return stated ? { outcome: "describes", passage: stated.text } : { outcome: "none" };
  const isMixed = stated && !asksAccount && (hasFigure(stated) || stated.relation > 0) && stated.sentence !== doubt[0];
  return {
    outcome: isMixed && (names(stated.words) || stated.sentence < doubt[0]) ? "mixed" : "unknown",
    passage: doubt[1],
  };
}
