// Tells a thing's own value from a total, a difference, a limit or a discounted price: by the words, and by the sums.
import { NEGATION } from "../../english/claims/stated.ts";
import type { Amount } from "../../english/values/amounts.ts";
import { COMPARATIVE, DIFFERENCE_AFTER, DIFFERENCE_BEFORE } from "../../english/values/roles.ts";
import { isPrice, type KnownFact } from "../knowledge.ts";
import { NAME, VARIANT } from "../names.ts";
import type { Figure } from "./figure.ts";

const LIMIT =
  /\b(?:under|over|below|above|within|beyond|exceeds?|(?<!rather )than|at least|at most|between|every|(?:budget|limit) (?:of|is)|spend)\s(?:an? |the |your |about |around )?$|\byour (?:\w+ )?$|[<>≤≥+±−-] ?$/i;
/** A judge's question sets the attribute. Without one, more words than the judge's make a figure a difference. */
const GAP_AFTER = new RegExp(
  String.raw`^\+|^(?:(?: ?\/ ?| (?:an?|per) )\w+){0,2} (?:\w+ )?(?:${COMPARATIVE}|additional|difference|gap|savings?|premium|budget|limit|mark|threshold|increase|drop|advantage|credit|voucher|refund)\b|^ (?:apart|over|under|above|below|short|back|to spare|or (?:more|less|under|so))\b`,
);
const GAP_BEFORE =
  /\b(?:differen\w+|gap|sav(?:e|es|ed|ings?)|extra|additional|another|adds?|gain|lose|leav\w+|shaves?|knocks?)\b(?:\W+\w+){0,3}\W*$/i;
const TOTAL =
  /\b(?:(?:sub)?totals?|totall?ing|together|altogether|combined|in all|sum|bundle|(?:comes?|works?|adds?|brings?) (?:\S+ ){0,3}?(?:to|out)|for (?:both|all|the (?:pair|two|lot|set)|a pair))\b/i;
const CHANGES_PRICE =
  /\b(?:discount\w*|coupon|voucher|code|promo\w*|rebate|tax|VAT|shipping|delivery|members?|students?|instal?lments?|financ\w+|deposit|converts?|bulk|after|including)\b|% off|\d off\b/i;
const SEVERAL = new RegExp(
  String.raw`(?:^|[^\d.,$€£])\b(?:[2-9]|\d\d+) (?:x |× |of (?:the |them|those|these)|(?:unit|pair|pack)s\b|(?:${VARIANT} )?${NAME})|\b(?:pair of|For (?:[2-9]|\d\d+)\b|(?:buy|order)\w* \d)`,
  "u",
);
/** "18 hours with heavy use", "30 hours with the case" */
const IN_OTHER_USE =
  /^(?: of \w+(?: \w+)?)? (?:when|under|(?:with|of|in) (?:the (?:\w+ )?case|(?:heavy|light) use|(?:\w+ ){1,2}(?:on|off|mode)(?! \w)))/;
const EACH = /^ ?(?:each|apiece|per (?:unit|item|piece)|\/ ?(?:each|unit))\b/;
/** Comes before the price that a sum or a discount starts from: "2 × $20", "normally $20". */
const BASE_PRICE =
  /(?:\b\d\d? ?[×x]|\b(?:normally|regularly|usually|(?:usual|regular|normal|full|list)(?: price)?(?: of| is|:)?)) $/i;
/** "the A at $20", "$20 for the A" */
const BY_NAME = new RegExp(`${NAME}(?: ${VARIANT}| plans?)? ?(?:\\(|,? at |: | is )$`);
const FOR_NAME = new RegExp(`^ for (?:the|item) ${NAME}`);
const TIMES_NAME = new RegExp(
  `(?:[2-9]|\\d\\d) (?:[x×] |of the )?${NAME}[^${NAME}]*$|${NAME} (?:and|plus|\\+) \\S* ?${NAME}[^${NAME}]*$`,
);

/** "2 × $20", "$20 each", "normally $20" */
export const isUnitPrice = ({ before, amount }: Figure): boolean => BASE_PRICE.test(before) || EACH.test(amount.after!);

