// Compares an open-ended reply with the accepted answers: by value, by name and by the graph. Several steps use it.
import { graded, LIKELY, SURE, UNSURE, verdict } from "../../libs/domain/verdict.ts";
import { bestMatch, type Match } from "../../libs/english/names/match.ts";
import { Asked, acceptedAnswers, type Name, namesOf } from "../../libs/english/names/name.ts";
import { Said } from "../../libs/english/names/said.ts";
import { isCity, isCountry, isLand } from "../../libs/english/names/vocabulary.ts";
import { textOf } from "../../libs/english/names/words.ts";
import { alternativesOf, type Stance, stanceOf } from "../../libs/english/reading/stance.ts";
import { respaced } from "../../libs/english/reading/visible.ts";
import {
  bestAgreement,
  type Comparison,
  literalComparison,
  textComparison,
} from "../../libs/english/values/compare.ts";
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

const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2,}$/u;

export const comparisons = new WeakMap<Case, ReplyComparison>();

export function comparisonOf(given: Case): ReplyComparison {
  if (!comparisons.has(given)) comparisons.set(given, new ReplyComparison(given));
  return comparisons.get(given)!;
}

class ReplyComparison {
  readonly question: Question;
  readonly stance: Stance;
  readonly asked: Asked;
  readonly said: Said;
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

  constructor({ question, text: reply, settings }: Case) {
    this.question = question;
    this.#text = reply;
    this.#settings = settings;
    this.stance = stanceOf(respaced(reply), question.text);
    this.asked = new Asked(question.text);
    this.said = new Said(this.stance.claim, this.asked);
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
    this.#result ??= [this.weigh(this.stance.claim, this.truth, this.said)];
    return this.#result[0];
  }

  /** For answers that the other rules would misread: "Not Fade Away", ".py", or a script that has no spaces. */
  quotesAnswer(): boolean {
    const [text, question] = [this.#text, this.question];
    const claim = this.stance.claim.toLowerCase();
    return acceptedAnswers(question).some((name) => {
      if (/^\.\w+$/.test(name)) return claim.match(/(?<!\w)\.\w+/g)?.every((each) => each === name.toLowerCase());
      if (UNSPACED.test(name)) return claim.includes(name);
      return this.stance.claim !== text && mentions(foldName(text), foldName(name)) && stanceOf(name).claim !== name;
    });
  }

  /** The same for any part of the reply. */
  weigh(claim: string, truth?: AnswerTruth, said = new Said(claim, this.asked)): Verdict | undefined {
    const byValue = this.#byValue(claim, truth);
    if (byValue?.kind === CORRECT) return byValue;
    const named = truth ? namedIn(said, truth, this.names) : [];
    const byName = this.#byName(said, named, truth);
    if (byName) return byName;
    if (byValue && (this.names.length === 0 || said.brief || byValue.kind === UNREADABLE)) return byValue;
    return byValue ?? (this.#values.length === 0 ? byGraph(said, named) : undefined);
  }

  #byValue(claim: string, truth?: AnswerTruth): Verdict | undefined {
    const agreement = bestAgreement(this.#values.map((compare) => compare(claim)));
    if (agreement === "same") return graded(true, "value", "gives the value");
    const others = truth?.values.flatMap((value) => literalComparison(value, this.question, this.#settings) ?? []);
    if (others?.some((compare) => compare(claim) === "same")) return graded(true, "graph", "gives another true value");
    if (agreement === "coarser") return graded(true, "value", "agrees, but is less precise", LIKELY);
    if (agreement === "vague") return verdict(UNREADABLE, "value", "too vague to compare");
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
    const parts = alternativesOf(this.stance.claim).map((text) => ({ text, said: new Said(text, this.asked) }));
    const answers = parts.filter(({ said }) => said.own.length > 0);
    const bare = answers.length > 1 && answers.every(({ said }) => said.isBare);
    if (bare && answers.some(({ text, said }) => this.weigh(text, truth, said)?.kind !== CORRECT)) return true;
    // A bare list of several of the answer's kind.
    const items = this.stance.claim.split(/, | and /).map(foldName);
    const listsPlaces =
      items.length > 2 && (items.filter(isCountry).length > 2 || (items.some(isCity) && !items.some(isLand)));
    if (this.said.brief && listsPlaces && !/\b(?:are|were|countries|cities|where)\b/.test(this.asked.text)) return true;
    const rivals = truth
      ? namedIn(this.said, truth, this.names).filter(({ standing }) => standing === Standing.RIVAL)
      : [];
    return this.said.brief && rivals.length > 1;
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
