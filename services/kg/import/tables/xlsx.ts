// The sheets of an xlsx workbook, as they are shown. Formulas are never run.
import { posix } from "node:path";
import { quote } from "../../../../libs/errors.ts";
import type { TextFile } from "../../../../libs/text/source.ts";
import { baseName, type Hidden, type Origin, type RawRow, type Table } from "./table.ts";
import { readCell } from "./xlsx-cell.ts";
import { mergeFiller, type Range } from "./xlsx-merges.ts";
import { type Attributes, isTrue, openWorkbook, type Workbook } from "./xlsx-parts.ts";
import { type RichText, Runs, readStyles, type Styles, standingText, unescaped } from "./xlsx-styles.ts";

const MAX_SHEET_COLUMNS = 16_384;
const MAX_MERGED_CELLS = 5_000_000;

/** What all sheets share. */
interface Shared {
  book: Workbook;
  strings: RichText[];
  styles: Styles;
  from1904: boolean;
}

/** What a sheet says outside its rows. */
interface Outline {
  merges: Range[];
  columnStyles: (string | undefined)[];
}

async function sharedStrings(book: Workbook): Promise<RichText[]> {
  const strings: RichText[] = [];
  const runs = new Runs();
  await book.read("xl/sharedStrings.xml", {
    open: (tag, attributes) => runs.open(tag, attributes),
    close: (tag, text, parent) => (tag === "si" ? void strings.push(runs.take()) : runs.close(tag, text, parent)),
  });
  return strings;
}

function columnNumber(reference: string): number {
  const letters = reference.replace(/\d+$/, "");
  let number = 0;
  for (let i = 0; i < letters.length; i++) number = number * 26 + letters.charCodeAt(i) - 64;
  return number - 1;
}

