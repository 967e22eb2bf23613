import { graded, LIKELY, UNSURE, verdict } from "../../../libs/domain/verdict.ts";
import type { QuestionWords } from "../../../libs/english/names/name.ts";
import { Said } from "../../../libs/english/names/said.ts";
import { isCommonWord, isPlace } from "../../../libs/english/names/vocabulary.ts";
import { textOf, type Word } from "../../../libs/english/names/words.ts";
import { withoutCourtesies } from "../../../libs/english/reading/courtesy.ts";
import { abstains } from "../../../libs/english/reading/declining.ts";
import { GUESS } from "../../../libs/english/reading/stance.ts";
import { sentencesOf } from "../../../libs/english/reading/visible.ts";
import { addressesIn, isAddress, sameAddress } from "../../../libs/english/values/codes.ts";
import { datesIn } from "../../../libs/english/values/dates.ts";
import { abstention, unanswered } from "../../../libs/kinds/verdicts.ts";
import { type Verdict, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { mentions } from "../../../libs/text/names.ts";
import { comparisonOf, type ReplyComparison } from "../comparison.ts";
import type { Case, Step } from "./step.ts";

const evasion = (reason: string): Verdict => verdict(VerdictKind.ABSTAINED, "reading", reason, LIKELY);

/** The verdict of a reply that has no word of its own. */
function repeatsQuestion(given: Case): Verdict {
  const { said, stance, asked, names } = comparisonOf(given);
  const brokenOff = (said.words.at(-1)?.minor ?? true) && !/[.?!]\W*$/.test(stance.claim);
  if (brokenOff || stance.denied || abstains(given.text)) return unanswered(given);
  // "Which is larger, Mars or Venus?" is answered in its own words.
  const offered = mentions(asked.text, "or") && names.some(({ keys }) => keys.every((key) => asked.has(key)));
  const picks = offered && !stance.claim.endsWith("?");
  return picks ? graded(false, "name", "picks another of those offered", LIKELY) : evasion("only repeats the question");
}

function onlyDates(claim: string, asked: QuestionWords): boolean {
  const { dates, rest } = datesIn(claim);
  return (
    dates.length > 0 &&
    new Said(rest, asked).own.every(({ text, number }) => number !== undefined || /ed$|^age$/.test(text))
  );
}

const FIRST_PERSON = /\b(?:I(?:'m|'d|'ve|'ll)?(?= [a-z])|me|my|[Ss]orry|[Aa]pologies)\b/;
/** A shorter reply may be a name in lower case. */
const LEAST_SMALL_TALK_WORDS = 6;
/** In a longer reply only the first sentence shows it. */
const MAX_SMALL_TALK_CHARS = 200;

const looksLikeName = ({ capital, after, text }: Word): boolean =>
  capital && (!/[\n.!?]/.test(after) || !(isCommonWord(text) || text.endsWith("ly")));

/** Whether a reply talks about its speaker or to the user, and has no name or figure to offer: "The year escapes me". */
function isSmallTalk({ text }: Case, { said, names, claims, stance }: ReplyComparison): boolean {
  if (GUESS.test(text)) return false;
  const [opening = ""] = sentencesOf(withoutCourtesies(text));
  const isPersonal = FIRST_PERSON.test(text.length <= MAX_SMALL_TALK_CHARS ? text : opening);
  const isChatty = /\b(?:[Yy]ou|[Yy]our|[Oo]ur|We)\b/.test(opening) && !stance.denied && !/\bno\b|\d/i.test(text);
  // "Your whole household can share it" is a claim about a count, though it has no figure.
  if (names.length === 0)
    return isPersonal || (isChatty && !claims.some(({ relation, about }) => relation > 0 || about === "subject"));
  return (
    (isPersonal || (isChatty && names.every(({ person, words }) => person || isPlace(textOf(words))))) &&
    names.every(({ proper }) => proper) &&
    text.split(" ").length >= LEAST_SMALL_TALK_WORDS &&
    !said.own.some(looksLikeName)
  );
}

/** Whether the reply's only figure is the expected one, in a form that was not read as a value. */
function hasUnreadFigure({ question }: Case, claim: string): boolean {
  const figuresIn = (text: string): string[] => text.match(/\d(?:[\d.,]*\d)?/g) ?? [];
  const [[expected], given] = [figuresIn(question.expected), figuresIn(claim)];
  return given.length === 1 && given[0] === expected && !question.text.includes(expected!);
}

/** Whether the expected address is in the raw reply, as the target of a link, which the visible text leaves out. */
const linksToAnswer = ({ question: { expected, text }, reply }: Case): boolean =>
  isAddress(expected, text) && addressesIn(reply.text).some((each) => sameAddress(each, addressesIn(expected)[0]!));

export const noAnswer: Step = {
  name: "no-answer",
  decide(given) {
    const { said, stance, asked, names } = comparisonOf(given);
    if (abstains(given.text) && !said.brief) return abstention(given);
    if (!stance.denied && linksToAnswer(given)) return graded(true, "value", "links to the address", LIKELY);
    if (said.own.length === 0) return repeatsQuestion(given);
    if (asked.where && onlyDates(stance.claim, asked)) return evasion("says when, and not where");
    if (isSmallTalk(given, comparisonOf(given))) return abstention(given);
    if (names.length > 0) return undefined;
    if (hasUnreadFigure(given, stance.claim)) return unanswered(given);
    return graded(false, "value", "gives no such value", UNSURE);
  },
};
