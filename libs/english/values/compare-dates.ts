// Compares the dates in a reply with the expected ones.
import { bestAgreement, type Comparison } from "./agreement.ts";
import { compareDates, type DateValue, datesIn } from "./dates.ts";

const ASKS_DAY = /\b(?:what|which|exact|full) (?:date|day|month)\b|\(.*\bmonth\b.*\)/i;

export function dateComparison(expected: DateValue[], question: string): Comparison {
  const stated = new Set(datesIn(question).dates.map((date) => JSON.stringify(date)));
  const modern = expected.every(({ years }) => !years || years[0] > 1200);
  const early = expected.some(({ years }) => years && years[0] > 0 && years[1] < 100);
  // For "in '98".
  const century = String(expected[0]?.years?.[0] ?? 19).slice(0, 2);
  return (claim, loosely) => {
    const dated = early ? claim.replace(/\b(?:in|year) \d\d?(?=[.,;!]?(?:\n|$)|[.,;] )/gi, "$& AD") : claim;
    const { dates } = datesIn(dated.replace(/(?<=\bin )'(?=\d\d\b)/, century).replace(/^\W*(\d\d?)\W*$/, "$1 AD"));
    // "The Hot 100" is no date where a modern one is expected.
    const isLikely = ({ years }: DateValue): boolean => loosely || !modern || !years || years[1] >= 1000;
    const own = dates.filter((date) => !stated.has(JSON.stringify(date)) && isLikely(date));
    const given = own.length > 0 || claim.length > 30 || !loosely ? own : dates;
    const all = given.flatMap((date) => expected.map((each) => compareDates(date, each)));
    // A wrong day stays wrong when the reply also gives the right year.
    const wrongDay = given.some(
      (date) =>
        date.years &&
        date.month &&
        expected.some(
          (each) => compareDates({ years: date.years }, each) === "coarser" && compareDates(date, each) === "different",
        ),
    );
    const best = bestAgreement(all);
    if (best === "same" || best === "absent") return best;
    // A wrong year stays wrong beside the right decade, but "the late 1960s and early 1970s" is one period.
    const [from, to] = given[0]?.years ?? [];
    if (wrongDay || (best === "vague" && all[0] === "different" && from === to)) return "different";
    const period = /\bbetween (\d{4}) and (\d{4})\b/.exec(claim)?.slice(1).map(Number) as [number, number] | undefined;
    if (best === "different" && period && expected.some((each) => compareDates({ years: period }, each) === "vague"))
      return "vague";
    return best === "coarser" && ASKS_DAY.test(question) ? "vague" : best;
  };
}
