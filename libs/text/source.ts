// Text files as people save them: plain or gzipped, in UTF-8, UTF-16 or Windows-1252.
import { isAscii, isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Fault, invalid, messageOf } from "../errors.ts";

/** The most that one file may hold, once unpacked. */
export const MAX_FILE_BYTES = 8 * 2 ** 30;
export const MAX_LINE_CHARS = 2 ** 20;
/** As many as a spreadsheet has rows. */
const MAX_BLANK_LINES = 2 ** 20;
/** Real text packs about tenfold. The ratio is checked once the output is large enough to matter. */
const MAX_GZIP_RATIO = 200;
const RATIO_CHECKED_FROM = 4 * 2 ** 20;

export interface Source {
  /** What messages call it. */
  name: string;
  open(): AsyncIterable<Buffer>;
}

export const fileSource = (path: string, name: string = path): Source => ({ name, open: () => createReadStream(path) });

export function cannotRead(name: string, error: unknown): Fault {
  if (error instanceof Fault) return error;
  const code = (error as NodeJS.ErrnoException).code ?? "";
  if (code === "ENOENT") return invalid(`${name} does not exist. Check the path.`);
  if (code === "EISDIR") return invalid(`${name} is a folder. Name a file.`);
  if (code.startsWith("Z_")) return invalid(`${name} is a damaged or cut-off gzip file. Pack it again.`);
  return invalid(`Cannot read ${name}: ${messageOf(error)}`);
}

/** The source's bytes, unpacked if they are gzip. */
export async function* readBytes(source: Source): AsyncGenerator<Buffer> {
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

function utf16Of(head: Buffer): string | undefined {
  if ((head[0] === 0xff && head[1] === 0xfe) || (head[0] && head[1] === 0 && head[3] === 0)) return "utf-16le";
  if ((head[0] === 0xfe && head[1] === 0xff) || (head[0] === 0 && head[1] && head[2] === 0)) return "utf-16be";
  return undefined;
}

/** Whether `bytes` are UTF-8, allowing for a last character that the next chunk completes. */
const startsAsUtf8 = (bytes: Buffer): boolean =>
  isUtf8(bytes) ||
  [1, 2, 3].some((cut) => (bytes.at(-cut) ?? 0) >= 0xc2 && bytes.at(-1) !== 0x0a && isUtf8(bytes.subarray(0, -cut)));

/** The source's text, without a byte order mark. The first byte beyond ASCII decides between UTF-8 and Windows-1252. */
export async function* readText(source: Source, allowNul = false): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let first = true;
  const decode = (chunk: Buffer | undefined): string => {
    try {
      return decoder ? decoder.decode(chunk, { stream: chunk !== undefined }) : (chunk?.toString("latin1") ?? "");
    } catch {
      throw invalid(`${source.name} mixes text encodings or is cut off. Save it as UTF-8.`);
    }
  };
  for await (const chunk of readBytes(source)) {
    const wide = first ? utf16Of(chunk) : undefined;
    first = false;
    if (!decoder && (wide || !isAscii(chunk))) {
      decoder = new TextDecoder(wide ?? (startsAsUtf8(chunk) ? "utf-8" : "windows-1252"), { fatal: true });
    }
    const text = decode(chunk);
    if (!allowNul && text.includes("\0")) throw invalid(`${source.name} is not a text file. Save it as UTF-8 text.`);
    yield text;
  }
  yield decode(undefined);
}

export interface Lines {
  /** The number of the first line, from 1. */
  first: number;
  lines: string[];
}

/** The source's lines, in batches, whatever their line endings. */
export async function* readLines(
  source: Source,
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

/** A small file's whole text. */
export async function readAll(source: Source, maxChars: number): Promise<string> {
  let text = "";
  for await (const chunk of readText(source)) {
    text += chunk;
    if (text.length > maxChars) throw invalid(`${source.name} is longer than ${maxChars} characters.`);
  }
  return text;
}
