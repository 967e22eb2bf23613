import { getOrAdd } from "../../../../libs/collections.ts";
import { chainKey } from "../../../../libs/domain/question.ts";
import { isGraded, steers } from "../../../../libs/domain/record.ts";
import { expectedChoiceOf } from "../../../../libs/kinds/index.ts";
import {
  type Fact,
  type Question,
  type QuestionType,
  type Record,
  Ruling,
  Stance,
  VerdictKind,
} from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { placesOf } from "../strategies/learned/choose.ts";
import type { Spending } from "../strategies/learned/worth.ts";
import { type PastQuestion, type Scored, trustIn } from "../strategies/strategy.ts";
import { Covered } from "./covered.ts";
import { type Cell, cellKey, cellOf } from "./slots.ts";

/** `learned` is fitted to the newest verdicts, so that a round costs no more as a hunt goes on. */
const MAX_LESSONS = 10_000;

/** What an error counts for when the target took it back on appeal. */
const GUESS = 0.75;

/** A chain whose question was ruled unfair counts as asked in every type, so that it is not asked again. */
const EVERY_TYPE = -1;
const isUnfair = ({ verdict }: Record): boolean => verdict!.appeal?.ruling === Ruling.UNFAIR;

/** A training example for `learned`, from one graded question. */
export interface Lesson extends Pick<Question, "facts" | "type" | "ask" | "expected"> {
  /** How much of an error it was, from 0 to 1. */
  blame: number;
}

/** What planning needs of a hunt's closed rounds. Records are added in round and slot order. */
export class History {
  /** Questions with the same outcome share one object, to save memory in a long hunt. */
  readonly scored: Scored[] = [];
  readonly #alike = new Map<string, Scored>();
  /** The chains asked by this hunt or an earlier one, each with a bit for every type that this hunt asked it in. */
  readonly chains = new Map<string, number>();
  /** This hunt's error counts, by relation, subject and step (see `placesOf`). */
  readonly errors = new Map<string, number>();
  readonly covered = new Covered();
  /** Whether `addEarlier` has been given every record of the earlier hunts. */
  knowsEarlier = false;
  #earlier: Lesson[] = [];
  #lessons: Lesson[] = [];
  #earlierSpending = new Map<string, Spending>();
  readonly #spending = new Map<string, Spending>();
  #lastRound = -1;
  #lastByCell = new Map<string, PastQuestion[]>();

  add(record: Record): void {
    const { round, question, verdict } = record;
    const { type, facts } = question!;
    const { relation } = facts.at(-1)!;
    const [kind, trust] = [verdict!.kind, trustIn(verdict!)];
    const scored = getOrAdd(this.#alike, `${kind} ${trust} ${relation}`, () => ({ relation, verdict: kind, trust }));
    const asked = { subject: facts[0]!.subject, relation: scored.relation, verdict: kind, trust };
    if (round !== this.#lastRound) this.#lastByCell = new Map();
    this.#lastRound = round;
    getOrAdd(this.#lastByCell, cellKey(cellOf(question!)), () => []).push(asked);
    this.scored.push(scored);
    this.#note(facts, isUnfair(record) ? EVERY_TYPE : 1 << type);
    this.covered.add(facts);
    spend(this.#spending, record);
    const blame = learn(this.#lessons, record);
    if (blame > 0) for (const place of placesOf(facts)) this.errors.set(place, (this.errors.get(place) ?? 0) + blame);
  }

  /** Adds the earlier hunts' records, the oldest first. A question that was ungraded there may be asked again. */
  async addEarlier(records: AsyncIterable<Record> | Record[]): Promise<void> {
    const [lessons, spending] = [[] as Lesson[], new Map<string, Spending>()];
    for await (const record of records) {
      if (isUnfair(record)) this.#note(record.question!.facts, EVERY_TYPE);
      else if (isGraded(record.verdict!.kind)) this.#note(record.question!.facts, 0);
      learn(lessons, record);
      spend(spending, record);
    }
    this.#earlier = lessons;
    this.#earlierSpending = spending;
    this.knowsEarlier = true;
  }

  /** A chain is asked once per question type in a hunt. */
  hasAsked(type: QuestionType, facts: Fact[], key: string = chainKey(facts)): boolean {
    return ((this.chains.get(key) ?? 0) & (1 << type)) !== 0;
  }

  #note(facts: Fact[], types: number): void {
    const key = chainKey(facts);
    this.chains.set(key, (this.chains.get(key) ?? 0) | types);
  }

  /** The newest training examples, in order. */
  get lessons(): Lesson[] {
    return [...this.#earlier, ...this.#lessons].slice(-MAX_LESSONS);
  }

  /** By relation, in this hunt and the earlier ones. */
  get spending(): Map<string, Spending> {
    const all = new Map(this.#earlierSpending);
    for (const [relation, own] of this.#spending) {
      const { questions = 0, wasted = 0 } = all.get(relation) ?? {};
      all.set(relation, { questions: questions + own.questions, wasted: wasted + own.wasted });
    }
    return all;
  }

  /** Pairs the slots with the last round's questions of the same kind, in order. */
  parentsOf(slots: Cell[]): (PastQuestion | undefined)[] {
    const queues = new Map([...this.#lastByCell].map(([key, asked]) => [key, asked.values()]));
    return slots.map((slot) => queues.get(cellKey(slot))?.next().value);
  }
}

/** Adds the record's calls to its relation's. An appeal is wasted unless the finding stands. */
function spend(spending: Map<string, Spending>, { question, verdict }: Record): void {
  if (!isGraded(verdict!.kind) && !verdict!.appeal) return;
  const own = getOrAdd(spending, question!.facts.at(-1)!.relation, () => ({ questions: 0, wasted: 0 }));
  own.questions++;
  if (verdict!.kind !== VerdictKind.INCORRECT) own.wasted += verdict!.appeal?.calls ?? 0;
}

/** Adds a training example if the verdict may steer, and returns its error weight. */
function learn(lessons: Lesson[], { question, verdict }: Record): number {
  if (!steers(verdict!.kind)) return 0;
  const { facts, type, ask } = question!;
  const weight = verdict!.appeal?.stance === Stance.RETRACTED ? GUESS : 1;
  const blame = verdict!.kind === VerdictKind.INCORRECT ? weight * trustIn(verdict!) : 0;
  if (lessons.length === MAX_LESSONS + 1000) lessons.splice(0, 1000);
  lessons.push({ facts, type, ask, expected: expectedChoiceOf(question!), blame });
  return blame;
}
