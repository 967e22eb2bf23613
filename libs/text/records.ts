// JSON Lines, and the forms that people save in its place: an array with an item on each line, or one indented document.
import { visit } from "jsonc-parser";
import { type Fault, invalid } from "../errors.ts";
import { isObject, MAX_DEPTH, parseJson } from "./json.ts";
import { readLines, type TextFile } from "./source.ts";

/** Wikidata's largest entities take a few million characters. */
const MAX_RECORD_CHARS = 2 ** 24;
const MAX_DOCUMENT_CHARS = 2 ** 26;

export interface JsonRecord {
  /** Where it starts. */
  line: number;
  length: number;
  value: unknown;
}

export interface RecordOptions {
  /** Advice for the error message about a line that is not JSON. */
  mend: string;
  maxChars?: number;
  /** If set, receives the error for each line that is not JSON, and reading continues. */
  onBad?: ((fault: Fault) => void) | undefined;
}

/** A first line that only opens an object starts a document. */
const OPENS = /^(\[\s*)?\{(.*[{[])?$/;

/** A document's one object, or the objects of its array. */
function documentRecords(
  text: string,
  name: string,
  { mend, maxChars = MAX_RECORD_CHARS }: RecordOptions,
): JsonRecord[] {
  const places: { line: number; length: number }[] = [];
  const itemDepth = text.trimStart().startsWith("[") ? 1 : 0;
  let [depth, start] = [0, 0];
  const refuse = (line: number, cause: string): Fault => invalid(`${name}, line ${line + 1}: ${cause}`);
  function begin(offset: number, _: number, line: number): void {
    if (depth === itemDepth) {
      places.push({ line: line + 1, length: 0 });
      start = offset;
    }
    if (++depth > MAX_DEPTH) throw refuse(line, `nested more than ${MAX_DEPTH} levels deep. Flatten it.`);
  }
  function end(offset: number, _: number, line: number): void {
    if (--depth !== itemDepth) return;
    places.at(-1)!.length = offset - start;
    if (offset - start > maxChars) throw refuse(line, `a record of over ${maxChars} characters. Split it.`);
  }
  const onError = (_code: number, _offset: number, _length: number, line: number): never => {
    throw refuse(line, `not valid JSON. ${mend}`);
  };
  const visitor = { onObjectBegin: begin, onArrayBegin: begin, onObjectEnd: end, onArrayEnd: end, onError };
  visit(text, visitor, { disallowComments: true });
  return [parseJson(text, name, mend)].flat().map((value, i) => ({ ...(places[i] ?? places[0]!), value }));
}

export async function* readRecords(source: TextFile, options: RecordOptions): AsyncGenerator<JsonRecord[]> {
  const {
    mend,
    maxChars = MAX_RECORD_CHARS,
    onBad = (fault) => {
      throw fault;
    },
  } = options;
  let [arrayOpen, started] = [false, false];
  let document: string | undefined;
  let line = 0;
  for await (const { lines } of readLines(source, { maxChars })) {
    const records: JsonRecord[] = [];
    for (const text of lines.map((raw) => raw.trim())) {
      line++;
      if (!started && OPENS.test(text)) document = (arrayOpen ? "[" : "") + "\n".repeat(line - 1);
      if (document !== undefined) document += `${text}\n`;
      else if (text === "[" && !started) arrayOpen = true;
      else if (text === "]" && arrayOpen) arrayOpen = false;
      else if (text) {
        try {
          const value = parseJson(text.replace(/,$/, ""), `${source.name}, line ${line}`, mend);
          const items = Array.isArray(value) && value.every(isObject) ? value : [value];
          for (const item of items) records.push({ line, length: text.length / items.length, value: item });
        } catch (error) {
          onBad(error as Fault);
        }
      }
      started ||= text !== "" && text !== "[";
    }
    if (document && document.length > MAX_DOCUMENT_CHARS)
      throw invalid(`${source.name}, line ${line}: a document of over ${MAX_DOCUMENT_CHARS} characters. ${mend}`);
    if (records.length > 0) yield records;
  }
  if (document) yield documentRecords(document, source.name, options);
  else if (arrayOpen)
    onBad(invalid(`${source.name}, line ${line}: the file ends before its closing "]". Get the whole file.`));
}
