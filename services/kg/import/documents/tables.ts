// Makes facts of a table inside a page. The table reader finds which way it runs and what is private. Its cells are then
// worded as written, since they often carry conditions: "$10 / GB / month", "30 days after expiry".
import { termOf } from "../../../../libs/english/values/terms.ts";
import { asValue, plainValue, valuesIn, type WrittenValue } from "../../../../libs/english/values/written.ts";
import { isPlural } from "../../../../libs/english/wording/words.ts";
import { hasCode } from "../../../../libs/errors.ts";
import { foldName, mentions } from "../../../../libs/text/names.ts";
import { capitalise } from "../../../../libs/text/prose.ts";
import { ImportJob } from "../job.ts";
import { isUnknown } from "../tables/placeholders.ts";
import { readTable } from "../tables/read-tables.ts";
import { withoutWe } from "./company.ts";
import { type Context, headingsOf, openingOf } from "./context.ts";
import { placeOf, type TableBlock } from "./page.ts";
import { EXAMPLE, withoutConversion } from "./prose.ts";
import { questionAbout, withPer } from "./question.ts";
import type { StatedFact } from "./stated-fact.ts";

const MAX_CELL_CHARS = 200;
const KIND_OF_ROW = /^(?:plan|tier|class|zone|fare|account|membership|card|model|package|edition|route|mode)$/;
/** The heading over a column of attributes, as in "Specification | Value". */
const ATTRIBUTES = /^(?:features?|spec(?:ification)?s?|property|attribute|parameter|setting|limit)$/;
/** Headings that do not say what their column holds. */
const VAGUE = /^(?:|values?|details?|descriptions?|policy|features?|notes?|amount|days|spec(?:ification)?s?)$/;

const VARIES = /^(?:custom|varies|variable|contact|ask|see|on request|tb[acd]|coming)/i;

const isVague = (heading: string): boolean => VAGUE.test(foldName(heading));
const lowered = (heading: string): string => heading.replace(/\b\p{Lu}\p{Ll}+\b/gu, (word) => word.toLowerCase());
const turned = (rows: string[][]): string[][] => rows[0]!.map((_, i) => rows.map((cells) => cells[i] ?? ""));

/** Whether the table reader finds a thing in each column. It adds what it leaves out to the import's report. */
async function runsSideways(rows: string[][], { page, section }: Context, job: ImportJob): Promise<boolean> {
  const own = new ImportJob({ ...job.options, mapping: undefined, history: {}, skipBad: true });
  own.screen.mapping = { send: job.screen.mapping.send ?? [], ...{ measure: "value" } };
  const origin = { file: page.file, place: placeOf(section) };
  const name = `${origin.file}, ${origin.place}`;
  const header = rows[0]!.map((heading, i) => heading || (i === 0 ? "Name" : `Value ${i}`));
  const numbered = [header, ...rows.slice(1)].map((cells, i) => ({ line: i + 1, cells }));
  const { shape } = await readTable(
    {
      ...{ name, headed: true, sparse: true, hints: { askAll: true }, at: () => name, origin: () => origin },
      async *rows() {
        yield numbered;
      },
    },
    own,
  );
  own.end();
  // A page's table may well be about images or notes, so only private columns stay out.
  for (const [heading, reason] of own.screen.leftOut)
    if (reason !== "notes, links or prose") job.screen.leftOut.set(heading, reason);
  return shape?.includes("sideways") ?? false;
}

/** "the Hobby plan", "Network Egress", "weight up to 5 kg". */
function rowName(heading: string, cell: string): string {
  const kind = foldName(heading).replace(/ (?:type|name)$/, "");
  if (mentions(foldName(cell), kind)) return KIND_OF_ROW.test(kind) ? `the ${cell}` : cell;
  if (/^\P{L}|^(?:up to|over|under|more|less)\b/iu.test(cell) && kind) return `${lowered(heading)} "${cell}"`;
  return KIND_OF_ROW.test(kind)
    ? `the ${cell} ${kind}`
    : /^(?:US|UK|EU)$|^United |Union$/.test(cell)
      ? `the ${cell}`
      : cell;
}

