// Text files as people save them: plain or gzipped, in UTF-8 unless a byte order mark or the user says otherwise.
import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Fault, invalid, messageOf, quote } from "../errors.ts";

export const MAX_FILE_BYTES = 8 * 2 ** 30;
export const MAX_LINE_CHARS = 2 ** 20;
/** As many as a spreadsheet has rows. */
const MAX_BLANK_LINES = 2 ** 20;
/** Stops gzip bombs. Real text compresses about tenfold. Checked only once the output is large. */
const MAX_GZIP_RATIO = 200;
const RATIO_CHECKED_FROM = 4 * 2 ** 20;

export interface TextFile {
  /** The name to show in messages. */
  name: string;
  open(): AsyncIterable<Buffer>;
  /** The encoding to use if there is no byte order mark. Set only where the user can choose it. */
  encoding?: string;
}

export const fileSource = (path: string, name: string = path): TextFile => ({
  name,
  open: () => createReadStream(path),
});

export function cannotRead(name: string, error: unknown): Fault {
  if (error instanceof Fault) return error;
  const code = (error as NodeJS.ErrnoException).code ?? "";
  if (code === "ENOENT") return invalid(`${name} does not exist. Check the path.`);
  if (code === "EISDIR") return invalid(`${name} is a folder. Name a file.`);
  if (code.startsWith("Z_")) return invalid(`${name} is a damaged or cut-off gzip file. Pack it again.`);
  return invalid(`Cannot read ${name}: ${messageOf(error)}`);
}

/** The source's bytes, unpacked if they are gzip. */
export async function* readBytes(source: TextFile): AsyncGenerator<Buffer> {
  let unpacked = 0;
  try {
    const input = source.open()[Symbol.asyncIterator]();
    const first = await input.next();
    if (first.done) return;
    const raw = (async function* () {
      try {
        for (let next: IteratorResult<Buffer> = first; !next.done; next = await input.next()) yield next.value;
      } finally {
        await input.return?.();
      }
    })();
    const gunzip =
      first.value[0] === 0x1f && first.value[1] === 0x8b ? createGunzip({ chunkSize: 2 ** 16 }) : undefined;
    const output: AsyncIterable<Buffer> = gunzip
      ? pipeline(Readable.from(raw, { objectMode: false }), gunzip, () => {})
      : raw;
    for await (const chunk of output) {
      unpacked += chunk.length;
      if (unpacked > MAX_FILE_BYTES) throw invalid(`${source.name} holds more than 8 GiB. Split it.`);
      if (gunzip && unpacked > RATIO_CHECKED_FROM && unpacked > gunzip.bytesWritten * MAX_GZIP_RATIO) {
        throw invalid(
          `${source.name} unpacks to over ${MAX_GZIP_RATIO} times its size. If it is sound, unpack it first.`,
        );
      }
      yield chunk;
    }
  } catch (error) {
    throw cannotRead(source.name, error);
  }
}

const BYTE_ORDER_MARKS = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };
const LINE_BREAK = /\n|\r(?!\n|$)/g;

export function checkEncoding(name: string): string {
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw invalid(
      `${quote(name)} is not a known encoding. Name one such as windows-1252, windows-1250, gbk or shift_jis.`,
    );
  }
}

/** The line breaks in `chunk` before the bytes that are not valid. Its first line may have begun in the chunk before. */
function breaksBeforeFault(chunk: Buffer | undefined, encoding: string, isFirst: boolean): number {
  const lines = new TextDecoder(encoding).decode(chunk, { stream: true }).split(LINE_BREAK);
  return Math.max(
    0,
    lines.findIndex((line, i) => (isFirst || i > 0) && line.includes("\ufffd")),
  );
}

/** The source's text, without a byte order mark. Bytes that are not valid in its encoding are refused. */
export async function* readText(source: TextFile, allowNul = false): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let line = 1;
  const refuse = (breaks: number, cause: string): Fault =>
    invalid(
      `${source.name}, line ${line + breaks}: ${cause}. Save the file as UTF-8` +
        (source.encoding ? ", or name its encoding with --encoding, such as windows-1252 or gbk." : "."),
    );
  function decode(chunk?: Buffer): string {
    const isFirst = !decoder;
    const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => chunk?.toString("hex", 0, 3).startsWith(mark));
    decoder ??= new TextDecoder(marked?.[1] ?? source.encoding, { fatal: true });
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const { encoding } = decoder;
      throw refuse(breaksBeforeFault(chunk, encoding, isFirst), `this is not valid ${encoding.toUpperCase()}`);
    }
  }
  const breaksIn = (text: string): number => text.match(LINE_BREAK)?.length ?? 0;
  for await (const chunk of readBytes(source)) {
    const text = decode(chunk);
    const nul = allowNul ? -1 : text.indexOf("\0");
    if (nul >= 0) throw refuse(breaksIn(text.slice(0, nul)), "a zero byte, so this is UTF-16 or not a text file");
    line += breaksIn(text);
    yield text;
  }
  yield decode();
}

export interface Lines {
  /** The number of the first line, from 1. */
  first: number;
  lines: string[];
}

/** The source's lines, in batches, whatever their line endings. */
export async function* readLines(
  source: TextFile,
  { maxChars = MAX_LINE_CHARS, allowNul = false }: { maxChars?: number; allowNul?: boolean } = {},
): AsyncGenerator<Lines> {
  let first = 1;
  let rest = "";
  let afterReturn = false;
  let blankLines = 0;
  for await (const chunk of readText(source, allowNul)) {
    const lines = (afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk).split(/\r\n?|\n/);
    if (chunk) afterReturn = chunk.endsWith("\r");
    lines[0] = rest + lines[0];
    if (lines[0].length > maxChars) {
      throw invalid(`${source.name}, line ${first}: longer than ${maxChars} characters. Check the file's line breaks.`);
    }
    blankLines = /\S/.test(chunk) ? 0 : blankLines + lines.length - 1;
    if (blankLines > MAX_BLANK_LINES) {
      throw invalid(`${source.name}, line ${first}: over ${MAX_BLANK_LINES} empty lines in a row. Remove them.`);
    }
    rest = lines.pop()!;
    if (lines.length > 0) yield { first, lines };
    first += lines.length;
  }
  if (rest) yield { first, lines: [rest] };
}

export async function readAll(source: TextFile, maxChars: number): Promise<string> {
  let text = "";
  for await (const chunk of readText(source)) {
    text += chunk;
    if (text.length > maxChars) throw invalid(`${source.name} is longer than ${maxChars} characters.`);
  }
  return text;
}
