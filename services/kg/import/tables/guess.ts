// Guesses what the columns of a wide table are, from their headings and their cells.
import { foldKey } from "../../../../libs/text/names.ts";
import { tidy } from "../../graph/labels.ts";
import { Column, type Conventions } from "./column.ts";
import { headingWords } from "./headings.ts";
import type { ColumnMapping, Mapping } from "./mapping.ts";
import { numberLists } from "./number-lists.ts";
import { isUnknown } from "./placeholders.ts";
import { readDate } from "./spelling.ts";
import { splitHeading, splitUnit } from "./units.ts";

export { isUnknown };

const THING = "(?:product|item|article|part|model|entity)";
const KEY = new RegExp(`^(?:${THING}?(?:id|sku|key|code|identifier)|${THING}(?:no|nr|number)|ref|reference)$`);
const NAME = new RegExp(`^(?:(?:${THING}|full|display)?(?:name|title|label))$`);
const ALIAS = /^(alias(es)?|aka|alsoknownas|(other|alternative|alternate|former)names?|synonyms?)$/;
const DESCRIPTION = /^(desc|(short|product)?description|summary)$/;
const NOT_FACTS =
  /\b(notes?|comments?|remarks?|url|link|image|photo|picture|e ?mail|last (updated|modified)|(created|updated|modified) (at|by))\b|^unnamed|^index$/i;
const LIST_SEPARATORS = [";", "|", ","];
/** How many cells are sampled per column. In a longer table, keys are checked as the rows are read. */
const SAMPLE = 5000;
/** A cell longer than this is prose, not a value. */
const PROSE_CHARS = 120;

const isThing = (key: string): boolean => new RegExp(`^${THING}$`).test(key);

