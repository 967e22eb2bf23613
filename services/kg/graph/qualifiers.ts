// Qualifiers: when a fact holds, its rank, and whether its values are complete.

import { byCodeUnit, getOrAdd } from "../../../libs/collections.ts";
import type { Validity } from "./timeline.ts";

/** Each is a date as precise as it is known ("1960/8" is the 1960s), "unknown", or empty. */
export interface Period {
  start: string;
  end: string;
  /** A point in time. */
  time: string;
}

/** From the weakest. A value is outranked when the source prefers another value of its pair. */
export const RANKS = ["outranked", "normal", "preferred"] as const;
/** From the weakest: nothing is said; the graph has every value that its source has; a value is missing. */
export const KNOWN = ["unsaid", "all", "some"] as const;

export interface Qualifiers {
  rank: (typeof RANKS)[number];
  /** How many values of the fact's (subject, relation) pair are known. */
  known: (typeof KNOWN)[number];
  periods: readonly Period[];
  /** Set for a dated row on its way into a graph. A stored fact never has it: see timeline.ts. */
  valid?: Validity;
}

export interface FactQualifiers {
  /** Each distinct value once, in the order of first use. */
  table: Qualifiers[];
  /** Fact `i` has `table[places[i]]`. */
  places: Uint32Array;
}

export const PLAIN: Qualifiers = { rank: "normal", known: "unsaid", periods: [] };

/** For a dated row. Each end is a day, a month, a year or empty. A row with no end holds until the next one begins. */
export function heldDuring(from: string, until: string): Qualifiers {
  const lastDayOf = (year: string, month = "12"): string =>
    new Date(Date.UTC(Number(year), Number(month), 0)).toISOString().slice(0, 10);
  const [year, month, day] = until.split("-");
  const valid = {
    from: from && `${from}-01-01`.slice(0, 10),
    // The year 9999 is a way to write "no end".
    until: !year || year === "9999" ? "" : day ? until : lastDayOf(year, month),
  };
  return valid.from || valid.until ? { ...PLAIN, valid } : PLAIN;
}

const periodKey = ({ start, end, time }: Period): string => `${start} ${end} ${time}`;

export const qualifiersKey = ({ rank, known, periods, valid }: Qualifiers): string =>
  `${rank},${known},${periods.map(periodKey)}${valid ? ` ${valid.from} ${valid.until}` : ""}`;

/** Interns qualifiers: equal ones get the same index. */
export class QualifierTable {
  readonly items: Qualifiers[] = [];
  readonly #places = new Map<string, number>();

  place(qualifiers: Qualifiers): number {
    return getOrAdd(this.#places, qualifiersKey(qualifiers), () => this.items.push(qualifiers) - 1);
  }
}

const strongest = <T>(order: readonly T[], values: T[]): T => order.findLast((value) => values.includes(value))!;

/** Merges the qualifiers of each fact of one (subject, relation) pair. `partial` means that a value is missing. */
export function settlePair(facts: Qualifiers[][], partial: boolean): Qualifiers[] {
  const all = facts.flat();
  const known = partial
    ? "some"
    : strongest(
        KNOWN,
        all.map((each) => each.known),
      );
  const hasPreferred = all.some(({ rank }) => rank === "preferred");
  return facts.map((said) => {
    const rank = strongest(
      RANKS,
      said.map((each) => each.rank),
    );
    const periods = new Map(said.flatMap((each) => each.periods).map((period) => [periodKey(period), period]));
    periods.delete(periodKey({ start: "", end: "", time: "" }));
    return {
      rank: hasPreferred && rank === "normal" ? "outranked" : rank,
      known,
      periods: [...periods]
        .sort(([a], [b]) => byCodeUnit(a, b))
        .map(([, { start, end, time }]) => ({ start, end, time })),
    };
  });
}
