// Dates and numbers are compared as values: 1912 and 1921 look alike and are not.
import { type Literal, LiteralKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const SCALES: Record<string, number> = { thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 };
/** How far a measurement may be off. Whole numbers without a unit are counts, and exact. */
const TOLERANCE = 0.02;

function numbersIn(text: string): number[] {
  const digits = [
    ...text.matchAll(/(?<![\w.])(-?\d+(?:,\d{3})*(?:\.\d+)?)(?: (thousand|million|billion|trillion))?/gi),
  ];
  const words = text.toLowerCase().split(/\W+/);
  return [
    ...digits.map(
      ([, number, scale]) => Number(number!.replaceAll(",", "")) * (SCALES[scale?.toLowerCase() ?? ""] ?? 1),
    ),
    ...SMALL_NUMBERS.flatMap((word, number) => (words.includes(word) ? [number] : [])),
  ];
}

/** Undefined when the reply holds no number, or only numbers in a unit other than the answer's. */
export function sameNumber(reply: string, value: string, unit: string): boolean | undefined {
  const expected = Number(value.replaceAll(",", ""));
  const slack = unit || !Number.isInteger(expected) ? Math.abs(expected) * TOLERANCE : 0;
  const numbers = numbersIn(reply);
  if (numbers.some((number) => Math.abs(number - expected) <= slack)) return true;
  const otherUnit = unit !== "" && /\d ?\p{L}/u.test(reply) && !reply.toLowerCase().includes(unit.toLowerCase());
  return numbers.length === 0 || otherUnit ? undefined : false;
}

/** Undefined when the reply holds no date, or one that agrees but is less precise than the answer. */
export function sameDate(reply: string, { value, precision }: Literal): boolean | undefined {
  const [signed, month, day] = value.split(/(?<=\d)-/).map(Number) as [number, number?, number?];
  const year = signed > 0 ? signed : 1 - signed;
  const numbers = [...reply.matchAll(/\d+/g)].map(([digits]) => Number(digits));
  if (numbers.length === 0) return undefined;
  if (precision < 9) {
    const span = 10 ** (9 - precision);
    const period = (each: number): number => (precision === 8 ? Math.floor(each / span) : Math.ceil(each / span));
    return numbers.some((number) => period(number) === period(year) || (precision < 8 && number === period(year)));
  }
  if (!numbers.includes(year)) return false;
  if (month === undefined) return true;
  const rest = numbers.filter((number) => number !== year);
  const named = MONTHS.findIndex((name) => new RegExp(`\\b${name}`, "i").test(reply)) + 1;
  if (named === 0 && rest.length === 0) return undefined;
  if (named ? named !== month : !rest.includes(month)) return false;
  if (day === undefined || rest.includes(day)) return true;
  return rest.length > (named ? 0 : 1) ? false : undefined;
}

export type Comparison = (reply: string) => boolean | undefined;

/** How to compare a reply with the answer, if the answer is a value. */
export function valueComparison(expected: string, literal: Literal | undefined): Comparison | undefined {
  if (literal?.kind === LiteralKind.DATE) return (reply) => sameDate(reply, literal);
  if (literal?.kind === LiteralKind.QUANTITY) return (reply) => sameNumber(reply, literal.value, literal.unit);
  return /^-?\d+(,\d{3})*(\.\d+)?$/.test(expected) ? (reply) => sameNumber(reply, expected, "") : undefined;
}