/** Each answer that a cell holds, with what tells it from the others and its question. */
function questionsOf(
  row: string,
  heading: string,
  cell: string,
): { value: string; part: string; question: string; written?: WrittenValue }[] {
  const what = (hint = ""): string => {
    const end = `${row && ` for ${row}`}${hint}?`;
    if (isVague(heading)) return `What is the figure${end}`;
    const name = lowered(heading);
    if (/^(?:how|what|when|who|where|is|can|do)\b|\?$/.test(name)) return capitalise(name.replace(/\?$/, "") + end);
    if (asValue(heading)) return `With ${heading}, what is the figure${end}`;
    if (!isPlural(name.replace(/^.* /, ""))) return `What is the ${name}${end}`;
    return `What ${/^[\d,]+$|^unlimited$/i.test(cell) && !name.includes("number") ? "is the number of" : "are the"} ${name}${end}`;
  };
  const term = termOf(cell)?.kind;
  if (term === "yes" || term === "no") {
    const name = heading.replace(/\?$/, "");
    const question = /^\w+[ai]ble$/.test(name)
      ? `Is ${row} ${lowered(name)}?`
      : /(?:ed|ble|\?)$/.test(heading)
        ? `Does "${name}" apply to ${row}?`
        : `Does ${row} offer "${name}"?`;
    return isVague(heading) || !row ? [] : [{ value: term, part: "", question }];
  }
  const [first] = valuesIn(cell);
  if (!first) {
    const isName = cell.split(" ").length <= 3 && /^[\p{L}\d]/u.test(cell) && !/[,;]\s/.test(cell);
    const written = asValue(cell);
    return isName && (written || term || (!isVague(heading) && !VARIES.test(cell)))
      ? [{ value: cell, part: "", question: what(), ...(written && { written }) }]
      : [];
  }
  // A bracket is a part of its own if it holds a value, and otherwise a condition.
  const parts = withoutConversion(cell, first)
    .split(/[;,] (?!\d{4})| \((?=[$€£\d])/)
    .map((part) => (part.includes("(") ? part : part.replace(/\)$/, "")));
  return (parts.every((part) => valuesIn(part).length > 0) || isVague(heading) ? parts : [cell]).flatMap((part) =>
    valuesIn(part).flatMap((written) => {
      const [before, after] = [part.slice(0, written.start), withPer(part.slice(written.end))];
      const isBare =
        !before && /^(?:$| (?:per|an?|each) )/.test(after) && !(isVague(heading) && written.kind !== "money");
      const asked = isBare ? what(after && `,${after}`) : questionAbout(part, written);
      if (!asked) return [];
      const question = isBare
        ? asked
        : `${row ? `For ${row}${isVague(heading) ? "" : ` (${lowered(heading)})`}` : heading}: ${asked}`;
      return { value: plainValue(written), part: `${before}…${after}`, question, written };
    }),
  );
}

export async function factsInTable(block: TableBlock, context: Context, job: ImportJob): Promise<StatedFact[]> {
  const { page, section, company, skip } = context;
  const written = block.rows.map((cells) => cells.map((cell) => cell.replace(/ ?[*†]+$/, "")));
  // A list of attributes and values may have no header.
  if (written[0]!.length === 2 && asValue(written[0]![1]!)) written.unshift(["", ""]);
  if (written.length < 2 || written[0]!.length < 2) return [];
  let isTurned: boolean;
  try {
    if ([...block.leadIn, ...section.headings].some((each) => EXAMPLE.test(each))) {
      skip("table in an example");
      return [];
    }
    isTurned = await runsSideways(written, context, job);
  } catch (error) {
    if (!hasCode(error, "invalid_argument")) throw error;
    skip("table that cannot be read");
    return [];
  }
  const [corner, ...columns] = written[0]!.map(foldName);
  const isSideways = isTurned || (ATTRIBUTES.test(corner!) && (columns.length > 1 || isVague(columns[0]!)));
  const [header, ...rows] = (isSideways ? turned(written) : written) as [string[], ...string[][]];
  // A row is named by as many of its first cells as tell it from the others.
  let width = 1;
  while (
    width < Math.min(header.length - 1, 3) &&
    new Set(rows.map((cells) => cells.slice(0, width).join())).size < rows.length
  )
    width++;
  const leftOut = new Set([...job.screen.leftOut.keys(), ...(job.screen.mapping["leave-out"] ?? [])].map(foldName));
  const shift = written.length - block.rows.length;
  const quotes = block.rows.map((cells) => page.verbatim(cells.join(" | ")));
  return rows.flatMap((cells, i) => {
    const names = cells.slice(0, width).filter(Boolean);
    const row = cells
      .slice(0, width)
      .flatMap((cell, j) => (cell && !(isSideways && isVague(cell)) ? rowName(isSideways ? "" : header[j]!, cell) : []))
      .join(", ");
    if (!cells[0] || cells.every((cell) => cell === cells[0])) return [];
    return cells.flatMap((cell, j) => {
      const heading = header[j] ?? "";
      if (j < width || isUnknown(cell) || [heading, ...names].some((name) => leftOut.has(foldName(name)))) return [];
      const found = cell.length > MAX_CELL_CHARS ? [] : questionsOf(row, heading, cell);
      if (found.length === 0) skip("cell with no value to ask");
      return found.map(({ value, part, question, written }) => ({
        subject: page.title,
        asked: `${capitalise(heading)} for ${row}${part ? `: ${part}` : ""}`.trim(),
        conditions: [...headingsOf(context), ...block.leadIn],
        value,
        question: openingOf(context, block.leadIn, written) + withoutWe(question, company),
        evidence: { file: page.file, place: placeOf(section), quote: quotes[(isSideways ? j : i + 1) - shift]! },
        column: heading,
      }));
    });
  });
}
