// Reads the cells of a column that are neither numbers nor names: ticks, dashes, "Unlimited", "Up to 5", times of day.
import { termOf, withoutFootnotes } from "../../../../libs/english/values/terms.ts";
import type { Literal } from "../../graph/content.ts";
import { textLiteral } from "../../graph/literal.ts";
import { isDurationName, timeOfDay } from "./times.ts";
import { isPriceName } from "./units.ts";

const DASH = /^[-–—−]{1,3}$/;
/** These mean yes or no only in a column that holds nothing else. */
const LETTERS: Record<string, string> = { y: "yes", n: "no", x: "yes" };
const DIGITS: Record<string, string> = { 1: "yes", 0: "no" };
const FLAG_NAME =
  /^(?:is|has|have|can|allows?|includes?|supports?|requires?) |^in stock$|\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|\w+(?:proof|[ai]ble)|vegan|vegetarian|included|allowed|supported|free|friendly)$/i;
/** Everything has these, so a dash means that the value is not known. */
const MEASURE_NAME = /\b(?:weight|height|width|depth|length|size|dimensions?|colou?r|date|year|type|category|brand)\b/i;
/** The least share of yes and no in a column of names. Below it, "No" is a name, as nobelium's symbol is. */
const LEAST_SHARE_AMONG_NAMES = 0.2;

const WRITTEN = { unlimited: "Unlimited", free: "Free", always: "24/7", yes: "yes", no: "no" };

/** What the columns of one table share. */
export interface TableTerms {
  /** Whether some column writes a dash for no. */
  hasDashesForNo: boolean;
}

/** All of a column's cells are seen before any is read. */
export class Terms {
  readonly #name: string;
  readonly #table: TableTerms;
  readonly #isDuration: boolean;
  readonly #namesFlag: boolean;
  readonly #seen = { yes: 0, no: 0, dashes: 0, letters: 0, ys: 0, xs: 0, digits: 0, terms: 0, others: 0 };

  constructor(name: string, table: TableTerms) {
    this.#name = name;
    this.#table = table;
    this.#isDuration = isDurationName(name);
    this.#namesFlag = FLAG_NAME.test(name);
  }

  /** Whether the cell is a term or a dash, and so says nothing of whether the others are numbers or names. */
  see(text: string): boolean {
    const seen = this.#seen;
    const kind = DASH.test(text) ? "dashes" : (termOf(text)?.kind ?? (this.#time(text) && "terms"));
    if (kind) seen[kind === "yes" || kind === "no" || kind === "dashes" ? kind : "terms"]++;
    else if (/^[ynx]$/i.test(text)) seen[/y/i.test(text) ? "ys" : /x/i.test(text) ? "xs" : "letters"]++;
    else if (this.#namesFlag && /^[01]$/.test(text)) seen.digits++;
    else seen.others++;
    if (kind && seen.yes > 0 && seen.dashes > 0) this.#table.hasDashesForNo = true;
    return Boolean(kind);
  }

  /** Whether the column holds terms and nothing else. A column of N alone may be a compass direction, and X and Y are axes. */
  get areAll(): boolean {
    const { yes, no, letters, ys, xs, digits, terms, others } = this.#seen;
    if (others > 0 || (xs > 0 && ys > 0) || (letters > 0 && yes + ys === 0)) return false;
    return yes + no + ys + xs + digits + terms > 0;
  }

  /** `amongNames` says that the column's other cells are names. */
  read(text: string, amongNames: boolean): Literal | undefined {
    const { yes, no, ys, xs, dashes, terms, others } = this.#seen;
    if (text.length === 1 && this.areAll) {
      // Beside ticks, an x is a cross.
      const flag = /x/i.test(text) && yes > 0 ? "no" : (LETTERS[text.toLowerCase()] ?? DIGITS[text]);
      if (flag) return textLiteral(flag);
    }
    if (yes + no + dashes + terms === 0) return undefined;
    if (DASH.test(text)) {
      const isOptional = !MEASURE_NAME.test(this.#name) && !isPriceName(this.#name);
      // Beside crosses, a dash is a third thing, such as "does not apply".
      const isNo = no === 0 && (yes + ys + xs > 0 || (this.#table.hasDashesForNo && isOptional));
      return isNo ? textLiteral("no") : undefined;
    }
    const term = termOf(text);
    if (!term) return this.#time(text);
    if ("amount" in term) return textLiteral(`${term.kind === "from" ? "From" : "Up to"} ${term.amount}`);
    const isFlag = term.kind === "yes" || term.kind === "no";
    // "Available" beside "Sold out" is one status of several, and "Free" beside "Plus" is a plan.
    const isName = !isFlag || /\p{L}{4}/u.test(text) || yes + no < LEAST_SHARE_AMONG_NAMES * (yes + no + others);
    const isSymbol = isFlag && !/\p{L}/u.test(withoutFootnotes(text));
    return amongNames && isName && !isSymbol ? undefined : textLiteral(WRITTEN[term.kind]);
  }

  #time(text: string): Literal | undefined {
    const time = this.#isDuration ? undefined : timeOfDay(text);
    return time ? textLiteral(time) : undefined;
  }
}
