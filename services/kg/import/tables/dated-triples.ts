// Triples with a start or an end that are a history, such as a price list: the one that holds on a hunt's day is asked
// as today's. Other dated triples, such as a person's posts, are asked with their year.
import { getOrAdd } from "../../../../libs/collections.ts";
import { today } from "../../../../libs/days.ts";
import type { GraphBuilder } from "../../graph/builder.ts";
import type { Literal } from "../../graph/content.ts";
import type { Evidence } from "../../graph/evidence.ts";
import { relationLabel } from "../../graph/labels.ts";
import { heldDuring, type Qualifiers } from "../../graph/qualifiers.ts";
import type { Validity } from "../../graph/timeline.ts";
import { isPriceName } from "./units.ts";
import { ALWAYS, periodKey, settlePeriods } from "./validity.ts";

export interface DatedTriple {
  subject: string;
  relation: string;
  value: string | Literal;
  qualifiers: Qualifiers | undefined;
  evidence: Evidence | undefined;
}

const periodOf = ({ qualifiers }: DatedTriple): { start: string; end: string; time: string } =>
  qualifiers?.periods[0] ?? { start: "", end: "", time: "" };

const validityOf = (triple: DatedTriple): Validity =>
  heldDuring(periodOf(triple).start, periodOf(triple).end).valid ?? ALWAYS;

/** Whether one pair's values are prices, or else figures or successive values that are dated to the day. */
function isHistory(triples: DatedTriple[], isOwnTable: boolean): boolean {
  const periods = triples.map(periodOf);
  const dates = periods.flatMap(({ start, end }) => [start, end].filter(Boolean));
  if (
    dates.length === 0 ||
    periods.some(({ time }) => time) ||
    !dates.every((date) => /^\d{4}(-\d\d){0,2}$/.test(date))
  )
    return false;
  if (isPriceName(relationLabel(triples[0]!.relation)) && triples.every(({ value }) => typeof value !== "string"))
    return true;
  if (!isOwnTable || !dates.every((date) => date.length === 10)) return false;
  if (triples.every(({ value }) => typeof value !== "string" && value.kind === "quantity")) return true;
  const open = periods.filter(({ end }) => !end);
  return periods.length > 1 && open.length === 1 && periods.every(({ end }) => end <= open[0]!.start);
}

export class DatedTriples {
  readonly #byPair = new Map<string, DatedTriple[]>();

  add(triple: DatedTriple): void {
    getOrAdd(this.#byPair, `${triple.subject}\n${triple.relation}`, () => []).push(triple);
  }

  /** `isOwnTable` is false for a folder's triples, which describe the world and are seldom kept up to date. */
  addTo(builder: GraphBuilder, isOwnTable: boolean): void {
    for (const triples of this.#byPair.values()) {
      const settled = isHistory(triples, isOwnTable) ? settlePeriods(triples.map(validityOf)) : undefined;
      for (const triple of triples) {
        const { subject, relation, value, qualifiers, evidence } = triple;
        const { start } = periodOf(triple);
        if (settled) {
          for (const { from, until } of settled.get(periodKey(validityOf(triple)))!) {
            const held = { ...heldDuring(from, until), known: qualifiers?.known ?? "unsaid" };
            builder.addFact(subject, relation, value, held, evidence);
          }
        } else if (/^\d{4}/.test(start) && start > today()) builder.skip("fact that is not yet valid");
        else builder.addFact(subject, relation, value, qualifiers, evidence);
      }
    }
  }
}
