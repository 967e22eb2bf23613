// Finds the amounts of a reply that answer the question, and compares them with the expected one.

import { stemmer } from "stemmer";
import type { Question } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { abstains } from "../reading/declining.ts";
import { matchesOf } from "../reading/patterns.ts";
import { type Agreement, bestAgreement, type Comparison, type Tolerances } from "./agreement.ts";
import { type Amount, amountsIn } from "./amounts.ts";
import { SCALES } from "./numerals.ts";
import { roleOf } from "./roles.ts";
import { periodOf } from "./terms.ts";
import { compareAmounts, lastDigit, PRICE, toleranceFor } from "./tolerance.ts";
import { inSterling, isMoney, leadingUnit, unitOf } from "./units.ts";

const ASKS_DIFFERENCE =
  /\b(?:discount|sav(?:e|ings?)|extra|additional|surcharge|difference|how (?:much|many) (?:more|less|\w+er))\b/i;

const ASKS_ROUNDING = /\b(?:round(?:ed)? (?:\w+ ){0,2}to|decimal places?|nearest)\b/i;

const SCALE_ASKED = /\bin (?:\S+ ){0,2}?(thousand|million|billion)s?\b/i;

/** The unit and the scale in which a question wants its answer: "in kg", "in USD millions", "how many days". */
export function unitAsked(question: string): { unit: Amount["unit"]; scale: number } {
  const units = matchesOf(question, /\b(?:in(?: units of)?|how many) (?=\S)/gi).map(({ index, 0: words }) =>
    leadingUnit(question.slice(index + words.length, index + 60).replace(/^percents/, "percent")),
  );
  return { unit: units.find(Boolean)?.unit, scale: SCALES[SCALE_ASKED.exec(question)?.[1]?.toLowerCase() ?? ""] ?? 1 };
}

const times = (amount: Amount, factor: number): Amount => ({
  ...amount,
  value: amount.value * factor,
  step: amount.step * factor,
  ...(amount.upTo !== undefined && { upTo: amount.upTo * factor }),
});

/** "1:30" where a duration is expected, as hours and minutes or as minutes and seconds, whichever is nearer. */
const inDuration = (text: string, { value, unit }: Amount): string =>
  text.replace(
    /\b(\d{1,3}):([0-5]\d)(?::([0-5]\d))?\b(?! ?[ap]\.?m\b)(?: (?:hours?|min\w*))?/g,
    (_, first, second, third) => {
      const short = Number(first) * 60 + Number(second);
      return `${third || unit!.toBase(value) > 8 * short ? short * 60 + Number(third ?? 0) : short} seconds`;
    },
  );

const stemsOf = (text: string): string[] => (text.toLowerCase().match(/\p{L}{3,}/gu) ?? []).map(stemmer);

/** "A loss of 5" is -5, and accounts show spending with a minus sign. */
const FALL = /\b(?:loss|deficit|decreas|declin|drop|fell|down|below zero|outflow)/i;

const OUTFLOW = /\b(?:expen[ds]|capex|paid|pay|spen[dt]|costs?)/i;

/** Accounts write -1200 as (1200). */
const isBracketed = ({ before = "", after = "" }: Amount): boolean => before.endsWith("(") && after.startsWith(")");

