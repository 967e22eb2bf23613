// What a workbook's styles say about its cells: the number format, and whether text is struck out.
import { getOrAdd } from "../../../../libs/collections.ts";
import { type NumberFormat, numberFormat } from "./xlsx-cell.ts";
import { type Attributes, isTrue, type Workbook } from "./xlsx-parts.ts";

export interface Styles {
  formatOf(style: number): NumberFormat;
  isStruck(style: number): boolean;
  /** The conditional formats that strike out. */
  strikeRules: Set<number>;
}

const strikes = (tag: string, { val = "1" }: Attributes): boolean => tag === "strike" && isTrue(val);

export async function readStyles(book: Workbook, from1904: boolean): Promise<Styles> {
  const codes = new Map<number, string | undefined>();
  const struckFonts = new Set<number>();
  const strikeRules = new Set<number>();
  const styles: { format: number; font: number }[] = [];
  let [font, rule, inRule] = [-1, -1, false];
  await book.read("xl/styles.xml", {
    open(tag, attributes, parent) {
      const format = Number(attributes.numFmtId ?? 0);
      if (tag === "numFmt" && parent === "numFmts") codes.set(format, attributes.formatCode);
      if (tag === "xf" && parent === "cellXfs") styles.push({ format, font: Number(attributes.fontId ?? 0) });
      if (tag === "dxf") rule++;
      if (tag === "font") inRule = parent === "dxf";
      if (tag === "font" && !inRule) font++;
      if (strikes(tag, attributes)) (inRule ? strikeRules : struckFonts).add(inRule ? rule : font);
    },
  });
  const formats = new Map<number, NumberFormat>();
  return {
    formatOf(style) {
      const id = styles[style]?.format ?? 0;
      return getOrAdd(formats, id, () => numberFormat(id, codes.get(id), from1904));
    },
    isStruck: (style) => struckFonts.has(styles[style]?.font ?? 0),
    strikeRules,
  };
}

/** Text in runs. A run with a font of its own is struck out or not; any other follows its cell. */
export type RichText = string | { text: string; struck: boolean | undefined }[];

/** XML cannot hold control characters, so Excel writes them as `_x000D_`. */
export const unescaped = (text: string): string =>
  text.replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** Gathers the runs of a shared or an inline string. */
export class Runs {
  #runs: Exclude<RichText, string> = [];
  #struck: boolean | undefined;

  open(tag: string, attributes: Attributes): void {
    if (tag === "rPr") this.#struck = false;
    if (strikes(tag, attributes)) this.#struck = true;
  }

  close(tag: string, text: string, parent: string | undefined): void {
    if (tag === "t" && parent !== "rPh") this.#runs.push({ text: unescaped(text), struck: this.#struck });
    if (tag === "r") this.#struck = undefined;
  }

  take(): RichText {
    const runs = this.#runs;
    if (runs.length === 0) return "";
    this.#runs = [];
    return runs.every(({ struck }) => struck === undefined) ? runs.map(({ text }) => text).join("") : runs;
  }
}

/** The text that is not struck out, and whether any was. */
export function standingText(rich: RichText, cellStruck: boolean): { text: string; struck: boolean } {
  if (typeof rich === "string") return { text: cellStruck ? "" : rich, struck: cellStruck && rich !== "" };
  const kept = rich.filter(({ struck = cellStruck }) => !struck);
  const text = kept.map((run) => run.text).join("");
  if (kept.length === rich.length) return { text, struck: false };
  // What joined the struck-out part to the rest goes with it.
  return { text: text.replace(/^[\s,;|/→]+|(?<![\s,;|/])[\s,;|/]+$/g, ""), struck: true };
}
