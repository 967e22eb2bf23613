// Compares a figure with a value of the graph.
import type { Amount } from "../../english/values/amounts.ts";
import { type Agreement, compareAmounts, toleranceFor } from "../../english/values/compare.ts";
import type { Unit } from "../../english/values/units.ts";
import type { Attribute, KnownFact, KnownValue } from "../knowledge.ts";

const TOLERANCES = { tolerance: 0.02, relationTolerances: new Map<string, number>() };
/** "About 2 kg" contradicts only a value that is further off than this share. */
const ROUGH = 0.08;
/** A wrong value is seldom many times the right one. A figure that far off is likelier to be about something else. */
export const NEAR = 1.7;
export const PLAUSIBLE = 3;

export const unitFor = ({ attribute, value }: KnownFact): Unit | undefined => value.amount!.unit ?? attribute.unit;

export const isSameUnit = (a: Unit | undefined, b: Unit | undefined): boolean =>
  a === b || (a?.kind === b?.kind && a?.toBase(1) === b?.toBase(1));

/** The larger of a figure and a fact's value, over the smaller. Small counts, zero and "unlimited" are near all. */
export function ratioOf({ value, unit }: Amount, fact: KnownFact): number {
  const [own, truth] = [unitFor(fact), fact.value.amount!.value];
  const given = unit && own && !isSameUnit(unit, own) ? own.fromBase(unit.toBase(value)) : value;
  const [low, high] = [Math.min(given, truth), Math.max(given, truth)];
  if (low <= 0 || truth === Number.MAX_SAFE_INTEGER) return NEAR;
  return Number.isInteger(low) && high - low === 1 ? Math.min(high / low, NEAR) : high / low;
}

export function agreementOf(given: Amount, { amount }: KnownValue, { label, unit }: Attribute): Agreement {
  if (!amount) return "absent";
  const expected = { ...amount, unit: amount.unit ?? unit };
  if (
    given.value === expected.value &&
    given.upTo === expected.upTo &&
    isSameUnit(given.unit, expected.unit) &&
    !given.unit?.code
  )
    return "same";
  const tolerance = toleranceFor(expected, { text: label, facts: [] }, TOLERANCES, false);
  // A reply copies its figures, so one in the graph's own unit and precision has no cause to be 2% off.
  const decimals = (value: number | string): number => String(value).split(".")[1]?.length ?? 0;
  const places = decimals(given.scaled ? given.value : (given.digits ?? given.value));
  const isCopied =
    !given.rounded &&
    given.step <= 1 &&
    (!given.unit || isSameUnit(given.unit, expected.unit)) &&
    places >= decimals(expected.value);
  const agreement = compareAmounts(given, expected, isCopied ? { share: 0, rounds: false } : tolerance);
  if (agreement !== "different" || isCopied) return agreement;
  const value = given.unit && expected.unit ? expected.unit.fromBase(given.unit.toBase(given.value)) : given.value;
  if (given.unit?.kind !== expected.unit?.kind && given.unit && expected.unit) return agreement;
  const isRough = given.rounded && !/up to $/i.test(given.before ?? "");
  const isConverted = given.unit && expected.unit && !isSameUnit(given.unit, expected.unit);
  const slack = isRough ? ROUGH * expected.value : isConverted ? 0.04 * expected.value : 0.5 * 10 ** -places;
  return Math.abs(value - expected.value) <= Math.abs(slack) + 1e-9 ? "vague" : agreement;
}
