// Wrong answers for a fact from a document. It is the only fact of its relation, so there are no others to borrow from:
// they are made from its value, in the same form.

import { oncePer } from "../../../libs/collections.ts";
import { MONTH_NAMES } from "../../../libs/days.ts";
import { asValue, unitFor, valueKey, valuesIn, type WrittenValue } from "../../../libs/english/values/written.ts";
import type { Random } from "../../../libs/random.ts";
import { isStated } from "../../../libs/stated.ts";
import type { Graph } from "../graph/graph.ts";

/** How many values on each side of the true one are near enough to be plausible. */
const NEAR = 6;
/** Well outside the judge's tolerance of 2%. */
const MARGIN = 0.08;
const ROUND = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 75, 80];
const USUAL: [RegExp, number[]][] = [
  [
    /day|night/,
    [1, 2, 3, 4, 5, 7, 10, 14, 15, 20, 21, 28, 30, 40, 45, 60, 75, 90, 100, 120, 150, 180, 240, 270, 365, 540, 730],
  ],
  [/month/, [1, 2, 3, 4, 6, 9, 12, 15, 18, 24, 30, 36, 48, 60, 72]],
  [/hour/, [1, 2, 3, 4, 5, 6, 8, 10, 12, 18, 24, 36, 48, 72, 96, 120, 168, 240, 336, 480, 720]],
];
const NINES = [95, 97, 98, 99, 99.5, 99.8, 99.9, 99.95, 99.99, 99.995, 99.999];
const FACTORS = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.85, 1.2, 1.4, 1.6, 2, 2.5, 3, 4];

/** Numbers as round as `number` is, in rising order. */
function numbersLike(number: number, decimals: number, { kind, unit }: WrittenValue): number[] {
  if (kind === "share" && number >= 98 && number < 100) return NINES;
  const usual = kind === "duration" && USUAL.find(([pattern]) => pattern.test(unit))?.[1];
  const round = usual || [1, 100, 1e4, 1e6].flatMap((scale) => ROUND.map((each) => each * scale));
  if (number === 0 || (decimals === 0 && round.includes(number))) return round;
  // $6.95 keeps its cents, and 450 its last zero.
  const cents = kind === "money" && number > 2 ? number % 1 : 0;
  const step =
    kind === "money" && number > 2 && decimals > 0
      ? 1
      : decimals > 0
        ? 10 ** -decimals
        : number % 50 === 0
          ? 10
          : number % 5 === 0
            ? 5
            : 1;
  return FACTORS.map((factor) => Math.floor((number * factor) / step) * step + cents).filter((each) => each !== 0);
}

