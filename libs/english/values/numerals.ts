// Numbers that are written in letters.
const places = (words: string, first: number, step = 1): [string, number][] =>
  words.split(" ").map((word, i) => [word, first + i * step]);

const CARDINALS: ReadonlyMap<string, number> = new Map([
  ...places("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", 0),
  ...places("sixteen seventeen eighteen nineteen", 16),
  ...places("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
]);

const ORDINALS: ReadonlyMap<string, number> = new Map([
  ...places("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth", 1),
  ...places("fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 14),
  ["thirtieth", 30],
]);

export const SCALES: Readonly<Record<string, number>> = {
  dozen: 12,
  hundred: 100,
  thousand: 1e3,
  lakh: 1e5,
  million: 1e6,
  crore: 1e7,
  billion: 1e9,
  trillion: 1e12,
};

const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50 };

/** The value of one word in lower case: "8", "eight", "eighth" or "viii". */
export function numeralOf(word: string): number | undefined {
  if (/^\d+$/.test(word)) return Number(word);
  if (!/^(?=.)(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})$/.test(word)) return CARDINALS.get(word) ?? ORDINALS.get(word);
  const digits = [...word].map((letter) => ROMAN[letter]!);
  return digits.reduce((total, digit, i) => total + (digit < (digits[i + 1] ?? 0) ? -digit : digit), 0);
}

const SMALL = [...CARDINALS.keys(), ...ORDINALS.keys()].join("|");
const LARGE = Object.keys(SCALES).join("|");
export const NUMBER_WORDS = `${SMALL}|${LARGE}`;
const SPELLED = new RegExp(
  `\\b(?:${SMALL}|a(?= (?:${LARGE})))\\b(?:[ -](?:${LARGE})\\b|(?<=ty|${LARGE})(?:[ -]| and (?<=(?:${LARGE}) and ))(?:${SMALL})\\b)*`,
  "gi",
);

function spelledValue(words: string[]): number {
  let [total, group] = [0, 0];
  for (const word of words) {
    const scale = SCALES[word];
    if (!scale) group += word === "a" ? 1 : (numeralOf(word) ?? 0);
    else if (scale < 1000) group *= scale;
    else [total, group] = [total + group * scale, 0];
  }
  return total + group;
}

const PRONOUN_ONE =
  /\b(?:no|the|which|that|this|any) one\W?$|\b(?:an?|the) (?!(?:mere|single|only)\b)[a-z]+ one[.,!?]?$/i;

/** "two hundred and six" as "206", "third" as "3th". The "one" of "one of them" and the "second" of time stay. */
export function inDigits(text: string): string {
  const counted = text.replace(/\b(?:(?<!\bat )once(?= *(?:[,.]|in\b|$))|twice\b)/gi, (word) =>
    /^o/i.test(word) ? "1" : "2",
  );
  return counted.replace(SPELLED, (spelled, at: number) => {
    const [before, after] = [
      counted.slice(Math.max(at - 20, 0), at),
      counted.slice(at + spelled.length, at + spelled.length + 8),
    ];
    const words = spelled.toLowerCase().split(/[ -]/);
    const last = words.at(-1)!;
    if (
      words.length === 1 &&
      last === "one" &&
      (/^ of\b/.test(after) || PRONOUN_ONE.test(`${before}one${after.slice(0, 1)}`))
    )
      return spelled;
    if (last === "second" && /(\d|per|one) $/.test(before)) return spelled;
    // The last scale word stays, since it shows that the number is rounded.
    if (words.length === 2 && (SCALES[last] ?? 0) >= 1e6) return `${spelledValue(words.slice(0, 1))} ${last}`;
    return `${spelledValue(words)}${ORDINALS.has(last) ? "th" : ""}`;
  });
}

/** Digits of any script as 0 to 9. Unicode gives each script's digits a run of ten, which starts at a 0 or a 6 in hex. */
export const inAsciiDigits = (text: string): string =>
  text.replace(/[^\P{Nd}\d]/gu, (digit) => {
    const place = digit.codePointAt(0)! % 16;
    return String(/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0)! - place)) ? place % 10 : place - 6);
  });
