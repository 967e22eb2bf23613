// The sheets of an xlsx workbook, streamed under the same limits as a gzip file. Formulas are never run.
import { posix } from "node:path";
import { SaxesParser } from "saxes";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { Fault, invalid, messageOf, quote } from "../../../../libs/errors.ts";
import { MAX_DEPTH } from "../../../../libs/text/json.ts";
import { MAX_LINE_CHARS, readBytes, type TextFile } from "../../../../libs/text/source.ts";
import type { RawRow, Table } from "./table.ts";
import { cellText } from "./xlsx-cell.ts";

const MAX_WORKBOOK_BYTES = 2 ** 27;
const MAX_PART_BYTES = 2 ** 30;
const MAX_PARTS = 10_000;
const MAX_RATIO = 200;
const RATIO_CHECKED_FROM = 2 ** 23;
const MAX_SHEET_COLUMNS = 16_384;

type Attributes = Record<string, string | undefined>;

interface Visitor {
  open?(tag: string, attributes: Attributes, parent: string | undefined): void;
  /** `text` is what the element holds directly. */
  close?(tag: string, text: string, parent: string | undefined): void;
}

class Workbook {
  readonly #name: string;
  readonly #zip: ZipFile;
  readonly #parts: Map<string, Entry>;

  constructor(name: string, zip: ZipFile, parts: Map<string, Entry>) {
    this.#name = name;
    this.#zip = zip;
    this.#parts = parts;
  }

