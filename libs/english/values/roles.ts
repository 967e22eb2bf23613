// What a number does in its sentence. Only some numbers can be an answer.
import type { Amount } from "./amounts.ts";

/**
 * `none` is never the answer: an operand, a difference, a threshold or a phone number. `label` is part of a name or a
 * date, and is the answer only if the reply has no other number.
 */
export type Role = "value" | "label" | "none";

const OPERAND_BEFORE =
  /(?:[\d)\]%a-z] ?[+×÷^]|[\d)%] ?\/| [/x]|(?:[\d)%]|illion) [-−]|\b(?:divided|multiplied) by|\d\S* (?:times|plus|minus)) ?\(*$/;
const OPERAND_AFTER =
  /^\)*(?: \w+)? ?(?:[+×÷^]|\/ ?[\d($]|[-−x] [\d($]|(?:divided|multiplied) by|(?:times|plus|minus) \W?\d)/;
export const DIFFERENCE_BEFORE =
  /\b(?:sav(?:e|es|ing|ings of)(?: you)?|(?:up|down|rose|risen|fell|fallen|dropped|cut|reduced|raised) by|(?:dropped|fallen|risen)|an (?:extra|additional)|another|(?:orders|purchases) (?:over|above|of)|free (?:over|above)) $/i;
export const COMPARATIVE =
  "more|less|fewer|extra|(?:cheap|dear|prici|long|short|heavi|light|high|low|bigg|small|larg|wid|tall|fast|slow|quiet|bright)er";
export const DIFFERENCE_AFTER = new RegExp(`^ (?:off|discount|decimal|${COMPARATIVE})\\b`, "i");
const PHONE = /^0\d{2,}|^\d{3} \d{3}$/;
export const MONTH = "(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*";
const NAME_BEFORE = new RegExp(
  String.raw`(?:\S \p{Lu}[\p{L}-]*|\b(?:${MONTH}|[Pp]age|[Ss]tep|[Ss]ection|[Nn]ote|version))[ -]$`,
  "u",
);
const NAME_AFTER = new RegExp(String.raw`^(?:-\p{Lu}\b|\p{Lu}\b|/7|:\d\d| ?[ap]\.?m\b| ${MONTH}\b)`, "u");

/** `asksDifference` is for a question about a discount or a surcharge, which "save 20%" does answer. */
export function roleOf(amount: Amount, asksDifference = false): Role {
  const { before = "", after = "", digits = "", unit, scaled, ordinal } = amount;
  const isResult = /[=≈] ?$/.test(before) && !OPERAND_AFTER.test(after);
  if (!isResult && (OPERAND_BEFORE.test(before) || OPERAND_AFTER.test(after))) return "none";
  if (!asksDifference && (DIFFERENCE_BEFORE.test(before) || DIFFERENCE_AFTER.test(after))) return "label";
  if (unit || scaled) return "value";
  if (PHONE.test(digits) || /\d[- ]\d{3}[- ]$|\b0\d{2,}[- ]$|24\/$/.test(before) || /^-\d{3}-\d/.test(after))
    return "none";
  const isYear = /^(?:1[5-9]|20)\d\d$/.test(digits) && !isResult;
  return isYear || ordinal || NAME_BEFORE.test(before) || NAME_AFTER.test(after) ? "label" : "value";
}
