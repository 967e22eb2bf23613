// Fills slots with fair questions. Each kind of slot reads its own seeded stream of chains, a page at a time.
import { breathe } from "../../../libs/async.ts";
import { addCount, chunksByWeight, getOrAdd } from "../../../libs/collections.ts";
import { Ask, type Question, QuestionType } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { QuestionSettings } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { Need } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import type { Peers } from "../peers.ts";
import { askedKey } from "./history.ts";
import { cellKey, type Slot } from "./slots.ts";

/** The most chains in one request. */
const PAGE = 1000;

/** A stream is given up after this many chains in a row that make no fair question, however large the graph. */
const MAX_UNFAIR_RUN = 20_000;

/** Narrows a draw. With neither list, it is from the whole topic. */
export interface Source {
  subjects?: string[];
  relations?: string[];
}

export interface Demand {
  slot: Slot;
  source: Source;
}

interface Stream extends Demand {
  key: string;
  ready: Question[];
  offset: number;
  more: boolean;
  /** Doubles with each page, so that a stream with few fair chains is soon read through. */
  stride: number;
  unfairRun: number;
}

export interface SupplyOptions {
  peers: Pick<Peers, "chains" | "questions">;
  graph: string;
  settings: QuestionSettings;
  seed: string;
  topicNames: ReadonlyMap<string, string>;
  /** Chains asked in earlier rounds. */
  asked: ReadonlySet<string>;
  signal: AbortSignal;
}

function needOf({ type, ask, expected }: Slot): Need {
  if (type === QuestionType.WH) return ask === Ask.OBJECT ? Need.ONE_OBJECT : Need.UNSPECIFIED;
  return expected === "Yes" ? Need.UNSPECIFIED : Need.FALSEHOOD;
}

export class Supply {
  /** Chains passed over, by reason. */
  readonly skipped: Record<string, number> = {};
  readonly #options: SupplyOptions;
  readonly #streams = new Map<string, Stream>();
  readonly #taken = new Set<string>();
  readonly #unfair = new Set<string>();

  constructor(options: SupplyOptions) {
    this.#options = options;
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

  #isUsed(key: string): boolean {
    return this.#taken.has(key) || this.#options.asked.has(key);
  }

  #take(stream: Stream): Question | undefined {
    for (let question = stream.ready.shift(); question; question = stream.ready.shift()) {
      const key = askedKey(question.type, question.facts);
      if (this.#isUsed(key)) continue;
      this.#taken.add(key);
      return question;
    }
    return undefined;
  }

  async #read(pages: { stream: Stream; count: number }[]): Promise<void> {
    const { peers, graph, settings, seed, topicNames, signal } = this.#options;
    await breathe();
    signal.throwIfAborted();
    const draws = pages.map(({ stream: { key, slot, source, offset }, count }) => ({
      ...source,
      topic: slot.topic,
      hops: slot.hops,
      need: needOf(slot),
      seed: `${seed}/${key}`,
      offset,
      count,
    }));
    const drawn = await peers.chains.drawChains({ graph, draws, fairness: settings.fairness }, { signal });

    const candidates = pages.flatMap(({ stream, count }, i) => {
      const { chains, more, skipped } = drawn.pages[i]!;
      for (const [reason, times] of Object.entries(skipped)) addCount(this.skipped, reason, times);
      const { type, ask, expected, topic } = stream.slot;
      Object.assign(stream, { more, offset: stream.offset + count, stride: Math.min(stream.stride * 2, PAGE) });
      // What kg left out cost far less, and counts for less.
      stream.unfairRun += (count - chains.length) / 10;
      if (stream.unfairRun > MAX_UNFAIR_RUN) stream.more = false;
      return chains.flatMap(({ facts }) => {
        const key = askedKey(type, facts);
        // A chain with no fair No may still make a Yes; the letter of an option makes no difference.
        const attempt = `${ask}/${expected === "No"}/${topic}/${key}`;
        if (this.#isUsed(key)) return [];
        if (++stream.unfairRun > MAX_UNFAIR_RUN) stream.more = false;
        if (this.#unfair.has(attempt)) return [];
        return { stream, attempt, order: { facts, type, ask, expected, topicName: topicNames.get(topic) ?? "" } };
      });
    });
    if (candidates.length === 0) return;
    const orders = candidates.map(({ order }) => order);
    const { made } = await peers.questions.makeQuestions({ graph, orders, seed, settings }, { signal });
    for (const [i, { stream, attempt }] of candidates.entries()) {
      const { result } = made[i]!;
      if (result.case === "question") {
        stream.unfairRun = 0;
        stream.ready.push({ ...result.value, topic: stream.slot.topic });
      } else if (!this.#unfair.has(attempt)) {
        this.#unfair.add(attempt);
        addCount(this.skipped, result.value ?? "unknown");
      }
    }
  }
}
