import { MONTH_NAMES } from "../../../libs/days.ts";
import type { Literal, Node } from "./content.ts";
import { isIdentifier } from "./labels.ts";

const NONE: readonly string[] = [];
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };

const plain = { precision: 0, unit: "", lower: "", upper: "" };

export const textLiteral = (value: string): Literal => ({ ...plain, kind: "text", value });

/** Reads an ISO date. Without a stated precision it is as precise as it is written. */
export function dateLiteral(text: string, precision?: number): Literal | undefined {
  const match = /^([+-]?\d{1,12})(?:-(\d\d)(?:-(\d\d))?)?(?:[T ][\d:.]+(?:Z|[+-][\d:]+)?)?$/.exec(text);
  if (!match) return undefined;
  const [year, month, day] = [Number(match[1]), Number(match[2] ?? 0), Number(match[3] ?? 0)];
  // Every fourth year may be a leap year, as in the Julian calendar.
  const days = month === 2 ? (year % 4 === 0 ? 29 : 28) : [4, 6, 9, 11].includes(month) ? 30 : 31;
  if (month > 12 || day > days) return undefined;
  const known = Math.min(precision ?? 11, month === 0 ? 9 : day === 0 ? 10 : 11);
  const parts = [`${year < 0 ? "-" : ""}${String(Math.abs(year)).padStart(4, "0")}`, match[2], match[3]];
  return { ...plain, kind: "date", value: parts.slice(0, Math.max(known - 8, 1)).join("-"), precision: known };
}

function decimal(text: string): string | undefined {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?$/i.test(text) ? text.replace(/^\+/, "") : undefined;
}

export function quantityLiteral(text: string, unit = "", lower = "", upper = ""): Literal | undefined {
  const value = decimal(text);
  if (value === undefined) return undefined;
  return { kind: "quantity", value, precision: 0, unit, lower: decimal(lower) ?? "", upper: decimal(upper) ?? "" };
}

function dateLabel({ value, precision }: Literal): string {
  const [, yearText, month, day] = /^(-?\d+)(?:-(\d+))?(?:-(\d+))?$/.exec(value)!;
  const year = Number(yearText) > 0 ? Number(yearText) : 1 - Number(yearText);
  const era = Number(yearText) > 0 ? "" : " BC";
  const nth = (span: number, name: string): string => {
    const count = Math.ceil(year / span);
    return `the ${count}${SUFFIXES[ordinals.select(count)] ?? "th"} ${name}${era}`;
  };
  if (precision === 8) return `the ${Math.floor(year / 10) * 10}s${era}`;
  if (precision === 7) return nth(100, "century");
  if (precision === 6) return nth(1000, "millennium");
  return [day && Number(day), month && MONTH_NAMES[Number(month) - 1], `${year}${era}`].filter(Boolean).join(" ");
}

/** A date with its precision, as a period holds it. */
export const dateText = ({ value, precision }: Literal): string => (precision < 9 ? `${value}/${precision}` : value);

export function literalNode(literal: Literal): Node {
  const { kind, value, precision, unit } = literal;
  const vague = kind === "date" && precision < 6;
  const text = kind === "date" ? dateLabel(literal) : `${value} ${unit}`.trim();
  const id = kind === "date" && (precision >= 9 || vague) ? dateText(literal) : text;
  // A value that cannot be put in words still counts as an answer, but is never shown.
  return { id, label: vague || isIdentifier(unit) ? "" : text, description: "", aliases: NONE, types: NONE, literal };
}
