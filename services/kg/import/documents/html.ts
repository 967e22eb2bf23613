// Reads the content of an HTML page. Markdown and DOCX are turned into HTML, and read here too.
import { Parser } from "htmlparser2";
import { invalid } from "../../../../libs/errors.ts";
import { MINOR, Outline, tidyText } from "./outline.ts";
import type { Page } from "./page.ts";

export const MAX_NESTING = 200;
const MAX_SPAN = 100;
const MAX_CELLS = 200_000;

const NOT_CONTENT = /^(script|style|noscript|template|svg|iframe|nav|footer|pre|select|textarea|del|s|strike|sup)$/;
const CHROME =
  /(^| )((site|main|top|page)[-_])?(nav|navbar|navigation|menu|breadcrumbs?|sidebar|toc|footer|contentinfo|cookies?([-_](banner|notice|consent|bar))?|headerlink|sr-only)( |$)/i;
const INLINE = /^(a|abbr|b|bdi|button|cite|code|data|em|font|i|img|ins|kbd|mark|q|small|span|strong|sub|time|u|wbr)$/;
/** A line break before "Label: " starts a new item, though HTML would run the lines together. */
const LABELLED_LINE = /\n *(?=\p{Lu}[\p{L} -]{1,30}: )/u;

type Attributes = Record<string, string | undefined>;

function isContent(tag: string, attributes: Attributes, open: string[]): boolean {
  if (NOT_CONTENT.test(tag) || attributes.hidden !== undefined || attributes.role === "banner") return false;
  if (/display: *none|line-through/.test(attributes.style ?? "")) return false;
  if (tag === "header" || tag === "aside") return open.some((each) => /^(main|article|section)$/.test(each));
  // The id of a heading is made from its words, which may be "Menu".
  const names = [attributes.role, attributes.class, /^(div|ul)$/.test(tag) && attributes.id];
  return /^(html|body|main)$/.test(tag) || !CHROME.test(names.filter(Boolean).join(" "));
}

/** A table's cells, with a merged cell repeated in each place that it covers. */
class Grid {
  readonly rows: string[][] = [];
  caption = "";
  row = -1;
  span: Attributes = {};
  size = 0;

  add(text: string): void {
    const [down = 1, across = 1] = [this.span.rowspan, this.span.colspan].map((span) =>
      Math.min(Number(span) || 1, MAX_SPAN),
    );
    const row = Math.max(this.row, 0);
    let column = 0;
    while (this.rows[row]?.[column] !== undefined) column++;
    for (let i = row; i < row + down; i++) {
      this.rows[i] ??= [];
      for (let j = column; j < column + across; j++) this.rows[i]![j] = text;
    }
    this.size += down * across + column / 10;
  }
}

export function parseHtml(html: string, file: string, knownTitle = ""): Page {
  const outline = new Outline(file);
  const open: string[] = [];
  let [text, unlinked, title, site] = ["", "", "", ""];
  /** The depth of the element whose content is being passed over. */
  let skippedAt: number | undefined;
  let grid: Grid | undefined;
  const take = (): string => {
    const taken = text;
    [text, unlinked] = ["", ""];
    return taken;
  };
  const flush = (): void => {
    if (!text) return;
    const [isLink, taken] = [!/[\p{L}\d]/u.test(unlinked), take()];
    const holder = open.findLast((tag) => /^(h[1-6]|summary|dt|title)$/.test(tag));
    const lines = (holder ? [taken] : taken.split(LABELLED_LINE)).map(tidyText).filter(Boolean);
    for (const line of lines) {
      if (holder === "title") title = line;
      else if (holder) outline.heading(Number(holder[1]) || MINOR, line);
      else if (!isLink) outline.text(line, open.filter((tag) => tag === "li").length);
    }
  };
  const parser = new Parser({
    onopentag(tag, attributes) {
      if (open.length >= MAX_NESTING)
        throw invalid(`${file} is nested more than ${MAX_NESTING} levels deep. Flatten it.`);
      if (attributes.property === "og:site_name") site = tidyText(attributes.content ?? "");
      if (skippedAt === undefined && !isContent(tag, attributes, open)) skippedAt = open.length;
      if (skippedAt === undefined && !INLINE.test(tag)) {
        // A table that holds headings or other tables is a page's layout.
        if (grid && /^(table|h[1-3])$/.test(tag) && grid.rows.length < 2) grid = undefined;
        if (grid) text += " ";
        else flush();
        if (tag === "table") grid ??= new Grid();
        if (grid && tag === "tr") grid.row++;
        if (grid && /^t[dh]$/.test(tag)) grid.span = attributes;
      }
      open.push(tag);
    },
    ontext(more) {
      if (skippedAt !== undefined) return;
      text += more;
      if (!open.includes("a")) unlinked += more;
    },
    onclosetag(tag) {
      if (skippedAt === undefined && !INLINE.test(tag)) {
        if (!grid) flush();
        else if (tag === "caption") grid.caption = tidyText(take());
        else if (/^t[dh]$/.test(tag)) grid.add(tidyText(take()));
        else if (tag === "table") {
          const rows = grid.rows.filter(Boolean).map((cells) => Array.from(cells, (cell) => cell ?? ""));
          if (rows.length > 0) outline.table(rows, grid.caption);
          grid = undefined;
        }
        if (grid && grid.size > MAX_CELLS)
          throw invalid(`${file} has a table of over ${MAX_CELLS} cells. Save that table as CSV.`);
        if (tag === "details" || tag === "dl") outline.endHeading(MINOR);
      }
      open.pop();
      if (skippedAt === open.length) skippedAt = undefined;
    },
  });
  parser.end(html);
  flush();
  // "Refunds | Norvika"
  const [own, ...others] = title.split(/ [|·–—-] /);
  const page = outline.page(knownTitle);
  const isHeaded = knownTitle || /<h1\b/i.test(html);
  return { ...page, title: isHeaded ? page.title : own || page.title, site: site || others.at(-1) };
}