/** Other values written like this one: those below it and those above, each with the nearest first. */
function valuesAround(value: WrittenValue): string[][] {
  const { kind, text, unit, numbers } = value;
  const around = (shifted: (by: number) => string): string[][] =>
    [-1, 1].map((way) => Array.from({ length: NEAR }, (_, i) => shifted(way * (i + 1))));
  if (kind === "time") {
    const [hour, twelve] = [Number.parseInt(text, 10), /m/i.test(text)];
    return around((by) =>
      text.replace(
        /^\d+/,
        String(twelve ? ((hour + by + 11) % 12) + 1 : (hour + by + 24) % 24).padStart(
          text.startsWith("0") || !twelve ? 2 : 1,
          "0",
        ),
      ),
    );
  }
  if (kind === "date") {
    if (/\d{4}/.test(text)) return around((by) => text.replace(/\d{4}/, (year) => String(Number(year) + by)));
    const month = MONTH_NAMES.findIndex((name) => text.includes(name.slice(0, 3)));
    const sides = around((by) => text.replace(/\p{Lu}\p{L}+\.?/u, MONTH_NAMES[(month + by + 12) % 12]!));
    return sides.map((side) =>
      side.filter(
        (date) =>
          !Number.isNaN(Date.parse(`${date.replace(/(?<=\d)\D\D\b| of/g, "")} 2001`)) &&
          !/3[01].*Feb|Feb.*3[01]|(?=.*31).*(Apr|Jun|Sep|Nov)/.test(date),
      ),
    );
  }
  const written = text.match(/\d+(?:[.,]\d+)*/g) ?? [];
  if (written.length !== numbers.length) return [[], []];
  const comma = /,\d\d?$/.test(written[0]!);
  const figures = written.map((each) => Number(comma ? each.replace(",", ".") : each.replaceAll(",", "")));
  const [low, high] = [figures[0]!, figures.at(-1)!];
  const decimals = (comma ? /,(\d+)$/ : /\.(\d+)$/).exec(written[0]!)?.[1]?.length ?? 0;
  const like = [...new Set(numbersLike(low, decimals, value))].sort((a, b) => a - b);
  const isNines = like.at(-1) === NINES.at(-1);
  const spell = (from: number): string => {
    const ends = figures.map((figure) => from + figure - low);
    const plural = text.endsWith(unit) && unit ? text.slice(0, -unit.length) + unitFor(value, ends.at(-1)!) : text;
    return plural.replace(/\d+(?:[.,]\d+)*/g, () =>
      ends.shift()!.toLocaleString(comma ? "de" : "en", {
        minimumFractionDigits: isNines ? 0 : decimals,
        maximumFractionDigits: Math.max(decimals, 3),
        useGrouping: low < 1000 || /,\d{3}/.test(text),
      }),
    );
  };
  const margin = isNines ? 0 : MARGIN;
  return [
    like.filter((from) => from + high - low < low * (1 - margin)).reverse(),
    like.filter((from) => from > high * (1 + margin) && (kind !== "share" || from <= Math.max(100, 2 * low - 100))),
  ].map((side) => side.slice(0, NEAR).map(spell));
}

const keyOf = (text: string): string => {
  const value = asValue(text);
  return value ? valueKey(value) : text;
};

/** The values that the documents give anywhere. */
const statedIn = oncePer((graph: Graph) => {
  const { relations, objects } = graph.content;
  const nodes = relations.flatMap(({ id }, relation) => (isStated(id) ? objects[graph.factsWith(relation)[0]!]! : []));
  return new Set([...new Set(nodes)].map((node) => keyOf(graph.node(node).label)));
});

/** Up to `wanted` values that the fact's page does not give, and if possible no page does. `named` is one to include. */
export function inventedValues(graph: Graph, fact: number, wanted: number, random: Random, named = ""): string[] {
  const { subjects, predicates, objects, relations } = graph.content;
  const { label } = graph.node(objects[fact]!);
  const value = asValue(label);
  if (!value) return [];
  const question = relations[predicates[fact]!]!.wording?.object ?? "";
  const excluded = new Set([valueKey(value), ...valuesIn(question).map(valueKey)]);
  const onPage = new Set(
    Array.from(graph.factsFrom(subjects[fact]!).subarray(0, 200), (each) => keyOf(graph.node(objects[each]!).label)),
  );
  const sides = valuesAround(value).map((side) => side.filter((text) => !excluded.has(keyOf(text))));
  const own = sides.flat().filter((text) => named && keyOf(text) === keyOf(named));
  const without = (given: Set<string>): string[][] =>
    sides.map((side) => side.filter((text) => !own.includes(text) && !given.has(keyOf(text))));
  const anywhere = without(statedIn(graph));
  const [below, above] = (anywhere.flat().length > wanted ? anywhere : without(onPage)).map((side) =>
    random.shuffle(side.slice(0, wanted + 1)),
  ) as [string[], string[]];
  // The true value's rank is drawn evenly, so that a guess at the middle option does no better than chance.
  const lower = below.splice(0, random.below(wanted + 1));
  return random.shuffle([...new Set([...own, ...lower, ...above, ...below])].slice(0, wanted));
}
