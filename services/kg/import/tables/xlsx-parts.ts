// The XML parts of an xlsx workbook, streamed under the same limits as a gzip file.
// No workbook library is used, since none that was tried both streams under limits and shows what is hidden, struck
// out or merged. ExcelJS's streaming reader reports no hidden rows or merges, and its other reader and
// @borgar/xlsx-convert hold the whole workbook in memory (245 and 572 MB for 300,000 cells).
import { SaxesParser } from "saxes";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { Fault, invalid, messageOf } from "../../../../libs/errors.ts";
import { MAX_DEPTH } from "../../../../libs/text/json.ts";
import { MAX_LINE_CHARS, readBytes, type TextFile } from "../../../../libs/text/source.ts";

const MAX_WORKBOOK_BYTES = 2 ** 27;
const MAX_PART_BYTES = 2 ** 30;
const MAX_PARTS = 10_000;
const MAX_RATIO = 200;
const RATIO_CHECKED_FROM = 2 ** 23;

export type Attributes = Record<string, string | undefined>;

export const isTrue = (attribute: string | undefined): boolean => attribute === "1" || attribute === "true";

interface Visitor {
  open?(tag: string, attributes: Attributes, parent: string | undefined): void;
  /** `text` is what the element holds directly. */
  close?(tag: string, text: string, parent: string | undefined): void;
}

export class Workbook {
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

export async function openWorkbook(source: TextFile): Promise<Workbook> {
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