export const isDenied = ({ lead, amount }: Figure): boolean =>
  NEGATION.test(lead.slice(lead.lastIndexOf(NAME) + 1).replace(/^No\b/, "")) ||
  /^ (?:\w+ )?(?:is|was)(?:n't| not| incorrect| wrong| outdated)/.test(amount.after!);

export function isDifference({ amount: { before, after }, lead, clause }: Figure, label = ""): boolean {
  if (DIFFERENCE_BEFORE.test(before!) || DIFFERENCE_AFTER.test(after!) || GAP_AFTER.test(after!)) return true;
  const own = `${clause.above?.text ?? ""} ${lead.slice(lead.lastIndexOf(NAME) + 1)}`;
  return /\bby (?:about |around |just |only )?$/.test(lead) || (GAP_BEFORE.test(own) && !GAP_BEFORE.test(label));
}

/** Whether the words make the figure a sum, a difference, a limit or a price under some condition. */
export function isNoValue(figure: Figure, fact: KnownFact): boolean {
  const { amount, clause, before, lead, tail, following } = figure;
  const { label } = fact.attribute;
  const after = amount.after!;
  if (amount.ordinal || (amount.upTo !== undefined && fact.value.amount!.upTo === undefined)) return true;
  if (LIMIT.test(lead) && !/^[-–—] ?$|\D [-−] $/.test(lead)) return true;
  if (isDifference(figure, label)) return true;
  const heading = clause.above?.text ?? "";
  const sentence = `${heading} ${clause.whole.slice(0, clause.start)}${before}${tail}`;
  if (!isPrice(fact)) {
    if (/^ ?x ?\d|^ ?×/.test(after) || /\d\S* ?[x×] ?$/.test(before)) return true;
    if (amount.unit?.kind === "s" && IN_OTHER_USE.test(following)) return true;
    const isTotal = TOTAL.test(`${heading} ${lead.replace(/\btotal of\b/, "")}${tail}`) && !TOTAL.test(label);
    return isTotal || (amount.unit?.kind === "kg" && SEVERAL.test(sentence));
  }
  if (/^ (?:left|range)\b/.test(after) || (/up to $/.test(lead) && !tail.includes(VARIANT))) return true;
  if (BASE_PRICE.test(before)) return false;
  // "A $600 phone" may cost $599.
  if (/\ban? $/.test(lead) && amount.step >= 10 && Math.abs(amount.value / fact.value.amount!.value - 1) < 0.03)
    return true;
  if (/[x×] ?(?:[2-9]|\d\d)\)?(?::| [–—-])? $/.test(before) && !EACH.test(after)) return true;
  const condition = `${sentence}${/^ (?:with|\(with|\(after|, after)[^,.]*/.exec(after)?.[0] ?? ""}`;
  const isChanged =
    CHANGES_PRICE.test(condition.replace(/\b(?:free (?:shipping|delivery)|before [^,]*)/gi, "")) &&
    !CHANGES_PRICE.test(label);
  if (EACH.test(after)) return isChanged;
  const isBeside = (BY_NAME.test(before) && !TIMES_NAME.test(before)) || FOR_NAME.test(following);
  if (isBeside && !/ is $/.test(before) && !TOTAL.test(tail) && !/^ for /.test(tail)) return false;
  if (isBeside) return isChanged || TOTAL.test(lead + tail);
  const isTotal = (TOTAL.test(`${heading} ${before}${tail}`) && !TOTAL.test(label)) || /[=×]/.test(lead + tail);
  return isChanged || isTotal || SEVERAL.test(sentence);
}

const CENT = 0.011;

/** A sum is stated to the cent, or in whole units. */
const isResult = (stated: number, exact: number): boolean =>
  Math.abs(stated - exact) < (Number.isInteger(stated) && stated > 50 ? 0.51 : CENT);

const sharesOf = (amounts: Amount[]): number[] =>
  amounts.flatMap(({ value, unit }) =>
    unit?.kind === "percent" ? [value / 100, 1 - value / 100, 1 + value / 100] : [],
  );

/** Whether a percentage takes this price to another figure, as in "from $270 down to $243". */
export function isDiscounted(price: Amount, percentages: Amount[], figures: Amount[]): boolean {
  const shares = sharesOf(percentages).filter((share) => share > 0 && share < 1);
  return figures.some(
    (other) =>
      other !== price &&
      other.unit?.kind === price.unit?.kind &&
      shares.some((share) => isResult(other.value, price.value * share)),
  );
}

/** Whether two other figures differ by this one. */
export const isAddend = (part: Amount, figures: Amount[]): boolean =>
  figures.some(
    (a) => a !== part && figures.some((b) => b !== part && a !== b && isResult(b.value, a.value + part.value)),
  );

/** Whether true prices and other figures add up to this one, or give it by a multiple or a percentage. */
export function isCalculated({ value, unit }: Amount, truths: number[], others: Amount[]): boolean {
  const stated = others.flatMap((each) => (each.unit?.kind === unit?.kind ? each.value : []));
  const bases = [...new Set([...truths, ...stated])].filter((each) => each !== value && each > 0);
  const counts = others.flatMap((each) => (each.value >= 2 && (each.unit?.kind ?? "s") === "s" ? each.value : []));
  const factors = [...sharesOf(others), ...[2, 12, ...counts].flatMap((count) => [count, 1 / count])];
  return isSum(value, bases) || bases.some((base) => factors.some((factor) => Math.abs(base * factor - value) < CENT));
}

/** Whether two prices add up to a value, or differ by it. */
export const isSum = (value: number, prices: number[]): boolean =>
  prices.some((a) =>
    prices.some((b) => a !== b && a > 0 && b > 0 && (Math.abs(a + b - value) < CENT || Math.abs(a - b - value) < CENT)),
  );
