// What a heading or a cell says about the shape of its table.
import { getOrAdd } from "../../../../../libs/collections.ts";
import { wordsOf } from "../../privacy/detect.ts";
import { isValue } from "../column.ts";
import { splitHeading } from "../units.ts";

const anyWord = (words: string): RegExp => new RegExp(`\\b(?:${words.trim().split(/\s+/).join("|")})s?\\b`);

const MONEY = `price cost fee charge rate tariff fare rent premium msrp rrp copay coinsurance deductible amount discount
  reimbursement coverage`;
const IS_MONEY = anyWord(MONEY);
const IS_ATTRIBUTE = anyWord(`${MONEY} weight colou?r category made size height width length depth material warranty
  storage capacity type description value note comment unit limit stock availability available status date time duration
  quantity qty count brand battery memory support user seat currency rating speed power detail`);

export const isMoneyHeading = (heading: string): boolean => IS_MONEY.test(wordsOf(heading));

/** Whether a label names something that a thing has, such as "Weight (kg)", and not a thing. */
export const isAttribute = (label: string): boolean =>
  IS_ATTRIBUTE.test(wordsOf(label)) || (label.includes("(") && splitHeading(label).unit !== "");

/** Whether a column of this heading lists attributes. */
export const listsAttributes = (heading: string): boolean =>
  /^(\w+ )?(features?|attributes?|spec(ification)?s?|propert(y|ies)|parameters?|metrics?|benefits?|characteristics?|capabilit(y|ies)|nutrients?|field|setting)( name| key)?$/.test(
    wordsOf(heading),
  );

/** Whether a column of this heading says where or for whom a row holds. */
export const isQualifier = (heading: string): boolean =>
  /^(\w+ )?(region|country|market|territory|zone|destination|insurer|payer|payor|channel|store|branch|location|season|audience|customer (group|type)|billing (period|cycle)|price list)( name| code)?$/.test(
    wordsOf(heading),
  );

export const isVariant = (heading: string): boolean =>
  /\b(size|colou?r|variant|variation|option|flavou?r|finish|edition|tier|pack)s?\b/.test(wordsOf(heading));

/** What shops write for a product that has no options. */
export const isNoOption = (cell: string): boolean => /^(default( title)?)?$/i.test(cell);

export const isSize = (text: string): boolean =>
  /^(X{0,3}[SL]|M|\dXL)$/.test(text) || /^(extra )?(small|medium|large|regular|short|tall)$/i.test(text);

export const isPlan = (text: string): boolean =>
  /^(free|basic|starter|lite|hobby|personal|individual|essentials?|standard|plus|pro|professional|premium|family|teams?|growth|business|advanced|scale|ultimate|enterprise|bronze|silver|gold|platinum)\+?( plan| tier)?$|\b(plan|tier)$/i.test(
    text,
  );

export const isTick = (cell: string): boolean => /^(?:[✓✔☑✅√●]\uFE0F?|yes|included)$/iu.test(cell);
export const isCross = (cell: string): boolean => /^(?:[✗✘✕✖❌×☒]\uFE0F?|no|not included)$/iu.test(cell);
export const isDash = (cell: string): boolean => /^[-–—]+$/.test(cell);

/** Whether most of these cells, which are not blank, are numbers or dates. */
export const areValues = (cells: string[]): boolean => 2 * cells.filter(isValue).length > cells.length;

const AREAS =
  /^(eu|us|usa|uk|uae|emea|apac|latam|anz|dach|europe|asia|africa|americas?|(north|south|latin) america|asia pacific|middle east|oceania|nordics|international|domestic|rest of (the )?world|england|scotland|wales)$/i;
const countryNames = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
const countries = new Map<"all", Set<string>>();

function allCountries(): Set<string> {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const codes = letters.flatMap((a) => letters.map((b) => a + b)).filter((code) => countryNames.of(code));
  return new Set(codes.flatMap((code) => [code, countryNames.of(code)!]).map((name) => name.toLowerCase()));
}

/** A country, by its English name or its two-letter code, or a sales region. */
export const isRegion = (text: string): boolean =>
  AREAS.test(text) || getOrAdd(countries, "all", allCountries).has(text.toLowerCase());

/** "order_items" is "order item". */
export const singularOf = (name: string): string =>
  wordsOf(name)
    .replace(/ies$/, "y")
    .replace(/(?<=[^siu])s$|(?<=ss|x|ch|sh)es$/, "")
    .replace(/(?<=ss|x|ch|sh)e$/, "");
