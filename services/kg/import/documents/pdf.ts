// A PDF holds only placed text. Headings, paragraphs and tables are told by its sizes and gaps.
import { getDocumentProxy } from "unpdf";
import { groupBy, sum } from "../../../../libs/collections.ts";
import { asValue } from "../../../../libs/english/values/written.ts";
import { Fault, invalid, messageOf } from "../../../../libs/errors.ts";
import { Outline, tidyText } from "./outline.ts";
import type { Page } from "./page.ts";

const MAX_PAGES = 2000;
/** A page with fewer words is a picture, perhaps with a page number or a scanner's stamp. */
const LEAST_WORDS = 4;
const BULLET = /^(?:[•●○◦▪■·*–-] ?(?!\d)|[•●▪-] |\d\d?[.)] )/;

/** A bullet or a number, which a tab sets off from its item. */
const MARKER = /^(?:[^\p{L}\d]|\d+(?:\.\d+)*\.|\d+(?:\.\d+)+|\(?\w\))$/u;

interface Line {
  page: number;
  y: number;
  size: number;
  left: number;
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
      lines.push({ page, y, size, left: x, right: x + item.width, isCode, cells: [text] });
      continue;
    }
    const gap = (x - line.right) / line.size;
    if (gap > 1 && !MARKER.test(line.cells.join())) line.cells.push(text);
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

/** Whether a line goes on with the paragraph or the heading of the one before it. */
function continues(last: Line, line: Line, margin: number): boolean {
  const [before, text] = [textOf(last), textOf(line)];
  if (last.size !== line.size || BULLET.test(text) || /^\p{Lu}[^:.]{1,30}: /u.test(text)) return false;
  if (/^\p{Ll}/u.test(text) || /,$|\b(?:the|an?|of|to|for|is|are|in|within|and|or)$/.test(before)) return true;
  const isFull = last.right + (text.indexOf(" ") + 3) * line.size * 0.6 > margin && before.length > 50;
  return isFull && !before.endsWith(":") && last.y - line.y < 1.7 * line.size;
}

/** The lines of each paragraph, heading and table. */
function runsOf(lines: Line[]): Line[][] {
  const margin = lines.reduce((most, { right }) => Math.max(most, right), 0);
  const isRow = (line: Line): boolean => line.cells.length > 1;
  // The rest of a cell that wraps stands alone, just under a row.
  const inTable = (line: Line, last: Line): boolean =>
    isRow(line) ||
    (line.size === last.size &&
      line.page === last.page &&
      last.y - line.y < 1.4 * line.size &&
      !/[.:]$/.test(textOf(line)));
  const runs: Line[][] = [];
  for (const [i, line] of lines.entries()) {
    const [run, last] = [runs.at(-1), lines[i - 1]!];
    if (run && (isRow(run[0]!) ? inTable(line, last) : !isRow(line) && continues(last, line, margin))) run.push(line);
    else runs.push([line]);
  }
  return runs;
}

/** Undefined if cells are merged, empty or wrapped, since a value could then land under the wrong heading. */
function rowsOf(run: Line[]): string[][] | undefined {
  const rows = run.map(({ cells }) => cells.map(tidyText));
  if (run[0]!.left > run[1]!.left + run[0]!.size && rows[0]!.length < rows[1]!.length) rows[0]!.unshift("");
  const isHeaded = rows[0]!.length === 2 || !rows[0]!.some(asValue);
  return isHeaded && rows.every(({ length }) => length === rows[0]!.length) ? rows : undefined;
}

function outlineOf(all: Line[], file: string, notes: string[]): Outline {
  const outline = new Outline(file);
  const [body, bodyLeft, isTyped] = [
    usual(all, ({ size }) => size),
    usual(all, ({ left }) => Math.round(left)),
    usual(all, ({ isCode }) => isCode),
  ];
  const lines = all.filter(({ isCode }) => isTyped || !isCode);
  const headingSizes = [...new Set(lines.map(({ size }) => size))]
    .filter((size) => size > body * 1.1)
    .sort((a, b) => b - a);
  const unread = new Set<number>();
  for (const run of runsOf(lines)) {
    const { page, size, left, cells } = run[0]!;
    const text = run
      .map(textOf)
      .join("\n")
      .replace(/(?<=\w-)\n/g, "")
      .replaceAll("\n", " ");
    const depth = Math.max(Math.round((left - bodyLeft) / (2.5 * body)), BULLET.test(text) ? 1 : 0);
    outline.pageNumber = page;
    if (cells.length > 2 || (cells.length > 1 && run.length > 1)) {
      const rows = run.length > 1 && rowsOf(run);
      if (rows) outline.table(rows);
      else unread.add(page);
    } else if (headingSizes.includes(size)) outline.heading(Math.min(headingSizes.indexOf(size) + 1, 6), text);
    // A line of dots is from a table of contents.
    else if (text && !text.includes("....")) outline.text(text.replace(BULLET, ""), depth > 3 ? 0 : depth);
  }
  if (unread.size > 0)
    notes.push(
      `Left out tables whose cells do not line up, on page ${[...unread].join(", ")} of ${file}. Import them as HTML, DOCX or CSV.`,
    );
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
      (own) => own.map(textOf).join(" ").split(" ").length >= LEAST_WORDS,
    );
    if (read.length === 0) throw invalid(`${file} is a scanned PDF: it has no text to read. Run OCR on it first.`);
    if (read.length < pages.length)
      notes.push(
        `${file} has no text on ${pages.length - read.length} of its ${pages.length} pages. If they are scanned, run OCR on it.`,
      );
    return outlineOf(lines, file, notes).page();
  } catch (error) {
    if (error instanceof Fault) throw error;
    throw invalid(`${file} cannot be read as PDF (${messageOf(error)}). Save it again, without a password.`);
  } finally {
    await pdf?.destroy();
  }
}