  /** Walks a part's XML, and yields after each chunk. A part that is missing is empty. */
  async *walk(path: string, visitor: Visitor): AsyncGenerator<void> {
    const entry = this.#parts.get(path);
    if (!entry) return;
    const size = entry.uncompressedSize;
    if (size > MAX_PART_BYTES || (size > RATIO_CHECKED_FROM && size > entry.compressedSize * MAX_RATIO)) {
      throw invalid(`${this.#name} unpacks to over 1 GiB, or over ${MAX_RATIO} times its size. Save the sheet as CSV.`);
    }
    const parser = new SaxesParser();
    const open: string[] = [];
    let text = "";
    let sinceTag = 0;
    parser.on("opentag", ({ name, attributes }) => {
      const tag = name.slice(name.indexOf(":") + 1);
      visitor.open?.(tag, attributes, open.at(-1));
      if (open.push(tag) > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`);
      text = "";
      sinceTag = 0;
    });
    for (const event of ["text", "cdata"] as const) {
      parser.on(event, (more) => {
        text += more;
      });
    }
    parser.on("closetag", () => {
      const tag = open.pop()!;
      visitor.close?.(tag, text, open.at(-1));
    });
    try {
      const decoder = new TextDecoder();
      for await (const chunk of await this.#zip.openReadStreamPromise(entry)) {
        sinceTag += chunk.length;
        if (sinceTag > MAX_LINE_CHARS) throw new Error(`a cell is longer than ${MAX_LINE_CHARS} characters`);
        parser.write(decoder.decode(chunk, { stream: true }));
        yield;
      }
      parser.close();
    } catch (error) {
      throw damaged(this.#name, error);
    }
  }

  async read(path: string, visitor: Visitor): Promise<void> {
    for await (const _ of this.walk(path, visitor));
  }
}

const damaged = (name: string, error: unknown): Fault =>
  error instanceof Fault
    ? error
    : invalid(`${name} is not a sound xlsx workbook (${messageOf(error)}). Save it again, or as CSV.`);

async function openWorkbook(source: TextFile): Promise<Workbook> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readBytes(source)) {
    size += chunk.length;
    if (size > MAX_WORKBOOK_BYTES) throw invalid(`${source.name} is larger than 128 MiB. Save the sheet as CSV.`);
    chunks.push(chunk);
  }
  try {
    const zip = await fromBufferPromise(Buffer.concat(chunks));
    if (zip.entryCount > MAX_PARTS) throw new Error(`it has over ${MAX_PARTS} parts`);
    const parts = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) parts.set(entry.fileName, entry);
    if (!parts.has("xl/workbook.xml"))
      throw invalid(`${source.name} is a zip file but no xlsx workbook. Unpack it, or save it as xlsx.`);
    return new Workbook(source.name, zip, parts);
  } catch (error) {
    throw damaged(source.name, error);
  }
}

/** XML cannot hold control characters, so Excel writes them as `_x000D_`. */
const unescaped = (text: string): string =>
  text.replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

async function sharedStrings(book: Workbook): Promise<string[]> {
  const strings: string[] = [];
  let runs = "";
  await book.read("xl/sharedStrings.xml", {
    close(tag, text, parent) {
      if (tag === "t" && parent !== "rPh") runs += text;
      if (tag !== "si") return;
      strings.push(unescaped(runs));
      runs = "";
    },
  });
  return strings;
}

/** Each style's number format: its code, or the number of a built-in one. */
async function numberFormats(book: Workbook): Promise<(string | number)[]> {
  const codes = new Map<string | undefined, string | undefined>();
  const formats: (string | number)[] = [];
  await book.read("xl/styles.xml", {
    open(tag, { numFmtId, formatCode }, parent) {
      if (tag === "numFmt" && parent === "numFmts") codes.set(numFmtId, formatCode);
      if (tag === "xf" && parent === "cellXfs") formats.push(codes.get(numFmtId) ?? Number(numFmtId ?? 0));
    },
  });
  return formats;
}

const columnNumber = (reference: string): number =>
  [...reference.replace(/\d+$/, "")].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0) - 1;

/** The workbook's sheets in order, the hidden ones last. */
export async function readSheets(source: TextFile): Promise<Table[]> {
  const book = await openWorkbook(source);
  const paths = new Map<string | undefined, string>();
  await book.read("xl/_rels/workbook.xml.rels", {
    open: (_, { Id, Target = "" }) => void paths.set(Id, posix.resolve("/xl", Target).slice(1)),
  });
  const sheets: { sheet: string; path: string; hidden: boolean }[] = [];
  let from1904 = false;
  await book.read("xl/workbook.xml", {
    open(tag, attributes) {
      if (tag === "workbookPr") from1904 ||= /^(1|true)$/.test(attributes.date1904 ?? "");
      if (tag !== "sheet") return;
      const id = Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1];
      sheets.push({
        sheet: attributes.name ?? "",
        path: paths.get(id) ?? "",
        hidden: /hidden/i.test(attributes.state ?? ""),
      });
    },
  });
  const [strings, formats] = [await sharedStrings(book), await numberFormats(book)];

  async function* rowsOf(path: string): AsyncGenerator<RawRow[]> {
    let rows: RawRow[] = [];
    let row: RawRow = { line: 0, cells: [] };
    let cell: Attributes = {};
    let place = -1;
    let value = "";
    const walk = book.walk(path, {
      open(tag, attributes) {
        if (tag === "row") [row, place] = [{ line: Number(attributes.r ?? row.line + 1), cells: [] }, -1];
        if (tag === "c") [cell, value, place] = [attributes, "", attributes.r ? columnNumber(attributes.r) : place + 1];
      },
      close(tag, text, parent) {
        if (tag === "v" || (tag === "t" && parent !== "rPh")) value += text;
        if (tag === "row") rows.push(row);
        if (tag !== "c" || value === "") return;
        if (!(place >= 0 && place < MAX_SHEET_COLUMNS)) throw new Error(`there is no column ${quote(cell.r ?? "")}`);
        while (row.cells.length < place) row.cells.push("");
        row.cells[place] =
          cell.t === "s"
            ? (strings[Number(value)] ?? "")
            : cellText(unescaped(value), cell.t, formats[Number(cell.s ?? 0)] ?? 0, from1904);
      },
    });
    for await (const _ of walk) {
      yield rows;
      rows = [];
    }
  }

  return sheets
    .sort((a, b) => Number(a.hidden) - Number(b.hidden))
    .map(({ sheet, path }) => {
      const name = `${source.name}, sheet ${quote(sheet)}`;
      return { name, sheet, sparse: true, from1904, at: (line) => `${name}, row ${line}`, rows: () => rowsOf(path) };
    });
}
