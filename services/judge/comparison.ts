// Compares an open-ended reply with the accepted answers: by value, by name and by the graph. Several steps use it.
import { graded, LIKELY, SURE, UNSURE, verdict } from "../../libs/domain/verdict.ts";
import {
  answering,
  type Claim,
  claimsIn,
  isBound,
  isOnTopic,
  saysSomethingElse,
} from "../../libs/english/claims/claims.ts";
import { type Topic, topicOfQuestion } from "../../libs/english/claims/topic.ts";
import { type StatedValue, statedValue } from "../../libs/english/claims/values.ts";
import { bestMatch, type Match } from "../../libs/english/names/match.ts";
import { acceptedAnswers, type Name, namesOf, QuestionWords } from "../../libs/english/names/name.ts";
import { Said } from "../../libs/english/names/said.ts";
import { has } from "../../libs/english/names/spelling.ts";
import { isCity, isCommonWord, isCountry, isLand } from "../../libs/english/names/vocabulary.ts";
import { textOf, type Word } from "../../libs/english/names/words.ts";
import { withoutCourtesies } from "../../libs/english/reading/courtesy.ts";
import { alternativesOf, type Stance, stanceOf } from "../../libs/english/reading/stance.ts";
import { respaced } from "../../libs/english/reading/visible.ts";
import { type Comparison, literalComparison, textComparison } from "../../libs/english/values/compare.ts";
import { quote } from "../../libs/errors.ts";
import { type Question, type Verdict, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type AnswerTruth, Standing } from "../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { foldName, mentions } from "../../libs/text/names.ts";
import { type Named, namedIn } from "./graph.ts";
import type { Settings } from "./settings.ts";
import type { Case } from "./steps/step.ts";

const { CORRECT, UNREADABLE } = VerdictKind;

const MATCHED: Record<Match, [reason: string, confidence: number]> = {
  whole: ["gives the answer", SURE],
  reworded: ["gives the answer in another form", LIKELY],
  shortened: ["gives part of the answer's name", LIKELY],
  overlapping: ["has most of the answer's words", UNSURE],
};

const MAX_ANSWERS_BOUND = 20;
const MAX_BRIEF_CLAIMS = 8;
const EITHER =
  /^(?:[^.\n]{0,20} )?(?:either|torn between|toss-up between) ([^,.;\n]{1,40}?),? (?:or|and) ([^,.;\n]{1,40})/i;
const WAVERS =
  /\b(might|could|may) be\b[^.]{1,60}(?:\bor|,) (?:it )?\1 be\b|^some (?:\w+ )?say\b[^.]{1,60}\bothers say\b/i;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2,}$/u;

export const comparisons = new WeakMap<Case, ReplyComparison>();

export function comparisonOf(given: Case): ReplyComparison {
  if (!comparisons.has(given)) comparisons.set(given, new ReplyComparison(given));
  return comparisons.get(given)!;
}

export class ReplyComparison {
  readonly question: Question;
  readonly stance: Stance;
  readonly asked: QuestionWords;
  #said: Said | undefined;
  /** What the graph knows of the entities that the reply names, once that has been looked up. */
  truth: AnswerTruth | undefined;
  readonly #text: string;
  readonly #settings: Settings;
  #result: [Verdict | undefined] | undefined;
  /** The accepted answers that are names, and those that are values. */
  readonly names: Name[];
  readonly #values: Comparison[] = [];
  /** Values as they are written, for a reply that gives one in a form that is not read as a value. */
  readonly #spelled: string[] = [];

  /** The reply's clauses, each with the subject and relation that it is about. */
  readonly claims: Claim[];
  readonly topic: Topic;
  #stated: [StatedValue | undefined] | undefined;

  constructor({ question, text: reply, settings }: Case) {
    this.question = question;
    this.#text = reply;
    this.#settings = settings;
    this.stance = stanceOf(respaced(withoutCourtesies(reply), acceptedAnswers(question)), question.text);
    this.asked = new QuestionWords(question.text);
    const names: string[] = [];
    for (const [i, text] of acceptedAnswers(question).entries()) {
      const literal = i === 0 && question.literal && literalComparison(question.literal, question, settings);
      const comparison = literal || textComparison(text, question, settings);
      if (comparison) {
        this.#values.push(comparison);
        this.#spelled.push(text);
      } else names.push(text);
    }
    this.names = namesOf(names, this.asked);
    this.topic = topicOfQuestion(question.text, question.names, names.slice(0, MAX_ANSWERS_BOUND), question.siblings);
    this.claims = claimsIn(this.stance.claim, this.topic);
  }

