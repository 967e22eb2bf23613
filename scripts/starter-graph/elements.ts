import { elementsAndIsotopes } from "chemical-elements";
import { type Entity, entity, type Fact, facts, type Relation } from "./graph.ts";

type Element = (typeof elementsAndIsotopes)[number];

const relation = (label: string, description: string, identifying: boolean): Relation => ({
  label,
  description,
  complete: true,
  identifying,
});
const NUMBER = relation("atomic number", "protons in an atom of the element", true);
const SYMBOL = relation("chemical symbol", "the element's IUPAC symbol", true);
const PREVIOUS = relation("has one more proton than", "element whose atomic number is one lower", true);
const PERIOD = relation("period number", "row of the periodic table", false);
const GROUP = relation("IUPAC group number", "column of the periodic table, from 1 to 18", false);
const ISOTOPE = relation("most abundant isotope's mass number", "nucleons in the commonest isotope on Earth", false);

const SPELLINGS: Record<string, string[]> = { Al: ["aluminum"], Cs: ["cesium"], S: ["sulphur"], W: ["wolfram"] };
const NOBLE_GASES = [2, 10, 18, 36, 54, 86, 118];

function element({ name, symbol }: Element): Entity {
  // No symbol among the aliases: "No", "In" and "As" would match ordinary words in a reply.
  return entity("chemical element", name.toLowerCase(), "chemical element", SPELLINGS[symbol]);
}

export function elementFacts(): Fact[] {
  return elementsAndIsotopes.flatMap((data) => {
    const subject = element(data);
    const previous = elementsAndIsotopes.filter(({ number }) => number === data.number - 1);
    const period = NOBLE_GASES.findIndex((last) => data.number <= last) + 1;
    return [
      ...facts(subject, NUMBER, data.number),
      ...facts(subject, SYMBOL, data.symbol),
      ...facts(subject, PREVIOUS, ...previous.map(element)),
      ...facts(subject, PERIOD, period),
      ...facts(subject, GROUP, ...group(data.number, period)),
      ...facts(subject, ISOTOPE, ...commonestIsotope(data)),
    ];
  });
}

/** None for the lanthanides and actinides: most have no group, and which belong to group 3 is disputed. */
function group(number: number, period: number): number[] {
  const fromLeft = number - (NOBLE_GASES[period - 2] ?? 0);
  const fromRight = 18 - (NOBLE_GASES[period - 1]! - number);
  if (period > 1 ? fromLeft <= 2 : number === 1) return [fromLeft];
  return period >= 6 && fromRight <= 3 ? [] : [fromRight];
}

/** None where the lead is small enough to vary between samples or tables. */
function commonestIsotope({ isotopes }: Element): number[] {
  const [first, second] = isotopes.toSorted((a, b) => (b.abundance ?? 0) - (a.abundance ?? 0));
  return first && (first.abundance ?? 0) - (second?.abundance ?? 0) > 0.05 ? [first.nominal] : [];
}
