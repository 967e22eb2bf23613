// A PDF holds only placed text. Headings, paragraphs and tables are told by its sizes and gaps.
import { getDocumentProxy } from "unpdf";
import { groupBy, sum } from "../../../../libs/collections.ts";
import { Fault, invalid, messageOf } from "../../../../libs/errors.ts";
import { Outline, tidyText } from "./outline.ts";
import type { Page } from "./page.ts";

const MAX_PAGES = 2000;
/** A page with less text is a picture, perhaps with a page number or a scanner's stamp. */
const LEAST_CHARS = 30;
const BULLET = /^(?:[•●○◦▪■·*–-] ?(?!\d)|[•●▪-] |\d\d?[.)] )/;

interface Line {
  page: number;
  y: number;
  size: number;
  right: number;
  isCode: boolean;
  /** Runs of text with wide gaps between them. */
  cells: string[];
}

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

async function linesOf(pdf: Pdf, page: number): Promise<Line[]> {
  const { items, styles } = await (await pdf.getPage(page)).getTextContent();
  const lines: Line[] = [];
  for (const item of items) {
    if (!("str" in item) || !item.str.trim()) continue;
    const [x, y, size] = [item.transform[4], item.transform[5], Math.round(item.height)];
    const [text, isCode] = [
      item.str.replace(/[ﬀ-ﬆ]/g, (ligature) => ligature.normalize("NFKC")),
      styles[item.fontName]?.fontFamily === "monospace",
    ];
    const line = lines.at(-1);
    if (!line || Math.abs(line.y - y) > line.size / 2) {
      lines.push({ page, y, size, right: x + item.width, isCode, cells: [text] });
      continue;
    }
    const gap = (x - line.right) / line.size;
    if (gap > 1 && !BULLET.test(`${line.cells[0]} `.slice(0, line.cells.join("").length > 3 ? 0 : 4)))
      line.cells.push(text);
    else line.cells[line.cells.length - 1] += gap > 0.15 ? ` ${text}` : text;
    Object.assign(line, { right: x + item.width, isCode: isCode && line.isCode });
  }
  return lines;
}

const textOf = ({ cells }: Line): string => tidyText(cells.join(" "));

/** The value that most of the text has. */
function usual<T>(lines: Line[], of: (line: Line) => T): T {
  const weighed = [...groupBy(lines, of)].map(
    ([value, group]) => [value, sum(group.map((line) => textOf(line).length))] as const,
  );
  return weighed.sort((a, b) => b[1] - a[1])[0]![0];
}

/** Drops page numbers, and the lines that open or close most pages. */
function withoutMargins(pages: Line[][]): Line[] {
  const edges = pages.flatMap((lines) => [...new Set([...lines.slice(0, 1), ...lines.slice(-2)])]);
  const margins = [
    ...groupBy(edges, (line) => textOf(line).replace(/\bpage \d+( of \d+)?|^\d+( ?\/ ?\d+)?$/i, "")),
  ].flatMap(([text, lines]) => (!text || lines.length > Math.max(pages.length / 2, 1) ? lines : []));
  const dropped = new Set(margins);
  return pages.flat().filter((line) => !dropped.has(line));
}

function outlineOf(all: Line[], file: string): Outline {
  const outline = new Outline(file);
  const [bodySize, isTyped] = [usual(all, ({ size }) => size), usual(all, ({ isCode }) => isCode)];
  const lines = all.filter(({ isCode }) => isTyped || !isCode);
  const headingSizes = [...new Set(lines.map(({ size }) => size))]
    .filter((size) => size > bodySize * 1.1)
    .sort((a, b) => b - a);
  const margin = lines.reduce((most, { right }) => Math.max(most, right), 0);
  const continues = (last: Line, line: Line): boolean => {
    if (last.size !== line.size || last.cells.length !== line.cells.length) return false;
    if (line.cells.length > 1) return true;
    const [before, text] = [textOf(last), textOf(line)];
    if (BULLET.test(text)) return false;
    if (/^\p{Ll}/u.test(text) || /,$|\b(?:the|an?|of|to|for|is|are|in|within|and|or)$/.test(before)) return true;
    return (
      last.right > margin * 0.85 && before.length > 50 && !/[.!?:]$/.test(before) && last.y - line.y < 1.7 * line.size
    );
  };
  const runs: Line[][] = [];
  for (const [i, line] of lines.entries()) {
    if (i > 0 && continues(lines[i - 1]!, line)) runs.at(-1)!.push(line);
    else runs.push([line]);
  }
  for (const run of runs) {
    const { page, size, cells } = run[0]!;
    const text = run
      .map(textOf)
      .join("\n")
      .replace(/(?<=\w-)\n/g, "")
      .replaceAll("\n", " ");
    outline.pageNumber = page;
    if (cells.length > 1 && run.length > 1) outline.table(run.map((line) => line.cells.map(tidyText)));
    // A lone row has no header to say what its cells are, and a line of dots is from a table of contents.
    else if (cells.length > 2 || !text || text.includes("....")) continue;
    else if (headingSizes.includes(size)) outline.heading(Math.min(headingSizes.indexOf(size) + 1, 6), text);
    else outline.text(text.replace(BULLET, ""), BULLET.test(text) ? 1 : 0);
  }
  return outline;
}

export async function parsePdf(bytes: Buffer, file: string, notes: string[]): Promise<Page> {
  let pdf: Pdf | undefined;
  try {
    pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    if (pdf.numPages > MAX_PAGES) throw invalid(`${file} has over ${MAX_PAGES} pages. Split it.`);
    const pages: Line[][] = [];
    for (let page = 1; page <= pdf.numPages; page++) pages.push(await linesOf(pdf, page));
    const lines = withoutMargins(pages);
    const read = [...groupBy(lines, ({ page }) => page).values()].filter(
      (own) => own.map(textOf).join("").length >= LEAST_CHARS,
    );
    if (read.length === 0) throw invalid(`${file} is a scanned PDF: it has no text to read. Run OCR on it first.`);
    if (read.length < pages.length)
      notes.push(
        `${file} has no text on ${pages.length - read.length} of its ${pages.length} pages. If they are scanned, run OCR on it.`,
      );
    return outlineOf(lines, file).page();
  } catch (error) {
    if (error instanceof Fault) throw error;
    throw invalid(`${file} cannot be read as PDF (${messageOf(error)}). Save it again, without a password.`);
  } finally {
    await pdf?.destroy();
  }
}
