// Fills slots with fair questions. Each kind of slot reads its own seeded stream of chains, a page at a time.
import { yieldToEventLoop } from "../../../../libs/async.ts";
import { addCount, chunks, chunksByWeight, getOrAdd, oncePer } from "../../../../libs/collections.ts";
import { chainKey } from "../../../../libs/domain/question.ts";
import { kindOf } from "../../../../libs/kinds/index.ts";
import type { Fact, Question, QuestionType } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Order } from "../../../../libs/proto/halluhunter/question_gen/v1/question_gen_pb.ts";
import type { Planning } from "./planning.ts";
import { cellKey, type Slot } from "./slots.ts";

const PAGE = 1000;
/** Few enough that what a request leaves behind is collected as young garbage, which costs far less than old. */
const ORDERS_PER_REQUEST = 200;

/** A stream is given up after this many chains in a row that make no fair question, however large the graph. */
const MAX_UNFAIR_RUN = 20_000;

/** Narrows a draw. With neither list, it is from the whole topic. */
export interface DrawFilter {
  subjects?: string[];
  relations?: string[];
}

export interface Demand {
  slot: Slot;
  source: DrawFilter;
}

interface Stream extends Demand {
  key: string;
  ready: Question[];
  offset: number;
  more: boolean;
  /** Doubles with each page, so that a stream with few fair chains is exhausted quickly. */
  stride: number;
  unfairRun: number;
}

export interface Attempt {
  facts: Fact[];
  slot: Slot;
  /** The facts' `chainKey`, if it is at hand. */
  key?: string;
}

export class Supply {
  /** How many chains were skipped, by reason. */
  readonly skipped: Record<string, number> = {};
  readonly #planning: Planning;
  readonly #seed: string;
  readonly #topicNames: ReadonlyMap<string, string>;
  readonly #streams = new Map<string, Stream>();
  /** The chains taken for this round, each with a bit for every type that it was taken in. */
  readonly #taken = new Map<string, number>();
  /** The chains that made no fair question, by the kind of attempt. */
  readonly #unfair = new Map<string, Set<string>>();

  constructor(planning: Planning, seed: string, topicNames: ReadonlyMap<string, string>) {
    this.#planning = planning;
    this.#seed = seed;
    this.#topicNames = topicNames;
  }

