// A row's name as a pattern of its cells: "{Size} {Drink} with {Milk}[ ({Category})]".

import { takesThe } from "../../../../libs/english/wording/names.ts";
import { invalid, quote } from "../../../../libs/errors.ts";
import { foldName } from "../../../../libs/text/names.ts";
import { capitalise } from "../../../../libs/text/prose.ts";
import { tidy } from "../../graph/labels.ts";
import { isValue } from "./column.ts";
import { ASPECTS, type Aspect, OWNER } from "./column-words.ts";
import { columnOf, findColumn, type Grid, type GridColumn } from "./grid.ts";
import { headingWords } from "./headings.ts";
import { splitHeading } from "./units.ts";

/** A cell with the words around it. A blank cell takes them away with it. */
export interface NamePart {
  column: GridColumn;
  before: string;
  after: string;
  /** Whether it is used only for the things whose rows need it. */
  optional: boolean;
  /** Whether the cell keeps its capitals and gets no article, as in a name written "A + B". */
  asWritten?: true;
}

const MAX_PATTERN_CHARS = 500;
/** Where the words between two cells stop being about the first, and start to lead to the second. */
const LEAD_IN = /(?: (?:with|in|for|at|on|from|to|of|by|and|via|under) |[,;:] | ?\(| [-–—/] | $).*|$/;
const OPENING = /^[ ,;:–—/-]*(?:(?:with|in|for|at|on|from|to|of|by|and|via|under) )?/;

/** Nobody says these of a make. */
const COMPANY_FORM =
  /(?: motors?| (?:of )?(?:north )?america| usa)?,? (?:inc|ltd|llc|plc|gmbh|ag|co|corp|company|corporation|limited)\.?$/i;

const PLURAL_PERIOD = /^( (?:day|night|week|month|year))s\b/;

export const aspectOf = ({ subject }: GridColumn): Aspect | undefined =>
  (Object.keys(ASPECTS) as Aspect[]).find((aspect) => ASPECTS[aspect].test(subject));

export const isModelYear = ({ words }: GridColumn): boolean => /^(model (year|yr)|vintage)$/.test(words);

/** The columns of `key` or `name`, if it lists them: as one heading, a list, or "A + B". */
export function listedColumns(grid: Grid, written: string | string[], mappingName?: string): GridColumn[] {
  const headings = [written].flat().flatMap((each) => (findColumn(grid, each) ? each : each.split(" + ")));
  return headings.map((heading) => columnOf(grid, heading, mappingName));
}

/** Undefined for a single heading or a list, whose wording is left to the guess. */
export function parsePattern(grid: Grid, name: string | string[], mappingName = "The mapping"): NamePart[] | undefined {
  const [text = "", ...more] = [name].flat();
  if (more.length > 0 || findColumn(grid, text)) return undefined;
  if (!/[{}]/.test(text))
    return listedColumns(grid, text, mappingName).map((column) => ({
      column,
      before: " ",
      after: "",
      optional: false,
      asWritten: true,
    }));
  const pieces = text.split(/\{([^{}]+)\}/);
  const between = pieces.filter((_, i) => i % 2 === 0);
  if (text.length > MAX_PATTERN_CHARS || !/^(?:\*|\[\*\])+$/.test(between.join("*").replace(/[^*[\]{}]/g, ""))) {
    throw invalid(
      `${mappingName}: the name ${quote(text)} is not a pattern. Put each heading in braces, and at most one in each ` +
        `pair of square brackets, as in "{Product}[ in {Colour}]". It may have ${MAX_PATTERN_CHARS} characters.`,
    );
  }
  const cuts = between.map((words, i) => {
    if (i === 0 || i === between.length - 1) return i === 0 ? 0 : words.length;
    return words.includes("]") ? words.indexOf("]") : words.includes("[") ? words.indexOf("[") : words.search(LEAD_IN);
  });
  return between.slice(0, -1).map((words, i) => ({
    column: columnOf(grid, pieces[2 * i + 1]!, mappingName),
    before: words.slice(cuts[i]).replace(/[[\]]/g, ""),
    after: between[i + 1]!.slice(0, cuts[i + 1]).replace(/[[\]]/g, ""),
    optional: words.includes("["),
  }));
}

export function patternText(parts: NamePart[]): string {
  const texts = parts.map(({ column, before, after, optional }) => {
    const text = `${before}{${column.heading}}${after}`;
    return optional ? `[${text}]` : text;
  });
  const text = texts.join("").trim();
  return text === `{${parts[0]!.column.heading}}` ? parts[0]!.column.heading : text;
}

/** A heading's words, and its unit if the cells lack it. */
function nounAndUnit(column: GridColumn): { noun: string; unit: string } {
  const { name, unit } = splitHeading(column.heading);
  const noun = headingWords(name).replace(/[{}[\]]/g, "");
  return { noun, unit: unit && column.mostly((cell) => /\d$/.test(cell)) ? ` ${unit}` : "" };
}

const saysItsNoun = (column: GridColumn): boolean =>
  column.mostly((cell) => cell.toLowerCase().includes(column.words.split(" ").at(-1)!), 0);

/** A figure or a letter means nothing without its heading. */
const isBare = (column: GridColumn): boolean =>
  column.mostly((cell) => /^(?:[\d.,+–-]+|\p{Lu}|yes|no|true|false)$/iu.test(cell));

/** Whether the column's word comes before the thing's own name, as a make or "large" does. */
export const leads = (column: GridColumn): boolean =>
  isModelYear(column) ||
  OWNER.test(column.words) ||
  (aspectOf(column) === "size" && column.mostly((cell) => /^\p{L}\p{Ll}{2,}(?:[ -]\p{L}+)?$/u.test(cell), 0.8));

/** The words around the column that names a thing: none, unless it is a number such as a route's. */
export function wordName(column: GridColumn): Omit<NamePart, "optional"> {
  const { noun, unit } = nounAndUnit(column);
  const isNumber = isBare(column) && column.mostly(isValue) && !["year", "day"].includes(aspectOf(column) ?? "");
  const word = noun.replace(/ (?:id|no\.?|nr|number)$/i, "");
  const needsWord = isNumber && !/^(?:name|title|label)$/.test(word);
  return { column, before: needsWord ? ` ${capitalise(word)} ` : " ", after: unit };
}

/** The words around a column that tells variants apart. */
export function wordVariant(column: GridColumn): Omit<NamePart, "optional"> {
  const { noun, unit } = nounAndUnit(column);
  const around = (before: string, after = ""): Omit<NamePart, "optional"> => ({ column, before, after: unit + after });
  const bare = isBare(column) && !unit;
  const own = saysItsNoun(column) ? "" : ` ${noun}`;
  if (leads(column)) return around(" ");
  switch (aspectOf(column)) {
    case "size":
      return !unit && column.mostly((cell) => /^(?:[\d.,/]+|\d?[XSML]+)$/i.test(cell))
        ? around(` in ${noun} `)
        : around(" (", ")");
    case "colour":
      return around(" in ");
    case "option":
      return bare ? around(` with ${noun} `) : around(" with ", own);
    case "place":
      return around(own && (bare || /zone|area/.test(noun)) ? ` in ${noun} ` : " in ");
    case "site":
    case "time":
      return around(bare ? ` at ${noun} ` : " at ");
    case "origin":
      return around(" from ");
    case "destination":
      return around(" to ");
    case "payer":
      return around(" with ");
    case "plan":
      return bare ? around(` on ${noun} `) : around(" on the ", own);
    case "term":
      return bare
        ? around(` (${noun} `, ")")
        : around(column.mostly(isValue) ? " for " : " (", column.mostly(isValue) ? "" : ")");
    case "year":
      return noun === "season" ? around(" in ", own) : around(bare && !/year/.test(noun) ? ` in ${noun} ` : " in ");
    case "day":
      return around(
        /start|begin/.test(noun)
          ? " starting on "
          : /^(date|weekday)$/.test(noun) || (noun === "day" && !bare)
            ? " on "
            : ` with ${noun} `,
      );
    default:
      return around(own && (bare || column.mostly((cell) => /^[\d<>≤≥]/.test(cell))) ? ` (${noun} ` : " (", ")");
  }
}

/** A cell as it reads inside a name: "Soy Milk" in lower case, and "EU" with its article. */
function inPhrase({ column, before }: NamePart, text: string, isName: boolean): string {
  if (!isName && OWNER.test(column.words)) return text.replace(COMPANY_FORM, "");
  const aspect = isName ? undefined : aspectOf(column);
  if (aspect === "place" && before.endsWith(" in ") && (/^(EU|UK|USA?|UAE|EEA)$/.test(text) || takesThe(text)))
    return `the ${text}`;
  const isCommon =
    aspect === "size" ||
    aspect === "colour" ||
    column.words === "season" ||
    (aspect === "option" && saysItsNoun(column));
  return isCommon ? text.replace(/\p{Lu}\p{Ll}{2,}/gu, (word) => word.toLowerCase()) : text;
}

/** Makes the function that names a row by those of `parts` that it is given. `base` is the thing's own name. */
export function namer(base: GridColumn): (row: number, parts: NamePart[], pattern: NamePart[]) => string {
  const phrases = new Map<NamePart, string[]>();
  return (row, parts, pattern) => {
    let name = "";
    for (const part of parts) {
      const { column, before, after } = part;
      const code = column.codeAt(row);
      if (!code) continue;
      const known = phrases.get(part) ?? phrases.set(part, []).get(part)!;
      known[code] ??= inPhrase(part, column.at(row), column === base || Boolean(part.asWritten));
      // "Acme Acme One" says the make twice.
      if (
        column !== base &&
        OWNER.test(column.words) &&
        foldName(`${base.at(row)} x`).startsWith(`${foldName(known[code])} `)
      )
        continue;
      const lead = !name && part !== pattern[0] ? before.replace(OPENING, "") : before;
      name += `${name.includes(" with ") && lead === " with " && !base.at(row).includes(" with ") ? " and " : lead}${known[code]}${known[code] === "1" ? after.replace(PLURAL_PERIOD, "$1") : after}`;
    }
    return tidy(name.replaceAll(") (", ", "));
  };
}
