// Units of measure and currencies, as graphs and replies write them.
import { convert, getMeasureKind, type Unit as KnownUnit, MeasureKind } from "convert";
import { LRUCache } from "lru-cache";

export interface Unit {
  /** Units of one kind can be converted. Each currency is a kind of its own. */
  kind: string;
  /** Which dollar or crown, where the text says: "CAD". */
  code?: string;
  /** What a sum of money is paid for: "user per month". */
  per?: string;
  toBase(value: number): number;
  fromBase(value: number): number;
}

const CURRENCIES: [string, RegExp][] = [
  ["dollar", /^(?:(?:us)?\$|usd|cad|aud|nzd|sgd|hkd|(?:us |u\.s\. |united states )?dollars?|bucks)$/i],
  ["euro", /^(?:€|eur|euros?)$/i],
  ["pound", /^(?:£|gbp|pounds? sterling|british pounds?|quid)$/i],
  ["yen", /^(?:¥|jpy|(?:japanese )?yen)$/i],
  ["rupee", /^(?:₹|inr|rs|(?:indian )?rupees?)$/i],
  ["franc", /^(?:chf|(?:swiss )?francs?)$/i],
  ["yuan", /^(?:cny|rmb|yuan|renminbi)$/i],
  ["crown", /^(?:sek|nok|dkk|czk|kr|kron(?:a|or|er?))$/i],
  ["zloty", /^(?:pln|zł|z[lł]otys?)$/i],
  ["real", /^(?:brl|reais)$/i],
  ["peso", /^(?:mxn|pesos?)$/i],
  ["won", /^krw$/i],
  ["rand", /^zar$/i],
];

const SPELLINGS: Record<string, string> = {
  mph: "mi/h",
  kph: "km/h",
  kmh: "km/h",
  hr: "h",
  hrs: "h",
  mins: "min",
  sec: "s",
  secs: "s",
  yr: "year",
  yrs: "year",
  kgs: "kg",
  kilos: "kg",
  kms: "km",
  ton: "tonne",
  tons: "tonne",
  "sq km": "km2",
  "square km": "km2",
  "sq m": "m2",
  "sq mi": "square miles",
  mi2: "square miles",
  "sq ft": "square feet",
  lbs: "lb",
  centigrade: "celsius",
};

/** Units that are far more often a word, and degrees that do not say of what. */
const WORDS = new Set(["a", "as", "at", "am", "pm", "are", "st", "point", "points", "°", "degree", "degrees"]);
const BASES: Partial<Record<MeasureKind, KnownUnit>> = {
  [MeasureKind.Area]: "m2",
  [MeasureKind.Data]: "byte",
  [MeasureKind.Energy]: "joule",
  [MeasureKind.Force]: "newton",
  [MeasureKind.Frequency]: "hertz",
  [MeasureKind.Length]: "m",
  [MeasureKind.Mass]: "kg",
  [MeasureKind.Power]: "watt",
  [MeasureKind.Pressure]: "pascal",
  [MeasureKind.Temperature]: "kelvin",
  [MeasureKind.Time]: "s",
  [MeasureKind.Volume]: "m3",
};

const scaled = (kind: string, factor = 1): Unit => ({
  kind,
  toBase: (value) => value * factor,
  fromBase: (value) => value / factor,
});

/** The library's types tie both units to one measure, which is known here only at run time. */
const between = (value: number, from: string, to: string): number => convert(value, from as "m").to(to as "m");

/** The library's month has 30 days, so that 24 of them would not make two years. */
const MONTH = scaled("s", (365 * 86_400) / 12);

function measure(name: string): Unit | undefined {
  if (/^(?:months?|mos?)$/i.test(name)) return MONTH;
  const unit = [name, name.toLowerCase()].find((each) => !WORDS.has(each) && getMeasureKind(each) !== undefined);
  const base = unit && BASES[getMeasureKind(unit)!];
  if (!base) return undefined;
  return { kind: base, toBase: (value) => between(value, unit, base), fromBase: (value) => between(value, base, unit) };
}

export const isMoney = (unit: Unit | undefined): boolean => CURRENCIES.some(([kind]) => kind === unit?.kind);

/** "Pounds" are a weight by default. This reads them as money, unless the text writes its money with a sign. */
export const inSterling = (text: string): string =>
  text.includes("£") ? text : text.replace(/\b(?:British )?pounds?(?: sterling)?\b/gi, "GBP");

/** The unit that the whole of `text` names. */
export const unitOf = (text: string): Unit | undefined => known.memo(text)[0];

const known = new LRUCache<string, [Unit | undefined]>({ max: 10_000, memoMethod: (text) => [readUnit(text)] });

function readUnit(text: string): Unit | undefined {
  const currency = CURRENCIES.find(([, pattern]) => pattern.test(text));
  const code = /^(?:us\$|us dollars?)$/i.test(text) ? "USD" : /^[a-z]{2}[dk]$/i.exec(text)?.[0].toUpperCase();
  if (currency) return { ...scaled(currency[0]), ...(code && { code }) };
  if (/^(?:mpg|miles per gallon)$/i.test(text)) return scaled("mpg");
  if (/^kcal$/i.test(text)) return scaled("joule", 4184);
  if (/^(?:%|per ?cent)$/i.test(text)) return scaled("percent");
  if (/^cents?$/i.test(text)) return scaled("dollar", 0.01);
  if (/^(?:p|pence)$/.test(text)) return scaled("pound", 0.01);
  const bare = text.replace(
    /^(?:business|working|calendar|full|[Ee]arth) |^(?:degrees? |° ?)(?=[CFKcfk])| old$|\^/g,
    "",
  );
  const name = Object.hasOwn(SPELLINGS, bare.toLowerCase()) ? SPELLINGS[bare.toLowerCase()]! : bare;
  const [over, under, ...more] = name.split(/ per | an |\//);
  if (under === undefined) return measure(name);
  const [top, bottom] = [unitOf(over!), unitOf(under)];
  if (isMoney(top)) return { ...top!, per: [under, ...more].join(" per ") };
  if (more.length > 0) return measure(name);
  return top && bottom && scaled(`${top.kind}/${bottom.kind}`, top.toBase(1) / bottom.toBase(1));
}

/** The longest unit with which `text` begins, and how many characters it takes. */
export function leadingUnit(text: string): { unit: Unit; length: number } | undefined {
  const [run = "", gap = ""] = /^([ -]?)[\p{L}%°€£$][\p{L}\d/^]*(?: [\p{L}/]+){0,3}/u.exec(text) ?? [];
  const words = run.slice(gap.length).split(" ");
  // "in" is the inch only where no place or year follows it.
  if (words[0] === "in" && /^ ?in [\p{L}\d]/u.test(text)) return undefined;
  for (let count = run ? words.length : 0; count > 0; count--) {
    const name = words.slice(0, count).join(" ");
    const unit = unitOf(name);
    // "10 dollars per month" is read as 10 dollars, with its period among the words after it.
    if (unit && !unit.per) return { unit, length: gap.length + name.length };
  }
  return undefined;
}