const NOTHING = /\b(?:no|none|nil|nothing|(?:not|n't) (?:\w+ ){1,2}any)\b/i;

const FREE =
  /(?:^|\b(?:is|are|it's|'re|completely|totally|entirely|for) )free\b(?! (?:plan|tier|trial|shipping|on|over))|\b(?:no (?:charge|cost|fee)|costs? (?:you )?nothing|free of charge)\b/i;

export const UNLIMITED =
  /(?<!\b(?:not|for|to|need|want) |n't (?:\w+ )?)\b(?:unlimited|unmetered|no (?:[\w-]+ ){0,2}(?:limits?|caps?|maximum)|(?:not|\w+n't) (?:\w+ ){0,2}(?:limit(?:ed)?|cap(?:ped)?)|without (?:an?y? )?limits?|as (?:many|much) (?:\w+ ){0,2}as you|any number)\b|∞/i;

/** The period of a rate, from the words after its figure or those of a question: "/mo", "a year", "billed annually". */
export const periodIn = (words: string): string | undefined =>
  matchesOf(words, /(?:\/ ?|\b(?:per|an?|each|every) )(\w+)|\b(\w+ly|annual)\b/g)
    .map(([, noun, adverb]) => periodOf(noun ?? adverb!))
    .find(Boolean);

export function amountComparison(written: Amount, question: Question, settings: Tolerances): Comparison {
  const asked = unitAsked(question.text);
  const scale = written.scaled ? 1 : asked.scale;
  // A figure in millions is itself rounded: 0.40 billion is known to its first decimal.
  const step = lastDigit(written);
  const inFull = scale > 1 ? times({ ...written, step, rounded: true }, scale) : written;
  const expected = { ...inFull, unit: written.unit ?? asked.unit };
  const tolerance = toleranceFor(expected, question, settings, scale > 1 || ASKS_ROUNDING.test(question.text));
  const asksRounding = scale === 1 && ASKS_ROUNDING.test(question.text);
  const asksDifference = ASKS_DIFFERENCE.test(question.text);
  const repeated = amountsIn(question.text).amounts;
  const counted = new Set(
    stemsOf(question.text.replace(/\b(?:the|and|for|how|many|does|has|have|are|with)\b|\b\p{Lu}\w+/gu, "")),
  );
  const period = isMoney(expected.unit) ? periodIn(`per ${expected.unit!.per} ${question.text}`) : undefined;
  // A table that has the attribute in a second unit too names each by its unit, as in "price in EUR".
  const hasTwin = Boolean(unitOf(/ in (\S+)$/.exec(question.facts.at(-1)?.relationLabel ?? "")?.[1] ?? "?"));
  const isOtherMeasure = ({ unit, before = "", after = "" }: Amount): boolean => {
    const own = period && (periodIn(after.split(/[,.;(]|\d/)[0]!) ?? periodIn(before.replace(/.*[,.;(\d]/s, "")));
    if (own) return own !== period;
    if (!hasTwin) return false;
    if (!unit) return /^ ?\p{L}+ ?(?:\/|per )/u.test(after);
    return (
      isMoney(unit) && (unit.kind !== expected.unit?.kind || Boolean(unit.code && unit.code !== expected.unit.code))
    );
  };
  const agreementOf = (given: Amount, claim: string): Agreement => {
    const isShare = given.unit?.kind === "percent" && !expected.unit;
    const isFraction = expected.unit?.kind === "percent" && !given.unit && Math.abs(given.value) < 1;
    const factors = [
      1,
      expected.value < 0 && (FALL.test(claim) || isBracketed(given)) ? -1 : 1,
      scale > 1 && given.value < 0 && OUTFLOW.test(question.text) ? -1 : 1,
      given.scaled ? 1 : scale,
      isShare ? 0.01 : isFraction ? 100 : 1,
    ];
    const readings = [...new Set(factors)].map((factor) => times(given, factor));
    // An answer that was rounded as the question asks agrees with any figure that rounds to it.
    if (asksRounding && readings.some(({ value }) => Math.abs(value - expected.value) <= step / 2)) return "same";
    const agreement = bestAgreement(readings.map((reading) => compareAmounts(reading, expected, tolerance)));
    if (agreement !== "different") return agreement;
    // Rounding the steps of a calculation can move its last digit by one.
    const isOffByOne =
      asksRounding && step < 1 && readings.some(({ value }) => Math.abs(value - expected.value) < 1.5 * step);
    // A figure copied from accounts that are kept in thousands.
    const isInThousands =
      scale > 1 && !given.scaled && compareAmounts(times(given, 1000), expected, tolerance) === "same";
    return isOffByOne || isInThousands || isOtherMeasure(given) ? "vague" : agreement;
  };
  const compare: Comparison = (claim, loosely) => {
    const text =
      expected.unit?.kind === "pound"
        ? inSterling(claim)
        : expected.unit?.kind === "s"
          ? inDuration(claim, expected)
          : claim;
    const { amounts, rest } = amountsIn(loosely ? text.replace(/\ba single /i, "1 ") : text);
    if (amounts.length === 0 || expected.value === 0) {
      const isFree = (isMoney(expected.unit) || PRICE.test(question.text)) && FREE.test(claim);
      if (isFree && (loosely || expected.value === 0)) return expected.value === 0 ? "same" : "different";
      if (
        expected.value === 0 &&
        NOTHING.test(claim) &&
        !abstains(claim) &&
        amounts.every((each) => roleOf(each) !== "value")
      )
        return "same";
      if (amounts.length === 0)
        return !isMoney(expected.unit) &&
          UNLIMITED.test(claim) &&
          /^(?:how m|does|is|can)|number of/i.test(question.text)
          ? "different"
          : "absent";
    }
    // Each number of the question may be repeated once without being an answer, unless it comes with another unit.
    const stated = /\p{L}/u.test(rest) ? [...repeated] : [];
    const own = amounts.filter((amount) => {
      const at = stated.findIndex(
        ({ value, unit }) => value === amount.value && (!amount.unit || unit?.kind === amount.unit.kind),
      );
      return at < 0 || !stated.splice(at, 1);
    });
    const isLikely = (amount: Amount): boolean =>
      // A year or a rank is what some questions expect, and a unit that we do not know is still a unit.
      (amount.value === expected.value &&
        (amount.ordinal ||
          amount.value > 1500 ||
          (!amount.unit &&
            /^ \p{L}/u.test(amount.after!) &&
            roleOf(amount) === "value" &&
            !/^ \w+s\b(?<!bps)/.test(amount.after!)))) ||
      (roleOf(amount, asksDifference) === "value" &&
        (expected.unit
          ? amount.unit !== undefined ||
            (/(?:[=≈:]|^|\b(?:is|was)) ?$/.test(amount.before!) &&
              /^(?:[.,)]|$| million| billion| or )/.test(amount.after!))
          : !amount.unit || !/^how many|number of/i.test(question.text)));
    const possible = own.filter((amount) => (loosely ? roleOf(amount) !== "none" : isLikely(amount)));
    // Of "4 ports and 2 cables" or "18% protein and 12% fat", the number that counts what was asked.
    const counting = possible
      .filter(({ unit }) => (expected.unit ? unit?.kind === "percent" : !unit))
      .filter(({ after }) =>
        stemsOf(after!.split(/\d|[,.;(]| (?:and|for|of|in|with|per) /)[0]!).some((stem) => counted.has(stem)),
      );
    // A calculation ends at its last equals sign.
    const last = own.findLastIndex(({ before }) => /[=≈] ?$/.test(before!));
    const results = last < 0 ? [] : own.slice(last).filter((amount) => possible.includes(amount));
    return bestAgreement(
      ([results, counting].find(({ length }) => length > 0) ?? possible).map((amount) => agreementOf(amount, claim)),
    );
  };
  return Object.assign(compare, { hasUnit: expected.unit !== undefined });
}