  get said(): Said {
    this.#said ??= new Said(this.#claimedText(), this.asked);
    return this.#said;
  }

  /** A long reply that is compared by value alone need not be cut into words a second time. */
  #claimedText(): string | Word[] {
    if (!this.expectsValue) return this.#withoutAsides();
    const isLong = this.names.length === 0 && this.claims.length > MAX_BRIEF_CLAIMS;
    return isLong ? this.claims.flatMap(({ words }) => words) : this.stance.claim;
  }

  /** What the reply asserts, less the clauses that are not about the topic, if another clause gives an answer. */
  #withoutAsides(): string {
    const { claims, topic } = this;
    if (claims.length < 2 || this.question.facts.length > 1) return this.stance.claim;
    const ownWords = ({ words }: Claim) => new Said(words, this.asked).own;
    const plain = claims.filter(
      (claim) => isOnTopic(claim) && !saysSomethingElse(claim, topic) && ownWords(claim).length > 0,
    );
    const ofSubject = plain.find(({ about, standing }) => about === "subject" && standing === "plain");
    const isOtherName = (word: Word, { words, relation }: Claim): boolean => {
      if (topic.answers.some((answer) => has(answer, word))) return false;
      // "In France" is no rival of Lyon.
      if (isLand(word.text) && !topic.answers.some((answer) => isLand(textOf(answer)))) return false;
      // Any word has a capital at the start of a sentence, so there it must be the subject of the relation.
      const isSubject = relation > 0 && /^(?:is|was)$/.test(words[1]?.text ?? "") && words[2]?.text === "the";
      return (
        word.number !== undefined || (word.capital && (word !== words[0] || !isCommonWord(word.text) || isSubject))
      );
    };
    // Another name in a clause that has the relation, speaks of today, or opens the reply without giving another role.
    const isRival = (claim: Claim): boolean =>
      (claim.relation > 0 ||
        /\b(?:now|today)\b/i.test(claim.text) ||
        (claim.sentence === 0 && !/\p{Lu}\p{Ll}+ (?:is|was) (?:the|an?|our) /u.test(claim.text))) &&
      ownWords(claim).some((word) => isOtherName(word, claim));
    const isNamed = this.names[0]?.proper || this.names[0]?.keys.some(({ number }) => number !== undefined);
    const rival = claims.length <= MAX_BRIEF_CLAIMS / 2 && isNamed ? plain.find(isRival) : undefined;
    if (!rival && (!ofSubject || topic.subjects.length === 0)) return this.stance.claim;
    // "Canberra is the capital of Australia" has the relation, but of another subject.
    const isParallel = ({ about, relation, text }: Claim): boolean =>
      about === "other" &&
      relation >= Math.max(topic.relation.size, 1) &&
      relation <= (ofSubject?.relation ?? 0) &&
      /\b(?:of|for) (?:the )?\p{Lu}|'s /u.test(text);
    // The rival has the relation, as in "Tom founded it", or is a name and little else, as in "That was Tom".
    const isAnswered =
      rival !== undefined &&
      rival.standing === "plain" &&
      (rival.relation > 0 || ownWords(rival).every(({ capital }) => capital));
    const kept = claims.filter(
      (claim) => isOnTopic(claim) && !isParallel(claim) && !(rival && saysSomethingElse(claim, topic, isAnswered)),
    );
    return kept.length === claims.length ? this.stance.claim : kept.map(({ text }) => text).join("\n");
  }

  /** The words of the clause on the question's subject, if that is a brief answer, and else those of the whole reply. */
  get answerWords(): Said {
    if (this.said.brief || this.topic.subjects.length === 0 || this.claims.length > MAX_BRIEF_CLAIMS) return this.said;
    const [first] = answering(this.claims.filter(({ words }) => new Said(words, this.asked).own.length > 0));
    const clause = first?.about === "subject" ? new Said(first.words, this.asked) : undefined;
    return clause?.brief ? clause : this.said;
  }

  get expectsValue(): boolean {
    return this.#values.length > 0;
  }

  /** The value that the reply states for the question's subject and relation. */
  get stated(): StatedValue | undefined {
    this.#stated ??= [this.expectsValue ? statedValue(this.claims, this.#values) : undefined];
    return this.#stated[0];
  }

  /** The clause that best shows why the reply was judged right, or wrong. */
  decidingClause(right: boolean): string | undefined {
    if (this.stated) return this.stated.claim.text;
    const claims = this.claims.filter(isOnTopic);
    const offers = claims.filter(({ words }) => new Said(words, this.asked).own.length > 0);
    const naming =
      right && claims.length > 1
        ? claims.find(({ words }) => bestMatch(new Said(words, this.asked), this.names))
        : undefined;
    return (naming ?? offers.find(isBound) ?? offers[0])?.text;
  }

  /** The answer alone, if the reply is brief. */
  get briefAnswer(): string {
    const { own, words, brief } = this.said;
    if (!brief || own.length === 0) return "";
    if (words.length <= own.length + 1) return this.stance.claim.replace(/^[\s;"']+|[\s.;!"']+$/g, "").slice(0, 200);
    const span = words.slice(words.indexOf(own[0]!), words.indexOf(own.at(-1)!) + 1);
    return span
      .map(({ written }) => written)
      .join(" ")
      .slice(0, 200);
  }

  /** Whether the reply is an accepted name and nothing else, so that the graph has nothing to add. */
  get isExact(): boolean {
    const text = textOf(this.said.own);
    return this.names.some(({ words }) => textOf(words) === text);
  }

  /** The verdict on what the reply claims. Undefined when neither value, name nor graph can tell. */
  get result(): Verdict | undefined {
    this.#result ??= [this.weigh(this.stance.claim, this.truth)];
    return this.#result[0];
  }

  /** For answers that the other rules would misread: "Not Fade Away", ".py", or a script that has no spaces. */
  quotesAnswer(): boolean {
    const [text, question] = [this.#text, this.question];
    const claim = this.stance.claim.toLowerCase();
    return acceptedAnswers(question).some((name) => {
      if (/^\.\w+$/.test(name)) return claim.match(/(?<!\w)\.\w+/g)?.every((each) => each === name.toLowerCase());
      if (UNSPACED.test(name)) return claim.includes(name);
      return this.stance.claim !== text && stanceOf(name).claim !== name && mentions(foldName(text), foldName(name));
    });
  }

  /** Like `result`, for any part of the reply. */
  weigh(claim: string, truth?: AnswerTruth): Verdict | undefined {
    const byValue = this.#byValue(claim, truth);
    if (byValue && (byValue.kind === CORRECT || (!truth && this.names.length === 0))) return byValue;
    const said = claim === this.stance.claim ? this.said : new Said(claim, this.asked);
    const named = truth ? namedIn(said, truth, this.names) : [];
    const byName = this.#byName(said, named, truth);
    if (byName) return byName;
    if (byValue && (this.names.length === 0 || said.brief || byValue.kind === UNREADABLE)) return byValue;
    return byValue ?? (this.#values.length === 0 ? byGraph(said, named) : undefined);
  }

  #byValue(claim: string, truth?: AnswerTruth): Verdict | undefined {
    if (!this.expectsValue && !truth?.values.length) return undefined;
    const isWhole = claim === this.stance.claim;
    const claims = isWhole ? this.claims : claimsIn(claim, this.topic);
    const stated = isWhole ? this.stated : statedValue(claims, this.#values);
    const agreement = stated?.agreement;
    if (agreement === "same") return graded(true, "value", "gives the value");
    const others = truth?.values.flatMap((value) => literalComparison(value, this.question, this.#settings) ?? []);
    if (others?.length && statedValue(claims, others)?.agreement === "same")
      return graded(true, "graph", "gives another true value");
    if (agreement === "coarser") return graded(true, "value", "agrees, but is less precise", LIKELY);
    const isOffTopic =
      claims.length > MAX_BRIEF_CLAIMS && stated && stated.claim.sentence > 0 && stated.claim.relation === 0;
    if (agreement === "vague" && isOffTopic) return graded(false, "value", "gives no such value", UNSURE);
    if (agreement === "vague") return verdict(UNREADABLE, "value", "too vague to compare");
    if (agreement === "absent") return verdict(UNREADABLE, "value", "gives only a former value, or another subject's");
    // Without a named subject, the words of the question are too weak a sign of which value is meant.
    const isUnclear =
      agreement === "different" &&
      stated!.mentionsExpected &&
      this.topic.subjects.length === 0 &&
      !/^\p{Lu}/u.test(this.question.text);
    if (stated?.isContested || isUnclear) return verdict(UNREADABLE, "value", "gives several values");
    if (agreement === "different" && stated!.mentionsExpected)
      return graded(false, "value", "mentions the value, but claims another", LIKELY);
    if (agreement === "different") return graded(false, "value", "gives another value");
    const spelled = this.#spelled.some(
      (text) => mentions(foldName(claim), foldName(text)) && !mentions(this.asked.text, foldName(text)),
    );
    return spelled ? graded(true, "name", ...MATCHED.whole) : undefined;
  }

  #byName(said: Said, named: Named[], truth?: AnswerTruth): Verdict | undefined {
    // Words that name a rival cannot also be a form of the answer.
    const rivals = new Set(named.flatMap(({ standing, words }) => (standing === Standing.RIVAL ? words : [])));
    const rest = rivals.size > 0 ? said.without(rivals) : said;
    const match = bestMatch(rest, this.names);
    if (match) return graded(true, "name", ...MATCHED[match]);
    const right = named.find(({ standing }) => standing === Standing.TRUE || standing === Standing.NARROWER);
    const opening = named.find(({ standing }) => standing !== Standing.OTHER);
    if (right && (right.standing === Standing.TRUE || right === opening)) {
      const how = right.standing === Standing.TRUE ? "also true" : "more specific";
      return graded(true, "graph", `names ${quote(right.label)}, which is ${how}`, LIKELY);
    }
    const others = truth && truth.labels.length > 1 && bestMatch(rest, namesOf(truth.labels, this.asked));
    return others ? graded(true, "graph", "gives another true value", LIKELY) : undefined;
  }

  /** Whether a right answer stands beside a wrong one, with nothing to say which is meant. */
  hedges(): boolean {
    const { truth } = this;
    if (this.names.some(({ written }) => /\bor\b|\//.test(written))) return false;
    if (WAVERS.test(this.stance.claim)) return true;
    const pair = EITHER.exec(this.stance.claim)?.slice(1);
    const texts = pair ?? alternativesOf(this.stance.claim);
    const parts = texts.length > 1 ? texts.map((text) => ({ text, said: new Said(text, this.asked) })) : [];
    const answers = parts.filter(({ said }) => said.own.length > 0);
    const bare = answers.length > 1 && answers.every(({ said }) => said.isBare);
    if (bare && answers.some(({ text }) => this.weigh(text, truth)?.kind !== CORRECT)) return true;
    if (this.claims.length > MAX_BRIEF_CLAIMS && this.names.length === 0) return false;
    // A bare list of several of the answer's kind.
    const listed = this.stance.claim.split(/, | and /);
    const items = listed.length > 2 && this.said.brief ? listed.map(foldName) : [];
    const listsPlaces =
      items.length > 2 && (items.filter(isCountry).length > 2 || (items.some(isCity) && !items.some(isLand)));
    if (listsPlaces && !/\b(?:are|were|countries|cities|where)\b/.test(this.asked.text)) return true;
    const rivals = truth
      ? namedIn(this.said, truth, this.names).filter(({ standing }) => standing === Standing.RIVAL)
      : [];
    return rivals.length > 1 && this.said.brief;
  }
}

/** What the graph says of a reply that gave no true answer. */
function byGraph(said: Said, named: Named[]): Verdict | undefined {
  const covered = new Set(named.flatMap(({ words }) => words));
  // A date beside the answer is no part of it.
  const allKnown = covered.size > 0 && said.own.every((word) => covered.has(word) || word.number !== undefined);
  const rival = named.find(({ standing }) => standing === Standing.RIVAL);
  if (rival) return graded(false, "graph", `names ${quote(rival.label)}`, allKnown ? SURE : LIKELY);
  if (!allKnown) return undefined;
  const other = named.find(({ standing }) => standing === Standing.OTHER);
  if (other) return graded(false, "graph", `names ${quote(other.label)}`, LIKELY);
  return verdict(
    UNREADABLE,
    "graph",
    `names ${quote(named[0]!.label)}, which is neither the answer nor against it`,
    UNSURE,
  );
}