/** Spells out "#", so that "Item #" becomes "Item no". */
const spelledOut = (heading: string): string => heading.replace(/ ?[#№]\s*$/, " no");

const keyOf = (heading: string): string => foldKey(spelledOut(heading));

/** Whether the column's cells look like codes, such as BK-1003. */
const holdsCodes = ({ sample }: Surveyed): boolean => sample.every((cell) => /^\S*\d\S*$/.test(cell.trim()));

/** Whether this heading is that of a key or a name. */
export const namesRows = (heading: string): boolean =>
  KEY.test(keyOf(heading)) ||
  NAME.test(foldKey(heading)) ||
  (isThing(foldKey(heading)) && foldKey(heading) !== "entity");

export const splitList = (cell: string, separator: string | undefined): string[] =>
  (separator ? cell.split(separator) : [cell]).map(tidy).filter(Boolean);

export interface Surveyed {
  heading: string;
  /** What a heading was joined from, such as "Margin" and "EU". */
  pieces?: string[];
  place: number;
  /** The column's first cells that have a value. */
  sample: string[];
}

export function addToSample({ sample }: Surveyed, cell: string): void {
  if (sample.length < SAMPLE && !isUnknown(tidy(cell))) sample.push(cell);
}

/** The singular of a list column's label: each item under "Colours" is one "colour". */
const singular = (label: string): string =>
  / (in|of|by|as|with|to|for)\b|(series|species|news)$/.test(label)
    ? label
    : label.replace(/ies$/, "y").replace(/(?<=[^siu])s$|(?<=ss|x|ch|sh)es$/, "");

function isList({ sample, heading }: Surveyed, separator: string): boolean {
  const lists = sample.filter(
    (cell) => cell.includes(separator) && !/^[^\p{L}]*\d,\d/u.test(separator === "," ? cell : ""),
  );
  if (lists.length === 0) return false;
  if (separator !== "," || ALIAS.test(foldKey(heading))) return true;
  // Under "Colours", "black, white" is two of them.
  if (/[^sui]s$/i.test(heading) && lists.every((cell) => /^\p{Ll}+(, ?\p{Ll}+)+$/u.test(cell.trim()))) return true;
  // Commas separate items only if the first items also appear alone or later in other cells. "Acme, Inc." is one name.
  const elsewhere = new Set(sample.flatMap((cell) => splitList(cell, ",").slice(cell.includes(",") ? 1 : 0)));
  return 2 * lists.filter((cell) => elsewhere.has(splitList(cell, ",")[0]!)).length > lists.length;
}

function guessColumn(column: Surveyed, separator: string, shouting: boolean, conventions: Conventions): ColumnMapping {
  const heading = shouting ? column.heading.toLowerCase() : column.heading;
  const numbers = numberLists(heading, column.sample) === "yes" && conventions.given.decimal !== "comma";
  const list = numbers || isList(column, separator);
  const { name, unit } = splitHeading(heading);
  const values = new Column(headingWords(name), conventions, unit);
  const items = column.sample.flatMap((cell) => splitList(cell, numbers ? "," : list ? separator : undefined));
  for (const item of items) values.see(item);
  const kind = values.kind;
  const measured = unit !== "" && (kind === "quantity" || items.length === 0);
  const label = headingWords(measured ? name : heading);
  return { relation: list ? singular(label) : label, kind, ...(measured && { unit }), ...(list && { list }) };
}

/** `given`, with whatever it leaves open filled in. */
export function completeMapping(given: Mapping, columns: Surveyed[], conventions: Conventions): Mapping {
  const headed = (pattern: RegExp): Surveyed[] => columns.filter(({ heading }) => pattern.test(keyOf(heading)));
  const mentioned = new Set([...Object.keys(given.columns ?? {}), ...(given["leave-out"] ?? [])].map(foldKey));
  const free = (column: Surveyed): boolean => !mentioned.has(foldKey(column.heading));
  const rows = Math.max(...columns.map(({ sample }) => sample.length));
  const distinct = ({ sample }: Surveyed): boolean => new Set(sample).size >= 0.9 * rows;
  const worded = ({ sample }: Surveyed): boolean =>
    sample.some((cell) => /\p{L}/u.test(cell) && !readDate(cell) && !splitUnit(cell));
  const candidates = columns.filter(free);
  // "Employee ID" is the key when it comes first, and "Manager ID" further on is not.
  const leading = columns
    .slice(0, 1)
    .filter(({ heading }) => / (id|no\.?|number|code)$/i.test(headingWords(spelledOut(heading))));
  const keyed = [...headed(KEY), ...leading].filter(free);
  const things = candidates.filter((column) => isThing(keyOf(column.heading)) && worded(column));
  const named =
    headed(NAME).find(free) ??
    things.find((column) => !holdsCodes(column) && distinct(column)) ??
    things[0] ??
    (given.key
      ? undefined
      : candidates.find(
          (each) => !keyed.includes(each) && distinct(each) && worded(each) && !DESCRIPTION.test(foldKey(each.heading)),
        ));
  const coded = things.filter((column) => column !== named && holdsCodes(column));
  const key =
    given.key ?? [...keyed, ...coded].find(distinct) ?? given.name ?? named ?? keyed[0] ?? candidates[0] ?? columns[0]!;
  const keyHeading = typeof key === "string" ? key : key.heading;
  const name = given.name ?? named?.heading ?? keyHeading;
  const aliases =
    given.aliases ??
    headed(ALIAS)
      .filter(free)
      .map(({ heading }) => heading);
  const description = given.description ?? headed(DESCRIPTION).find(free)?.heading;

  const roles = new Set([keyHeading, name, description ?? "", ...aliases].map(foldKey));
  const rest = columns.filter(({ heading }) => !roles.has(foldKey(heading)));
  const isProse = (cell: string): boolean => cell.length > PROSE_CHARS || /^https?:\/\//.test(cell);
  const unwanted = (column: Surveyed): boolean =>
    free(column) &&
    !given.send?.some((heading) => foldKey(heading) === foldKey(column.heading)) &&
    (NOT_FACTS.test(headingWords(column.heading)) || 2 * column.sample.filter(isProse).length > column.sample.length);
  const leaveOut = [...(given["leave-out"] ?? []), ...rest.filter(unwanted).map(({ heading }) => heading)];
  const facts = rest.filter(({ heading }) => !leaveOut.some((each) => foldKey(each) === foldKey(heading)));
  const listed = [...facts, ...headed(ALIAS)];
  const separator =
    given["list-separator"] ?? LIST_SEPARATORS.find((each) => listed.some((column) => isList(column, each))) ?? ";";
  const shouting = 2 * columns.filter(({ heading }) => !/\p{Ll}/u.test(heading)).length > columns.length;
  const chosen = new Map(Object.entries(given.columns ?? {}).map(([heading, column]) => [foldKey(heading), column]));
  const type =
    given.type ??
    [name, keyHeading].map((heading) => new RegExp(`^${THING}`).exec(foldKey(heading))?.[0]).find(Boolean);
  return {
    ...given,
    ...{ key: keyHeading, name, aliases, description, type, "list-separator": separator, "leave-out": leaveOut },
    columns: Object.fromEntries(
      facts.map((column) => [
        column.heading,
        { ...guessColumn(column, separator, shouting, conventions), ...chosen.get(foldKey(column.heading)) },
      ]),
    ),
  };
}
