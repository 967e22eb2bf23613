// Whether a reader, or the judge, could take one value for another.
import { amountsIn } from "../english/values/amounts.ts";
import { isTime, timesIn } from "../english/values/codes.ts";
import { termOf } from "../english/values/terms.ts";
import { unitOf } from "../english/values/units.ts";
import type { Value } from "./study.ts";

/** Well outside the judge's tolerance of 2%. */
const MARGIN = 0.05;
const MINUTES_APART = 2;

const near = (x: number, y: number): boolean => Math.abs(x - y) <= MARGIN * Math.max(Math.abs(x), Math.abs(y));

/** A figure in its base unit. "Free" and "Unlimited" have no unit, and compare with any. */
function sizeOf({ kind, value, unit }: Value): { size: number; measure?: string } | undefined {
  const term = kind === "text" ? termOf(value) : undefined;
  if (term?.kind === "free" || term?.kind === "unlimited") return { size: term.kind === "free" ? 0 : Number.MAX_VALUE };
  const amount =
    kind === "quantity"
      ? { value: Number(value), unit: unitOf(unit) }
      : term && "amount" in term && amountsIn(term.amount).amounts[0];
  if (!amount) return undefined;
  const measure = amount.unit ? `${amount.unit.kind}${amount.unit.code ?? ""}${amount.unit.per ?? ""}` : unit;
  return { size: amount.unit?.toBase(amount.value) ?? amount.value, measure };
}

/** Undefined for two texts that are no values, which are compared as names. */
export function tooClose(a: Value, b: Value): boolean | undefined {
  const [x, y] = [Number.parseFloat(a.value), Number.parseFloat(b.value)];
  if (a.kind === "date" && b.kind === "date")
    return Math.abs(x - y) <= 10 ** Math.max(9 - Math.min(a.precision, b.precision), 0);
  if (a.kind === "quantity" && b.kind === "quantity" && a.unit === b.unit) {
    const within = (value: number, { lower, upper }: Value): boolean =>
      lower !== "" && upper !== "" && value >= Number(lower) && value <= Number(upper);
    return near(x, y) || within(x, b) || within(y, a);
  }
  const [ours, theirs] = [sizeOf(a), sizeOf(b)];
  if (ours && theirs) {
    const cannotCompare = ours.measure !== undefined && theirs.measure !== undefined && ours.measure !== theirs.measure;
    return cannotCompare || near(ours.size, theirs.size);
  }
  if (a.kind !== "text" || b.kind !== "text") return false;
  if (!isTime(a.value) || !isTime(b.value)) return undefined;
  const [first, second] = [a, b].map(({ value }) => timesIn(value)[0]!);
  return first!.some((time) => second!.some((other) => Math.abs(time - other) <= MINUTES_APART));
}
