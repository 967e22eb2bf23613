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

  /** A pair with no price today keeps its history, as dated facts. */
  addTo(builder: GraphBuilder): void {
    const today = new Date().toISOString().slice(0, 10);
    const holds = ({ start, end }: Price): boolean => start <= today && end >= today.slice(0, end.length);
    for (const prices of this.#byPair.values()) {
      const latest = prices
        .filter(holds)
        .map(({ start }) => start)
        .sort()
        .at(-1);
      for (const price of prices) {
        const { subject, relation, value, qualifiers, start } = price;
        if (latest === undefined) builder.addFact(subject, relation, value, qualifiers);
        else if (start === latest && holds(price))
          builder.addFact(subject, relation, value, { ...qualifiers, periods: [] });
        else builder.skip("price that does not hold today");
      }
    }
  }
}