function rangeOf(reference: string): Range {
  const [, a = "", top, b = a, bottom = top] = /^([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?$/.exec(reference) ?? [];
  const range = { top: Number(top), bottom: Number(bottom), left: columnNumber(a), right: columnNumber(b) };
  if (range.top <= range.bottom && range.left <= range.right) return range;
  throw new Error(`there is no range ${quote(reference)}`);
}

const isHidden = (hidden: string | undefined, size: string | undefined): boolean =>
  isTrue(hidden) || Number(size) === 0;

/** Merged ranges come after the rows, so this takes a pass of its own. */
async function readOutline({ book, styles }: Shared, path: string, hidden: Hidden): Promise<Outline> {
  const outline: Outline = { merges: [], columnStyles: [] };
  let [merged, described] = [0, 0];
  await book.read(path, {
    open(tag, attributes) {
      if (tag === "cfRule") hidden.strikeRule ||= styles.strikeRules.has(Number(attributes.dxfId));
      if (tag === "col") {
        const last = Math.min(Number(attributes.max), MAX_SHEET_COLUMNS);
        for (let place = Math.max(Number(attributes.min) - 1, 0); place < last; place++) {
          if (++described > 2 * MAX_SHEET_COLUMNS) throw new Error("its columns overlap");
          outline.columnStyles[place] = attributes.style;
          if (isHidden(attributes.hidden, attributes.width)) hidden.columns.add(place);
        }
      }
      if (tag !== "mergeCell") return;
      const range = rangeOf(attributes.ref ?? "");
      merged += (range.bottom - range.top + 1) * (range.right - range.left + 1);
      if (merged > MAX_MERGED_CELLS) throw new Error(`over ${MAX_MERGED_CELLS} cells of a sheet are merged`);
      outline.merges.push(range);
    },
  });
  return outline;
}

async function* rowsOf(shared: Shared, path: string, outline: Outline, hidden: Hidden): AsyncGenerator<RawRow[]> {
  const { book, strings, styles, from1904 } = shared;
  const fillMerged = mergeFiller(outline.merges);
  const runs = new Runs();
  const leftOut = { rows: 0, struckCells: 0 };
  let rows: RawRow[] = [];
  let row: RawRow = { line: 0, cells: [] };
  let rowAttributes: Attributes = {};
  let cell: Attributes = {};
  let place = -1;
  let value = "";

  function endCell(): void {
    const inline = runs.take();
    if (value === "" && inline === "") return;
    if (!(place >= 0 && place < MAX_SHEET_COLUMNS)) throw new Error(`there is no column ${quote(cell.r ?? "")}`);
    const isText = inline !== "" || cell.t === "s" || cell.t === "str";
    const shown = isText ? undefined : readCell(value, cell.t, styles.formatOf(Number(cell.s ?? 0)), from1904);
    const rich = shown?.text ?? (cell.t === "s" ? (strings[Number(value)] ?? "") : inline || unescaped(value));
    const style = cell.s ?? rowAttributes.s ?? outline.columnStyles[place];
    const { text, struck } = standingText(rich, styles.isStruck(Number(style ?? 0)));
    while (row.cells.length < place) row.cells.push("");
    row.cells[place] = text;
    if (shown?.number) row.numbers = (row.numbers ?? new Map()).set(place, shown.number);
    if (struck) leftOut.struckCells++;
    if (struck && !text) row.struck = [...(row.struck ?? []), place];
  }

  function endRow(): void {
    fillMerged(row);
    if (!isHidden(rowAttributes.hidden, rowAttributes.ht)) rows.push(row);
    else if (row.cells.some(Boolean)) leftOut.rows++;
  }

  const walk = book.walk(path, {
    open(tag, attributes) {
      if (tag === "row") {
        [row, rowAttributes, place] = [{ line: Number(attributes.r ?? row.line + 1), cells: [] }, attributes, -1];
      } else if (tag === "c") {
        [cell, value, place] = [attributes, "", attributes.r ? columnNumber(attributes.r) : place + 1];
      } else runs.open(tag, attributes);
    },
    close(tag, text, parent) {
      if (tag === "v") value += text;
      else if (tag === "c") endCell();
      else if (tag === "row") endRow();
      else runs.close(tag, text, parent);
    },
  });
  for await (const _ of walk) {
    yield rows;
    rows = [];
  }
  Object.assign(hidden, leftOut);
}

/** The workbook's sheets in order, hidden ones included. */
export async function readSheets(source: TextFile): Promise<Table[]> {
  const book = await openWorkbook(source);
  const paths = new Map<string | undefined, string>();
  await book.read("xl/_rels/workbook.xml.rels", {
    open: (_, { Id, Target = "" }) => void paths.set(Id, posix.resolve("/xl", Target).slice(1)),
  });
  const sheets: Attributes[] = [];
  let from1904 = false;
  await book.read("xl/workbook.xml", {
    open(tag, attributes) {
      if (tag === "workbookPr") from1904 ||= isTrue(attributes.date1904);
      if (tag === "sheet") sheets.push(attributes);
    },
  });
  const shared = { book, from1904, strings: await sharedStrings(book), styles: await readStyles(book, from1904) };

  return sheets.map((attributes) => {
    const { name: sheet = "", state = "" } = attributes;
    const path = paths.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]) ?? "";
    const name = `${source.name}, sheet ${quote(sheet)}`;
    const hidden: Hidden = {
      sheet: /hidden/i.test(state),
      columns: new Set(),
      rows: 0,
      struckCells: 0,
      strikeRule: false,
    };
    let outline: Outline | undefined;
    async function* rows(): AsyncGenerator<RawRow[]> {
      outline ??= await readOutline(shared, path, hidden);
      yield* rowsOf(shared, path, outline, hidden);
    }
    const origin = (line: number): Origin => ({ file: baseName(source.name), place: `sheet ${sheet}, row ${line}` });
    return {
      name,
      sheet,
      title: sheet,
      origin,
      sparse: true,
      from1904,
      hidden,
      at: (line) => `${name}, row ${line}`,
      rows,
    };
  });
}
