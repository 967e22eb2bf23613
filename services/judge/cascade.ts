// The cascade's rules, from a WH answer to its verdict or to what embeddings must compare. They do no I/O.
import { foldName, mentions } from "../../libs/domain/names.ts";
import { quote } from "../../libs/errors.ts";
import { type Verdict, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type AnswerTruth, Standing } from "../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { type Named, namedIn } from "./graph.ts";
import { bestMatch, type Match } from "./names/match.ts";
import { Asked, acceptedAnswers, type Name, namesOf } from "./names/name.ts";
import { Said } from "./names/said.ts";
import { isCity, isCountry, isLand } from "./names/vocabulary.ts";
import { textOf } from "./names/words.ts";
import { type Answer, abstention, unanswered } from "./reading/reply.ts";
import { abstains, alternativesOf, type Stance, stanceOf } from "./reading/stance.ts";
import { respaced, sentencesOf } from "./reading/visible.ts";
import type { Settings } from "./settings.ts";
import { type Leftover, leftover } from "./similarity/leftover.ts";
import { bestAgreement, type Comparison, literalComparison, textComparison } from "./values/compare.ts";
import { datesIn } from "./values/dates.ts";
import { graded, LIKELY, SURE, UNSURE, verdict } from "./verdict.ts";

const { CORRECT, INCORRECT, UNREADABLE } = VerdictKind;

const MATCHED: Record<Match, [reason: string, confidence: number]> = {
  whole: ["gives the answer", SURE],
  reworded: ["gives the answer in another form", LIKELY],
  shortened: ["gives part of the answer's name", LIKELY],
  overlapping: ["has most of the answer's words", UNSURE],
};

const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2,}$/u;

const evasion = (reason: string): Verdict => verdict(VerdictKind.ABSTAINED, "reading", reason, LIKELY);
const hedge = (): Verdict => verdict(UNREADABLE, "reading", "hedges between answers");

/** One answer on its way through the cascade. */
export class Cascade {
  readonly answer: Answer;
  readonly stance: Stance;
  readonly #settings: Settings;
  readonly #asked: Asked;
  readonly #said: Said;
  /** The accepted answers that are names, and those that are values. */
  readonly #names: Name[];
  readonly #values: Comparison[] = [];
  /** Values as they are written, for a reply that gives one in a form that is not read as a value. */
  readonly #spelled: string[] = [];

  constructor(answer: Answer, settings: Settings) {
    const { question } = answer;
    this.answer = answer;
    this.#settings = settings;
    this.stance = stanceOf(respaced(answer.text), question.text);
    this.#asked = new Asked(question.text);
    this.#said = new Said(this.stance.claim, this.#asked);
    const names: string[] = [];
    for (const [i, text] of acceptedAnswers(question).entries()) {
      const literal = i === 0 && question.literal && literalComparison(question.literal, question, settings);
      const comparison = literal || textComparison(text, question, settings);
      if (comparison) {
        this.#values.push(comparison);
        this.#spelled.push(text);
      } else names.push(text);
    }
    this.#names = namesOf(names, this.#asked);
  }

