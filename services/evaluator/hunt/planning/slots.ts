// How a round's slots are shared among types, topics, hops and ends, and balanced among expected answers.
import { groupBy } from "../../../../libs/collections.ts";
import { expectedChoiceOf, expectedChoices, KINDS } from "../../../../libs/kinds/index.ts";
import type { Ask, Question, QuestionType } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Random } from "../../../../libs/random.ts";

/** One combination of the settings that a round shares its slots among. */
export interface Cell {
  topic: string;
  type: QuestionType;
  hops: number;
  ask: Ask;
}

export interface Slot extends Cell {
  expected: string;
}

const DIMENSIONS = ["type", "topic", "hops", "ask"] as const;

export const cellKey = ({ topic, type, hops, ask }: Cell): string => `${type}/${hops}/${ask}/${topic}`;

export const slotKey = (slot: Slot): string => `${slot.expected}/${cellKey(slot)}`;

export const cellOf = ({ topic, type, facts, ask }: Question): Cell => ({ topic, type, hops: facts.length, ask });

export function cellsOf({ topics, types, hops: lengths, ask: ends }: HuntSettings): Cell[] {
  return (topics.length > 0 ? topics : [""]).flatMap((topic) =>
    lengths.flatMap((hops) => ends.flatMap((ask) => types.map((type) => ({ topic, type, hops, ask })))),
  );
}

/** Orders the cells so that every prefix is spread as evenly as possible over each dimension. */
function interleave(cells: Cell[]): Cell[] {
  const left = cells.map((cell) => ({ cell, crowding: 0 }));
  const order: Cell[] = [];
  while (left.length > 0) {
    const next = left.reduce((best, each) => (each.crowding < best.crowding ? each : best));
    left.splice(left.indexOf(next), 1);
    order.push(next.cell);
    for (const each of left) each.crowding += DIMENSIONS.filter((key) => each.cell[key] === next.cell[key]).length;
  }
  return order;
}

/** Shares slots evenly among types, even if one has fewer cells left. Each type cycles through its own cells. */
function share(count: number, cells: Cell[], planned: Question[]): Cell[] {
  const order = interleave(cells);
  const types = [...groupBy(order.keys(), (place) => order[place]!.type)].map(([type, places]) => ({
    places,
    dealt: 0,
    before: planned.filter((question) => question.type === type).length,
  }));
  type Turns = (typeof types)[number];
  const placeOf = ({ places, dealt }: Turns): number => places[dealt % places.length]!;
  const lead = (a: Turns, b: Turns): number => a.before + a.dealt - b.before - b.dealt || placeOf(a) - placeOf(b);
  return Array.from({ length: count }, () => {
    const next = types.reduce((best, each) => (lead(each, best) < 0 ? each : best));
    const cell = order[placeOf(next)]!;
    next.dealt++;
    return cell;
  });
}

/** `count` more slots for a round that has `planned` already. */
export function layOut(count: number, cells: Cell[], planned: Question[], random: Random): Slot[] {
  const slots = share(count, cells, planned).map(
    ({ topic, type, hops, ask }): Slot => ({ topic, type, hops, ask, expected: "" }),
  );
  for (const [type, ofType] of groupBy(slots, (slot) => slot.type)) {
    const uses = random.shuffle([...expectedChoices(type)]).map((choice) => ({
      choice,
      times: planned.filter((question) => question.type === type && expectedChoiceOf(question) === choice).length,
    }));
    // Cell by cell, so that each is balanced as well as the whole.
    for (const ofCell of groupBy(ofType, cellKey).values()) {
      for (const slot of random.shuffle(ofCell)) {
        const rarest = uses.reduce((best, each) => (each.times < best.times ? each : best));
        rarest.times++;
        slot.expected = rarest.choice;
      }
    }
  }
  return slots;
}

/** Drops the questions that would let a target score well by always giving one answer. */
export function balance(questions: Question[]): Question[] {
  const surplus = new Set(
    KINDS.flatMap((kind) => kind.surplus?.(questions.filter(({ type }) => type === kind.type)) ?? []),
  );
  return questions.filter((question) => !surplus.has(question));
}
