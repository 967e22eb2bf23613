// Markdown, MDX and plain text.
import MarkdownIt from "markdown-it";
import { MAX_NESTING, parseHtml } from "./html.ts";
import type { Page } from "./page.ts";

/** Deeper than our own limit, since markdown-it drops what lies past its own without a word. */
const options = { maxNesting: MAX_NESTING + 10 };
const PARSERS = {
  markdown: new MarkdownIt({ ...options, html: true }),
  // In these two, indented text is not code.
  mdx: new MarkdownIt({ ...options, html: true }).disable("code"),
  text: new MarkdownIt(options).disable("code"),
};

const FRONT_MATTER = /^(---|\+\+\+) *\n(?:.*\n){0,200}?\1 *(?:\n|$)/;
const PANELS = "Tab|TabItem|Accordion|Card|Collapse|Expandable";

/** Removes the syntax that site generators add to Markdown. A tab or a panel keeps its label, as a heading. */
const withoutExtensions = (markdown: string): string =>
  markdown
    .replace(/^(?:import .*['"];?|export (?:const|default) .*(?:\n[ }\]].*)*|:::.*|!!! .*)$/gm, "")
    .replace(/\{\/\*[^{}]*\*\/\}|\{%[^{}]*%\}|\{#[\w-]+\}|\[![A-Z]+\]|\[\^\w+\]:?/g, "")
    .replace(/\]\(\{\{[^{}()]*\}\}/g, "](#")
    .replace(
      new RegExp(`<(?:${PANELS}) [^<>]*?\\b(?:title|label)="([^"<>]*)"[^<>]*>`, "g"),
      "\n<summary>$1</summary>\n\n",
    )
    .replace(new RegExp(`</(?:${PANELS})>`, "g"), "\n<details></details>\n\n")
    .replace(/<\/?[A-Z][a-z][\w.]*(?:\s[^<>]*)?\/?>/g, "");

/** In plain text, a short line or a finished sentence ends its paragraph if the next line starts anew. */
const withParagraphs = (text: string): string =>
  text.replace(/^([ \t]*)[•·▪‣–] /gm, "$1- ").replace(/(^[^\n|]{1,44}|[.!?:])\n(?=\p{Lu})/gmu, "$1\n\n");

const NOT_SHOWN = /\]\([^()\n]*\)|\]\[[^[\]\n]*\]|<\/?[a-z][^<>]*>|&#?\w+;/gi;
const NOT_LETTER = /[^\p{L}\p{N}]/gu;

/** Finds rendered text in its source, by its letters and digits alone. */
function quoter(source: string): Page["verbatim"] {
  let letters: string | undefined;
  const places: number[] = [];
  let from = 0;
  return (text) => {
    letters ??= source
      .replace(NOT_SHOWN, (hidden) => " ".repeat(hidden.length))
      .replace(/([\p{L}\p{N}]+)|[^\p{L}\p{N}]+/gu, (_, word: string = "", at: number) => {
        for (let i = 0; i < word.length; i++) places.push(at + i);
        return word;
      });
    const wanted = text.replace(NOT_LETTER, "");
    const next = letters.indexOf(wanted, from);
    const at = next < 0 ? letters.indexOf(wanted) : next;
    if (at < 0 || !wanted) return text;
    from = at;
    const [start, end] = [places[at]!, places[at + wanted.length - 1]! + 1];
    const before = /(?:\| *)?[^\s\p{L}\p{N}>]*$/u.exec(source.slice(Math.max(start - 8, 0), start))![0];
    const after = /^(?:\]\([^()\n]*\)|[^\s\p{L}\p{N}<])*(?:(?: [^\n\p{L}\p{N}]*)?\|)?/u.exec(
      source.slice(end, end + 500),
    )![0];
    return before + source.slice(start, end) + after;
  };
}

export function parseMarkdown(written: string, file: string, dialect: keyof typeof PARSERS): Page {
  const source = written.replace(/\r\n?/g, "\n");
  const frontMatter = FRONT_MATTER.exec(source)?.[0] ?? "";
  const title = /^title *[:=] *["']?([^|>\n].*?)["']?$/m.exec(frontMatter)?.[1];
  const body = source.slice(frontMatter.length);
  const html = PARSERS[dialect].render(dialect === "text" ? withParagraphs(body) : withoutExtensions(body));
  return { ...parseHtml(html, file, title), verbatim: quoter(body) };
}