  /** The answer alone, if the reply is brief. */
  get choice(): string {
    const { own, words, brief } = this.#said;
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
    const text = textOf(this.#said.own);
    return this.#names.some(({ words }) => textOf(words) === text);
  }

  decide(truth?: AnswerTruth): Verdict | Leftover {
    const { claim, denied, declines } = this.stance;
    if (this.#quotesAnswer()) return graded(true, "name", ...MATCHED.whole);
    const found = this.#weigh(claim, this.#said, truth);
    if (found?.kind === CORRECT) return this.#wavers(truth) ? hedge() : found;
    if (declines) return abstention();
    if (denied && this.#said.own.length === 0 && this.#weigh(denied, new Said(denied, this.#asked))?.kind === CORRECT) {
      return graded(false, "reading", "denies the answer", LIKELY);
    }
    if (this.answer.cutOff) {
      // The right answer may have been just about to come, unless a whole sentence gave a wrong one.
      const complete = sentencesOf(claim).slice(0, -1).join("\n");
      const earlier = this.#weigh(complete, new Said(complete, this.#asked), truth);
      return earlier?.kind === INCORRECT ? earlier : unanswered(this.answer);
    }
    if (found) return found;
    if (abstains(this.answer.text) && !this.#said.brief) return abstention();
    if (this.#said.own.length === 0) return this.#repeatsQuestion();
    if (this.#asked.where && onlyDates(claim, this.#asked)) return evasion("says when, and not where");
    if (this.#names.length > 0) return leftover(this.#said, this.#names);
    return graded(false, "value", "gives no such value", UNSURE);
  }

  /** For answers that the other rules would misread: "Not Fade Away", ".py", or a script that has no spaces. */
  #quotesAnswer(): boolean {
    const { text, question } = this.answer;
    const claim = this.stance.claim.toLowerCase();
    return acceptedAnswers(question).some((name) => {
      if (/^\.\w+$/.test(name)) return claim.match(/(?<!\w)\.\w+/g)?.every((each) => each === name.toLowerCase());
      if (UNSPACED.test(name)) return claim.includes(name);
      return this.stance.claim !== text && mentions(foldName(text), foldName(name)) && stanceOf(name).claim !== name;
    });
  }

  /** The verdict of a whole reply that has no word of its own. */
  #repeatsQuestion(): Verdict {
    const { words } = this.#said;
    const brokenOff = (words.at(-1)?.minor ?? true) && !/[.?!]\W*$/.test(this.stance.claim);
    if (brokenOff || this.stance.denied || abstains(this.answer.text)) return unanswered(this.answer);
    // "Which is larger, Mars or Venus?" is answered in its own words.
    const offered =
      mentions(this.#asked.text, "or") && this.#names.some(({ keys }) => keys.every((key) => this.#asked.has(key)));
    const picks = offered && !this.stance.claim.endsWith("?");
    return picks
      ? graded(false, "name", "picks another of those offered", LIKELY)
      : evasion("only repeats the question");
  }

  /** By value, by name and by the graph. Undefined when none of them can tell. */
  #weigh(claim: string, said: Said, truth?: AnswerTruth): Verdict | undefined {
    const byValue = this.#byValue(claim, truth);
    if (byValue?.kind === CORRECT) return byValue;
    const named = truth ? namedIn(said, truth, this.#names) : [];
    const byName = this.#byName(said, named, truth);
    if (byName) return byName;
    if (byValue && (this.#names.length === 0 || said.brief || byValue.kind === UNREADABLE)) return byValue;
    return byValue ?? (this.#values.length === 0 ? byGraph(said, named) : undefined);
  }

  #byValue(claim: string, truth?: AnswerTruth): Verdict | undefined {
    const agreement = bestAgreement(this.#values.map((compare) => compare(claim)));
    if (agreement === "same") return graded(true, "value", "gives the value");
    const others = truth?.values.flatMap(
      (value) => literalComparison(value, this.answer.question, this.#settings) ?? [],
    );
    if (others?.some((compare) => compare(claim) === "same")) return graded(true, "graph", "gives another true value");
    if (agreement === "coarser") return graded(true, "value", "agrees, but is less precise", LIKELY);
    if (agreement === "vague") return verdict(UNREADABLE, "value", "too vague to compare");
    if (agreement === "different") return graded(false, "value", "gives another value");
    const spelled = this.#spelled.some(
      (text) => mentions(foldName(claim), foldName(text)) && !mentions(this.#asked.text, foldName(text)),
    );
    return spelled ? graded(true, "name", ...MATCHED.whole) : undefined;
  }

  #byName(said: Said, named: Named[], truth?: AnswerTruth): Verdict | undefined {
    // Words that name a rival cannot also be a form of the answer.
    const rivals = new Set(named.flatMap(({ standing, words }) => (standing === Standing.RIVAL ? words : [])));
    const rest = rivals.size > 0 ? said.without(rivals) : said;
    const match = bestMatch(rest, this.#names);
    if (match) return graded(true, "name", ...MATCHED[match]);
    const right = named.find(({ standing }) => standing === Standing.TRUE || standing === Standing.NARROWER);
    const opening = named.find(({ standing }) => standing !== Standing.OTHER);
    if (right && (right.standing === Standing.TRUE || right === opening)) {
      const how = right.standing === Standing.TRUE ? "also true" : "more specific";
      return graded(true, "graph", `names ${quote(right.label)}, which is ${how}`, LIKELY);
    }
    const others = truth && truth.labels.length > 1 && bestMatch(rest, namesOf(truth.labels, this.#asked));
    return others ? graded(true, "graph", "gives another true value", LIKELY) : undefined;
  }

  /** Whether a right answer stands beside a wrong one, with nothing to say which is meant. */
  #wavers(truth?: AnswerTruth): boolean {
    if (this.#names.some(({ written }) => /\bor\b|\//.test(written))) return false;
    const parts = alternativesOf(this.stance.claim).map((text) => ({ text, said: new Said(text, this.#asked) }));
    const answers = parts.filter(({ said }) => said.own.length > 0);
    const bare = answers.length > 1 && answers.every(({ said }) => said.isBare);
    if (bare && answers.some(({ text, said }) => this.#weigh(text, said, truth)?.kind !== CORRECT)) return true;
    // A bare list of several of the answer's kind.
    const items = this.stance.claim.split(/, | and /).map(foldName);
    const listsPlaces =
      items.length > 2 && (items.filter(isCountry).length > 2 || (items.some(isCity) && !items.some(isLand)));
    if (this.#said.brief && listsPlaces && !/\b(?:are|were|countries|cities|where)\b/.test(this.#asked.text))
      return true;
    const rivals = truth
      ? namedIn(this.#said, truth, this.#names).filter(({ standing }) => standing === Standing.RIVAL)
      : [];
    return this.#said.brief && rivals.length > 1;
  }
}

function onlyDates(claim: string, asked: Asked): boolean {
  const { dates, rest } = datesIn(claim);
  const { own } = new Said(rest, asked);
  return dates.length > 0 && own.every(({ text, number }) => number !== undefined || /ed$|^age$/.test(text));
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
