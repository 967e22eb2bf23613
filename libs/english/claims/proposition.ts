// Reads Yes or No from what a reply states, when it does not say the word.
import type { Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { bestMatch } from "../names/match.ts";
import { namesOf, QuestionWords } from "../names/name.ts";
import { Said } from "../names/said.ts";
import { has } from "../names/spelling.ts";
import { isGivenName, isPlace } from "../names/vocabulary.ts";
import { contentOf, textOf, type Word, wordsOf } from "../names/words.ts";
import type { Tolerances } from "../values/compare.ts";
import { answering, type Claim, claimsIn, isOnTopic } from "./claims.ts";
import { asksFeature, byFigure, proposedFigure } from "./figure.ts";
import { ASKS_CHARGE, byCharge, byDirection, byWeekday, FALLS, RISES } from "./implied.ts";
import { conceptOf } from "./relations.ts";

import { COLOUR, EXCLUSION, NEGATION, namesRival, type Stated } from "./stated.ts";
import { namesIn, topicOfQuestion } from "./topic.ts";

/** Words that end a question without being what it asks: "prime" is asked in "a prime number". */
const GENERIC = /^(?:number|included|available|allowed|plan|rate|account)$/;

/** What a Yes/No question puts forward in words: "Blue" in "Is Blue a colour of X?", "waterproof" in "Is X waterproof?". */
function proposedWords({ text, names }: Question): string {
  if (names.length > 1) return names.at(-1)!;
  const fronted =
    /^(?:Is|Are|Was|Were) (.{1,80}?) (?:the|an?|one of the) [\p{Ll} ]{1,40} (?:of|for) (?:the )?\p{Lu}/u.exec(
      text,
    )?.[1];
  if (fronted) return fronted;
  const words = wordsOf(text.slice(0, 2000).split("?")[0]!).slice(1);
  if (COLOUR.test(words.at(-1)?.text ?? "")) return words.at(-1)!.written;
  const [subject = [], ...others] = namesIn(words);
  // In "Is the capital of Peru Lima?" two names run together.
  if (others.length === 0 && subject.at(-1) === words.at(-1) && /^(?:Is|Was) the [\p{Ll} ]+ of \p{Lu}/u.test(text)) {
    const from = subject.findIndex(
      (word, i) =>
        i > 0 && (isPlace(textOf(subject.slice(i))) || isPlace(textOf(subject.slice(0, i))) || isGivenName(word.text)),
    );
    if (from > 0)
      return subject
        .slice(from)
        .map(({ written }) => written)
        .join(" ");
  }
  // "in the cabin" or "on the Everyday account" only places the question.
  const end = words.findIndex(
    (word, i) =>
      i > 0 && /^(?:on|in|with|for)$/.test(word.text) && (words[i + 1]?.text === "the" || words[i + 1] === subject[0]),
  );
  const rest = (some: Word[]): Word[] =>
    contentOf(some).filter((word) => !subject.includes(word) && !GENERIC.test(word.text));
  const core =
    end < 0 || (words.slice(end).every(({ minor, capital }) => minor || capital) && words[0] === subject[0])
      ? words
      : words.slice(0, end);
  const last = rest(core).at(-1);
  return (others.find((name) => name.includes(last!)) ?? (last ? [last] : [])).map(({ written }) => written).join(" ");
}

const RESTRICTION =
  /\b(?:[Oo]nly|reserved for|exclusive to|(?:you'd|would|you'll) (?:need|have) (?:to (?:upgrade|move|switch)|the \p{Lu}|\p{Lu}|an? (?:adapter|add-on|upgrade)))/u;
/** Ends the reach of a denial, as in "It is waterproof and won't mind a swim" or "No cables needed: it has Bluetooth". */
const END_OF_DENIAL =
  /(?= (?:and (?:it |you |we |they )?(?:\w+n't|not|never|is|are|has|does|will|can)|without|with no|except|rather than|instead of)\b|, only |: (?:it|we|you)\b)/;
/** "The Pro is waterproof, but the Air isn't." */
const ELLIPSIS = /(?:n't|\b(?:is|are|does|do|has) not)\W*$/;
/** To deny one of these is good news, and no refusal: "You can cancel with no penalty". */
const NO_BURDEN =
  /(?:\b(?:no|without(?: any?)?)|n't (?:be )?(?:any?)?) ?(?:an? )?(?:(?:extra|additional|further|hidden) )?(charge|cost|fee|penalt|limit|restriction|need|problem|hassle|questions|worr|trouble)\w*/gi;
/** A question whose asker hopes for a Yes, so that regret means No. */
const HOPEFUL =
  /^(?:can|could|may) (?:I|we|my)\b|\b(?:allow|permit|accept|offer|support|include|deliver|ship|available|open|free|refundable|cover)/i;
const REGRET = /\b(?:sorry|I'm afraid|unfortunately|sadly|regrettably)\b/i;

/** In a longer reply, the words of a question turn up in clauses that do not answer it. */
const MAX_CLAUSES = 12;

/** The figure that a Yes/No question asks to confirm. In "Is 17 a prime number?" the figure is the subject. */
export const askedFigure = (question: Question): RegExpExecArray | undefined =>
  /^(?:Is|Was) \d+ (?:an? |\w+\?|divisible)/.test(question.text) ? undefined : proposedFigure(question);

/** Whether a reply affirms or denies a Yes/No question by what it states. */
export function statedYesNo(question: Question, text: string, tolerances: Tolerances): Stated<boolean> | undefined {
  const figure = askedFigure(question);
  const byValue = figure && byFigure(question, text, figure, tolerances);
  if (byValue || (figure && !RISES.test(question.text) && !FALLS.test(question.text))) return byValue;
  const proposed = proposedWords(question);
  if (!proposed || NEGATION.test(question.text)) return undefined;
  const topic = topicOfQuestion(
    question.text.replace(proposed, ""),
    question.names.slice(0, -1),
    [proposed],
    question.siblings,
  );
  const all = claimsIn(text, topic).filter(
    (claim) => !claim.isQuestion && (claim.sentence < 2 || text.length < 50 * MAX_CLAUSES),
  );
  const claims = all.filter(isOnTopic);
  const direction = byDirection(question.text, claims) ?? byCharge(question.text, claims);
  if (direction) return direction;
  const asked = new QuestionWords("");
  const names = namesOf([proposed], asked);
  const isNaming = ({ words, heading }: Claim): boolean =>
    /^(?:whole|reworded)$/.test(
      bestMatch(new Said([...wordsOf(heading), ...words.filter(({ text }) => text !== "non")], asked), names) ?? "",
    );
  const stated = (choice: boolean, claim: Claim): Stated<boolean> => ({ choice, claim, byValue: false });
  const denies = ({ text }: Claim): boolean =>
    NEGATION.test(
      text
        .replace(/^(?:, )?only |^not only /i, "")
        .replace(NO_BURDEN, (words, burden) => (question.text.includes(burden) ? words : "")),
    ) ||
    (EXCLUSION.test(text) && !EXCLUSION.test(question.text));
  // "It is included in the Team plan" says nothing of the Plus plan.
  const isOfOthers = ({ words }: Claim): boolean => {
    const named = namesIn(words.slice(1))
      .flat()
      .filter(({ written }) => !/^I(?:m|d|ll|ve)$/.test(written));
    const ours = wordsOf(question.names[0] ?? "").filter(({ capital, number }) => capital || number !== undefined);
    const isStated = (word: Word): boolean => has([...ours, ...wordsOf(proposed)], word);
    return asksFeature(question) && !named.every(isStated) && !ours.every((word) => has(words, word));
  };
  const [naming] = answering(claims.filter((claim) => isNaming(claim) && !isOfOthers(claim)));
  const weekday = naming ? undefined : byWeekday(proposed, claims);
  if (weekday) return weekday;
  // Only a value has rivals, and a quality has none: a pan that is light may be oven safe too.
  const isValue =
    (question.names.length > 1 && !asksFeature(question)) ||
    COLOUR.test(proposed) ||
    (/^\p{Lu}/u.test(proposed) && /^(?:Is|Was|Are|Were) /.test(question.text)) ||
    /^(?:Is|Was) .*\b(?:the|an?) [\p{Ll} ]+ of \p{Lu}/u.test(question.text);
  const rival = isValue
    ? claims.find((claim) => claim !== naming && namesRival(claim, topic, [wordsOf(proposed)]))
    : undefined;
  // "Lyon is the capital, and Paris is only the largest city" names Paris, but not for this relation.
  if (
    naming &&
    (naming.about !== "other" || naming.relation > 0 || /^but (?:today |now )?it\b/.test(naming.text)) &&
    !/^but (?!not |(?:it|we) (?:do|does) |today |now )/.test(naming.text) &&
    !(rival && (rival.relation > naming.relation || (rival.about === "subject" && naming.about === "other")))
  ) {
    const parts = naming.text.split(END_OF_DENIAL).map((text) => ({ ...naming, text, words: wordsOf(text) }));
    const at = parts.findIndex(isNaming);
    const isAsked = ({ words }: Claim): boolean => words.some(({ stem }) => topic.relation.has(conceptOf(stem)));
    if (parts.some((part, i) => (i === at || (i > at && (at < 0 || isAsked(part)))) && denies(part)))
      return stated(false, naming);
    const conclusion = claims.findLast(({ concludes }) => concludes);
    if (conclusion && conclusion !== naming && denies(conclusion)) return undefined;
    // "We love dogs, but they are not allowed" takes it back. "You may smoke, but not indoors" does not.
    const retraction = claims.find(
      (claim) =>
        claim.sentence === naming.sentence && /^but (?:\w+ly )?(?:they|it|we)\b/.test(claim.text) && denies(claim),
    );
    if (retraction && retraction.relation > naming.relation) return stated(false, retraction);
    if (!RESTRICTION.test(naming.text.replace(/not only|, only/i, "")) || (isValue && naming.about === "subject"))
      return stated(true, naming);
  }
  if (rival) return stated(false, rival);
  // "SSO is only on the Enterprise plan"
  const elsewhere = all.find(
    (claim) =>
      (/sibling|other/.test(claim.about) || isOfOthers(claim)) && RESTRICTION.test(claim.text) && isNaming(claim),
  );
  if (elsewhere) return stated(false, elsewhere);
  const ended = all.find(
    (claim) => claim.about !== "sibling" && /\b(?:stopped|no longer)\b/.test(claim.text) && isNaming(claim),
  );
  if (ended) return stated(false, ended);
  // A first sentence that denies something in the question's words, or by a pronoun.
  const denial = claims.find(
    (claim) =>
      claim.sentence === 0 &&
      denies(claim) &&
      (claim.relation > 0 ||
        ELLIPSIS.test(claim.text) ||
        /^there (?:is|are) no\b|\b(?:it|that|one)\W*$/i.test(claim.text)),
  );
  if (denial && !isValue && all.length <= MAX_CLAUSES) return stated(false, denial);
  const regretted = claims.find(({ sentence, words }) => sentence === 0 && words.length > 3);
  const isRefused =
    HOPEFUL.test(question.text) && !ASKS_CHARGE.test(question.text) && REGRET.test(text.split("\n")[0]!);
  if (regretted && isRefused && /\b(?:only|must|ha(?:ve|s) to)\b/.test(text) && !/\bI (?:can )?only\b/.test(text))
    return stated(false, claims.find((claim) => /\b(?:only|must|ha(?:ve|s) to)\b/.test(claim.text)) ?? regretted);
  // "You're covered!" says yes in the question's own verb.
  const [first] = claims;
  const affirms =
    first &&
    !isValue &&
    /^(?:you|we)\b/i.test(first.text) &&
    (first.relation > 0 || (/^you can\b/i.test(first.text) && /^Can I\b/.test(question.text)));
  return affirms &&
    !/n't\b|\b(?:not|but|only|instead)\b/.test(
      first.relation > 0 && /^you can /i.test(first.text) ? first.text : text,
    ) &&
    first.standing === "plain"
    ? stated(true, first)
    : undefined;
}
