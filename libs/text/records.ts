// JSON Lines, and the forms that people save in its place: an array with an item on each line, or one indented document.
import { type Fault, invalid } from "../errors.ts";
import { isObject, parseJson } from "./json.ts";
import { readLines, type Source } from "./source.ts";

/** Wikidata's largest entities take a few million characters. */
const MAX_RECORD_CHARS = 2 ** 24;

export interface JsonRecord {
  /** Where it starts. The items of one indented array share a line. */
  line: number;
  length: number;
  value: unknown;
}

export interface RecordOptions {
  /** Ends the message about a line that is not JSON. */
  mend: string;
  maxChars?: number;
  /** Takes the fault of a line that is not JSON, so that reading goes on. */
  onBad?: ((fault: Fault) => void) | undefined;
}

/** A line that only opens an object: the start of a record that spans lines. */
const OPENS = /^(\[\s*)?\{$|^(\[\s*)?\{.*[{[]$/;

export async function* readRecords(source: Source, options: RecordOptions): AsyncGenerator<JsonRecord[]> {
  const { mend, maxChars = MAX_RECORD_CHARS, onBad } = options;
  let arrayOpen = false;
  let started = false;
  /** An indented record ends at a closing bracket that is as far in as its first line. */
  let open: { line: number; text: string; indent: number } | undefined;
  let records: JsonRecord[] = [];
  let line = 0;

  function take(text: string, from: number): void {
    try {
      const value = parseJson(text.replace(/,$/, ""), source.name, from, mend);
      const items = Array.isArray(value) && value.every(isObject) ? value : [value];
      for (const item of items) records.push({ line: from, length: text.length / items.length, value: item });
    } catch (error) {
      if (!onBad) throw error;
      onBad(error as Fault);
    }
  }

  for await (const { lines } of readLines(source, { maxChars })) {
    for (const raw of lines) {
      line++;
      const text = raw.trim();
      const indent = raw.length - raw.trimStart().length;
      if (open) {
        open.text += `\n${text}`;
        if (open.text.length > maxChars) {
          throw invalid(
            `${source.name}, line ${open.line}: a record of over ${maxChars} characters. Write one on each line.`,
          );
        }
        if (indent > open.indent || !/^[}\]]+,?$/.test(text)) continue;
        take(open.text, open.line);
        open = undefined;
      } else if (text === "[" && !started) arrayOpen = true;
      else if (text === "]" && arrayOpen) arrayOpen = false;
      else if (OPENS.test(text)) open = { line, text, indent };
      else if (text) take(text, line);
      started ||= text !== "";
    }
    if (records.length > 0) yield records;
    records = [];
  }
  if (open) take(open.text, open.line);
  if (arrayOpen && !open) {
    const fault = invalid(`${source.name}, line ${line}: the file ends before its closing "]". Get the whole file.`);
    if (!onBad) throw fault;
    onBad(fault);
  }
  yield records;
}
