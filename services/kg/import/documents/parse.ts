// Tells documents from other files, and parses them. Each parser is loaded when it is first needed.
import { groupBy } from "../../../../libs/collections.ts";
import { invalid } from "../../../../libs/errors.ts";
import { readAll, readBytes, type TextFile } from "../../../../libs/text/source.ts";
import type { Page } from "./page.ts";

const MAX_TEXT_CHARS = 2 ** 22;
const MAX_BINARY_BYTES = 2 ** 26;

export type DocumentFormat = "markdown" | "mdx" | "text" | "html" | "pdf" | "docx";

export interface DocumentFile {
  source: TextFile;
  format: DocumentFormat;
}

/** The format, where the extension or the first bytes settle it. */
export function documentFormat(extension: string, magic: string): DocumentFormat | undefined {
  if (extension === "pdf" || magic.startsWith("%PDF-")) return "pdf";
  if (extension === "docx" || extension === "mdx") return extension;
  if (/^(md|markdown)$/.test(extension)) return "markdown";
  return /^x?html?$/.test(extension) ? "html" : undefined;
}

/** Whether the start of a text file is prose, and not rows of cells. */
export function isProse(text: string): boolean {
  const lines = text
    .split(/[\r\n]+/, 50)
    .map((line) => line.slice(0, 2000).replace(/"[^"]*"/g, "x"))
    .filter((line) => line.trim());
  const isSentence = (text: string): boolean => /(\p{L}\S* +\S.*){2}[.!?:]$/u.test(text.trim().slice(-80));
  const isTable = ["\t", ",", ";", "|"].some((separator) => {
    const rows = lines.map((line) => line.trimStart().split(separator)).filter((cells) => cells.length > 1);
    const [usual = []] = [...groupBy(rows, (cells) => cells.length).values()].sort((a, b) => b.length - a.length);
    const isHeaded = separator === "\t" || usual[0]?.every((cell) => !isSentence(cell) && cell.split(" ").length < 7);
    return usual.length > lines.length * 0.6 && isHeaded && !isSentence(separator === "," ? usual[0]!.join() : "");
  });
  return !isTable && lines.some((line) => !line.includes("\t") && /(\S+ +){2}\S/.test(line.slice(0, 200)));
}

async function bytesOf(source: TextFile): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readBytes(source)) {
    size += chunk.length;
    if (size > MAX_BINARY_BYTES) throw invalid(`${source.name} is larger than 64 MiB. Split it.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** `file` is the name that evidence gives. */
export async function parseDocument({ source, format }: DocumentFile, file: string, notes: string[]): Promise<Page> {
  if (format === "pdf") return (await import("./pdf.ts")).parsePdf(await bytesOf(source), file, notes);
  if (format === "docx") return (await import("./docx.ts")).parseDocx(await bytesOf(source), file);
  const text = await readAll(source, MAX_TEXT_CHARS);
  if (format === "html") return (await import("./html.ts")).parseHtml(text, file);
  return (await import("./markdown.ts")).parseMarkdown(text, file, format);
}
