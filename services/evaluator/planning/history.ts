import { getOrAdd } from "../../../libs/collections.ts";
import { chainKey } from "../../../libs/domain/question.ts";
import type { Fact, QuestionType, Record } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Asked } from "../strategies/strategy.ts";
import { type Cell, cellKey, cellOf } from "./slots.ts";

/** A chain is asked once per question type in a hunt. */
export const askedKey = (type: QuestionType, facts: Fact[]): string => `${type}\t${chainKey(facts)}`;

/** What planning needs of a hunt's closed rounds. Records are added in round and slot order. */
export class History {
  readonly asked: Asked[] = [];
  readonly keys = new Set<string>();
  /** S, for coverage. */
  readonly entities = new Set<string>();
  #lastRound = -1;
  #lastByCell = new Map<string, Asked[]>();

  add({ round, question, verdict }: Record): void {
    const { type, facts } = question!;
    const asked = { subject: facts[0]!.subject, relation: facts.at(-1)!.relation, verdict: verdict!.kind };
    if (round !== this.#lastRound) this.#lastByCell = new Map();
    this.#lastRound = round;
    getOrAdd(this.#lastByCell, cellKey(cellOf(question!)), () => []).push(asked);
    this.asked.push(asked);
    this.keys.add(askedKey(type, facts));
    for (const { subject, object } of facts) this.entities.add(subject).add(object);
  }

  /** Pairs the slots with the last round's questions of the same kind, in order. */
  parentsOf(slots: Cell[]): (Asked | undefined)[] {
    const queues = new Map([...this.#lastByCell].map(([key, asked]) => [key, asked.values()]));
    return slots.map((slot) => queues.get(cellKey(slot))?.next().value);
  }
}
