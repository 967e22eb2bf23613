import { answering, type Claim } from "./claims.ts";
import { NEGATION, type Stated } from "./stated.ts";

export const RISES = /\b(?:ris(?:e|es|en)|rose|increas\w+|gr[eo]w\w*|higher|improv\w+|climb\w+|(?:go|went|gone) up)\b/i;
export const FALLS =
  /\b(?:fall\w*|fell|decreas\w+|declin\w+|drop\w*|lower|shr[aiu]nk|reduc\w+|(?:go|went|gone) down)\b/i;

/** "Did profit rise?" is answered by "It fell". */
export function byDirection(question: string, claims: Claim[]): Stated<boolean> | undefined {
  const [asked, opposite] = RISES.test(question) ? [RISES, FALLS] : [FALLS, RISES];
  if (!asked.test(question) || opposite.test(question)) return undefined;
  const [claim] = answering(
    claims.filter(({ text, sentence }) => sentence < 2 && asked.test(text) !== opposite.test(text)),
  );
  if (!claim || (opposite.test(claim.text) && NEGATION.test(claim.text))) return undefined;
  return { choice: asked.test(claim.text) !== NEGATION.test(claim.text), claim, byValue: false };
}

const ASKS_FREE =
  /\b(?<!-)(?:free(?! (?:of|from) (?!charge))|complimentary|included(?= in the (?:price|rate|fare)|\?))\b/i;
export const ASKS_CHARGE =
  /\b(?:charge[sd]?|fees?|surcharge|costs? (?:extra|anything|money)|(?:have|need) to pay|pay extra)\b/i;
const NO_CHARGE =
  /\b(?<!-|feel )(?:free|complimentary)\b(?! (?:of|from) (?!charge))|\bcosts? (?:you )?nothing|\bon (?:us|the house)\b|\bno (?:\w+ )?(?:charge|cost|fee)/i;
const CHARGE =
  /(?:\b(?:costs?|is|are|charges?|pay|there's)|'s) (?:\w+ ){0,2}(?:[$€£¥₹] ?(?!0\b)\d|[1-9][\d.,]* (?:dollars|euros|pounds|USD|EUR|GBP))/i;

const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const DAY = `(${DAYS.join("|")})(?:s?day|nesday|rsday|urday)?s?`;

/** "Monday to Friday" says whether Saturday is one of the days. */
export function byWeekday(proposed: string, claims: Claim[]): Stated<boolean> | undefined {
  const day = DAYS.indexOf(new RegExp(`^${DAY}$`, "i").exec(proposed)?.[1]?.toLowerCase() ?? "");
  const range = new RegExp(`\\b${DAY}(?: to | through | ?[-–] ?)${DAY}\\b`, "i");
  const ranges = day < 0 ? [] : claims.filter(({ text }) => range.test(text) || /\bweek(?:end|day)/i.test(text));
  const [claim] = ranges;
  const [, ...ends] = (ranges.length === 1 && range.exec(claim!.text)) || [];
  if (!claim || ends.length === 0 || /closed|weekend/i.test(claim.text) || NEGATION.test(claim.text)) return undefined;
  const [from = 0, to = 0] = ends.map((end) => DAYS.indexOf(end.toLowerCase()));
  return { choice: (day - from + 7) % 7 <= (to - from + 7) % 7, claim, byValue: false };
}

/** "Is parking free?" is answered by its price, and "Is there a fee?" by "It is free". */
export function byCharge(question: string, claims: Claim[]): Stated<boolean> | undefined {
  const asksFree = ASKS_FREE.test(question);
  if (asksFree === ASKS_CHARGE.test(question)) return undefined;
  const [free, paid] = [NO_CHARGE, CHARGE].map((pattern) => claims.find(({ text }) => pattern.test(text)));
  const claim = free ?? paid;
  if (!claim || (free && paid) || claim.sentence > 0 || claim.standing !== "plain") return undefined;
  if (
    /n't\b|\b(?:not|never|only|included)\b/.test(claim.text) ||
    claims.some((each) => each !== claim && /\binclude/.test(each.text))
  )
    return undefined;
  return { choice: asksFree === (claim === free), claim, byValue: false };
}