  /** Takes a question for this round. False if its chain has been asked in this type already. */
  claim({ type, facts }: Question): boolean {
    const key = chainKey(facts);
    if (this.#isUsed(type, facts, key)) return false;
    this.#taken.set(key, (this.#taken.get(key) ?? 0) | (1 << type));
    return true;
  }

  /** A question for each attempt; or none, where it would be unfair. */
  async make(attempts: Attempt[], refutable = false): Promise<(Question | undefined)[]> {
    const { peers, settings, corrections, signal } = this.#planning;
    const questions: (Question | undefined)[] = attempts.map(() => undefined);
    const unfairFor = oncePer((slot: Slot) =>
      // A chain with no fair No may still make a Yes; the letter of an option makes no difference.
      getOrAdd(
        this.#unfair,
        `${refutable || kindOf(slot).needs(slot).wrongAnswers > 0}/${cellKey(slot)}`,
        () => new Set(),
      ),
    );
    const untried = attempts
      .map(({ facts, slot, key = chainKey(facts) }, index) => ({ facts, slot, index, key, unfair: unfairFor(slot) }))
      .filter(({ key, unfair }) => !unfair.has(key));
    for (const batch of chunks(untried, ORDERS_PER_REQUEST)) {
      await yieldToEventLoop();
      const orders = batch.map(
        ({ facts, slot: { type, ask, expected, topic } }): Order => ({
          $typeName: "halluhunter.question_gen.v1.Order",
          ...{ facts, type, ask, expected, refutable, wording: "", wrongAnswer: "" },
          topicName: this.#topicNames.get(topic) ?? "",
        }),
      );
      const request = { graph: settings.graph, orders, seed: this.#seed, settings: settings.questionSettings };
      const { made } = await peers.questions.makeQuestions(request, { signal });
      for (const [i, { slot, index, key, unfair }] of batch.entries()) {
        const { result } = made[i]!;
        const outcome = result.case === "question" ? corrections.apply(result.value) : (result.value ?? "unknown");
        if (typeof outcome !== "string") questions[index] = Object.assign(outcome, { topic: slot.topic });
        else if (!unfair.has(key)) {
          unfair.add(key);
          addCount(this.skipped, outcome);
        }
      }
    }
    return questions;
  }

  /** A question for each demand; or none, where its kind of question is used up. */
  async fill(demands: Demand[]): Promise<(Question | undefined)[]> {
    const questions: (Question | undefined)[] = demands.map(() => undefined);
    let open = demands.map((demand, index) => ({ index, stream: this.#stream(demand) }));
    while (open.length > 0) {
      const hunger = new Map<Stream, number>();
      open = open.filter((each) => {
        let question = this.#take(each.stream);
        if (!question && !each.stream.more) {
          each.stream = this.#stream({ slot: each.stream.slot, source: {} });
          question = this.#take(each.stream);
        }
        questions[each.index] = question;
        if (question || !each.stream.more) return false;
        hunger.set(each.stream, (hunger.get(each.stream) ?? 0) + 1);
        return true;
      });
      const pages = [...hunger].map(([stream, slots]) => ({ stream, count: Math.min(slots * stream.stride, PAGE) }));
      for (const batch of chunksByWeight(pages, PAGE, ({ count }) => count)) await this.#read(batch);
    }
    return questions;
  }

  #stream({ slot, source }: Demand): Stream {
    const key = [cellKey(slot), slot.expected, source.subjects?.join("\t"), source.relations?.join("\t")].join("\n");
    return getOrAdd(this.#streams, key, () => ({
      key,
      slot,
      source,
      ready: [],
      offset: 0,
      more: true,
      stride: 1,
      unfairRun: 0,
    }));
  }

  #isUsed(type: QuestionType, facts: Fact[], key: string): boolean {
    return ((this.#taken.get(key) ?? 0) & (1 << type)) !== 0 || this.#planning.history.hasAsked(type, facts, key);
  }

  #take(stream: Stream): Question | undefined {
    for (let question = stream.ready.shift(); question; question = stream.ready.shift()) {
      if (this.claim(question)) return question;
    }
    return undefined;
  }

  async #read(pages: { stream: Stream; count: number }[]): Promise<void> {
    const { peers, settings, signal } = this.#planning;
    await yieldToEventLoop();
    signal.throwIfAborted();
    const draws = pages.map(({ stream: { key, slot, source, offset }, count }) => ({
      ...source,
      topic: slot.topic,
      hops: slot.hops,
      need: kindOf(slot).needs(slot).need,
      seed: `${this.#seed}/${key}`,
      offset,
      count,
    }));
    const { fairness } = settings.questionSettings!;
    const drawn = await peers.chains.drawChains({ graph: settings.graph, draws, fairness }, { signal });

    const attempts = pages.flatMap(({ stream, count }, i) => {
      const { chains, more, skipped } = drawn.pages[i]!;
      for (const [reason, times] of Object.entries(skipped)) addCount(this.skipped, reason, times);
      Object.assign(stream, { more, offset: stream.offset + count, stride: Math.min(stream.stride * 2, PAGE) });
      const { slot } = stream;
      const unused = chains
        .map(({ facts }) => ({ facts, key: chainKey(facts), slot, stream }))
        .filter(({ facts, key }) => !this.#isUsed(slot.type, facts, key));
      // Chains that kg filtered out were far cheaper to reject, so they count less toward giving up.
      stream.unfairRun += unused.length + (count - chains.length) / 10;
      return unused;
    });
    for (const [i, question] of (await this.make(attempts)).entries()) {
      if (!question) continue;
      attempts[i]!.stream.unfairRun = 0;
      attempts[i]!.stream.ready.push(question);
    }
    for (const { stream } of pages) if (stream.unfairRun > MAX_UNFAIR_RUN) stream.more = false;
  }
}
