// Of a price list with start and end dates, the prices that hold on the day of the import are the ones to ask.
import { getOrAdd } from "../../../../libs/collections.ts";
import type { GraphBuilder } from "../../graph/builder.ts";
import type { Literal } from "../../graph/content.ts";
import type { Qualifiers } from "../../graph/qualifiers.ts";

interface Price {
  subject: string;
  relation: string;
  value: Literal;
  qualifiers: Qualifiers;
  start: string;
  end: string;
}

/** Whether today is within a period. Either end may be empty, or only a year or a month. */
export function holdsToday(start: string, end: string): boolean {
  const today = new Date().toISOString().slice(0, 10);
  return start <= today && end >= today.slice(0, end.length);
}

export class DatedPrices {
  readonly #byPair = new Map<string, Price[]>();

  /** Keeps a price for `addTo`, if its period has a known start or end. */
  hold(subject: string, relation: string, value: Literal, qualifiers: Qualifiers): boolean {
    const { start, end, time } = qualifiers.periods[0]!;
    if (time || !/^\d[\d-]*$/.test(start + end)) return false;
    const prices = getOrAdd(this.#byPair, `${subject}\n${relation}`, () => []);
    prices.push({ subject, relation, value, qualifiers, start, end });
    return true;
  }

  addTo(builder: GraphBuilder): void {
    const holds = ({ start, end }: Price): boolean => holdsToday(start, end);
    for (const prices of this.#byPair.values()) {
      const latest = prices
        .filter(holds)
        .map(({ start }) => start)
        .sort()
        .at(-1);
      for (const price of prices) {
        const { subject, relation, value, qualifiers, start } = price;
        if (start === latest && holds(price)) builder.addFact(subject, relation, value, { ...qualifiers, periods: [] });
        else builder.skip("price that does not hold today");
      }
    }
  }
}
