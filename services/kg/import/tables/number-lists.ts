// "38,40" is two sizes in one column, and a number with a decimal comma in another.
import { isCounted, splitHeading } from "./units.ts";

const NUMBERS = /^\d+(?:\.\d+)?(?:, ?\d+(?:\.\d+)?)+$/;
const GROUPED = /^[1-9]\d{0,2}(?:(?:,\d\d)*|(?:,\d{3})*),\d{3}(?:\.\d+)?$|^[1-9]\d{0,2}(?:\.\d{3})+,\d+$/;

/** Whether the commas of these cells join lists of numbers. "maybe" when they could as well be decimal commas. */
export function numberLists(heading: string, sample: string[]): "yes" | "no" | "maybe" {
  const cells = sample.map((cell) => cell.trim()).filter((cell) => cell.includes(","));
  if (cells.length === 0 || !cells.every((cell) => NUMBERS.test(cell))) return "no";
  if (cells.some((cell) => !GROUPED.test(cell) && /, |,.*,|\./.test(cell))) return "yes";
  const { name, unit } = splitHeading(heading);
  if (isCounted(name) || cells.some((cell) => /,0|^0,|,.*,|\./.test(cell))) return "no";
  const pairs = cells.map((cell) => cell.split(",").map(Number) as [number, number]);
  const plural = /[^su]s\b/i.test(name);
  const rising = pairs.every(([a, b]) => a < b && b <= 2 * a);
  if (plural && rising && pairs.every(([a, b]) => a >= 10 && b < 100)) return "yes";
  const firsts = new Set(sample.map((cell) => Number.parseInt(cell, 10)));
  const recurs = 2 * pairs.filter(([, b]) => firsts.has(b)).length > pairs.length;
  return !unit && (plural ? rising || recurs : rising && recurs) ? "maybe" : "no";
}
