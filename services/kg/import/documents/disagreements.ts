// Finds the facts that say the same thing in different places, so that their values can be compared. Two statements are
// the same if they differ only in words that carry no condition, and their headings do not set them apart.
import { stemmer } from "stemmer";
import { groupBy } from "../../../../libs/collections.ts";
import { asValue, dimensionOf, replaceValues, valueKey } from "../../../../libs/english/values/written.ts";
import { foldName } from "../../../../libs/text/names.ts";
import type { StatedFact } from "./stated-fact.ts";

const stems = (words: string): Set<string> => new Set(words.split(/\s+/).map(stemmer));

const GRAMMAR =
  stems(`a an the of to in on at for from by with and is are be been was will ll can may must do does have has had
  you your we our us s it its they their this that there any all every each also please note just usually typically normally
  generally about around approximately currently always up within per how long much many what when i my re ve`);
/** Words that another page may add or drop when it says the same. */
const FILLER =
  stems(`get take need make made give offer provide come include apply accept allow able receive reach arrive appear
  process issue last valid available customer item product purchase order delivery date full card window period time total
  parcel back money policy`);
const SYNONYMS = new Map(
  Object.entries({
    cost: "price fee charge pay",
    warranti: "guarantee cover coverage",
    ship: "deliver postage",
    month: "monthly",
    year: "yearly annual annually",
    limit: "maximum max cap",
  }).flatMap(([stem, words]) => [...stems(words)].map((each) => [each, stem] as const)),
);
/** Headings that could stand over anything. */
const NEUTRAL =
  stems(`faq frequently asked question answer common term condition service help center centre support guide
  overview general information info detail summary home index page started getting contact quick legal agreement work new old
  update glance compare comparison breakdown table list rate usage resource`);
/** Headings that say what a page is about, and not for whom it holds. */
const TOPICS =
  stems(`return refund exchange ship warranti bill payment pricing cost cancel cancellation account trial plan
  subscription membership baggage repair`);
/** Words that pick out some customers, products or places, even if the other statement has no such word. */
const NARROWING =
  /^(?:\w*\d\w*|intern|domest|express|premium|pro|plu|basic|busi|enterpris|student|senior|child|children|member|sale|holidai|eu|uk|europ|oversea|outsid|refurbish|extend)$/;

function stemsIn(text: string): string[] {
  const words = foldName(
    text
      .replace(/\bdelivery(?= (?:takes|costs|is|fee|time))/gi, "shipping")
      .replace(/\b(?:for a full refund|(?:once|whatever|wherever|regardless) [^,.]*)/gi, ""),
  ).split(" ");
  return words.map(stemmer).flatMap((stem) => (stem && !GRAMMAR.has(stem) ? (SYNONYMS.get(stem) ?? stem) : []));
}

export function answerKey({ value }: StatedFact): string {
  const written = asValue(value);
  return written ? valueKey(written) : foldName(value) || value;
}

/** Whether the facts give more than one value. */
export const differ = (facts: StatedFact[]): boolean => facts.length > 1 && new Set(facts.map(answerKey)).size > 1;

const sorted = (words: Iterable<string>): string => [...new Set(words)].sort().join(" ");

/** What a fact states apart from its value, and the words of its headings that may limit it. */
function read(fact: StatedFact, company: Set<string>): { claim: string; wording: string; scope: string[] } {
  const value = asValue(fact.value);
  // The other values stay, as they may be conditions, and so does the place of the blank among them.
  const figures: string[] = [];
  const text = fact.asked.split("…").map((part, side) =>
    replaceValues(part, (other) => {
      figures.push(`${value && dimensionOf(other) === dimensionOf(value) ? side : ""}${valueKey(other)}`);
      return "";
    }),
  );
  const all = stemsIn(text.join(" ")).filter((stem) => !company.has(stem));
  const telling = all.filter((stem) => !FILLER.has(stem));
  const words = new Set(telling.length > 0 ? telling : all);
  const hasTopic = [...words].some((stem) => stem !== "cost" && TOPICS.has(stem));
  const scope = stemsIn([fact.subject, ...fact.conditions].join(" ")).filter(
    (stem) =>
      !words.has(stem) &&
      !FILLER.has(stem) &&
      !company.has(stem) &&
      !NEUTRAL.has(stem) &&
      !(hasTopic && TOPICS.has(stem)),
  );
  // That a price is a cost goes without saying.
  if (value?.kind === "money" && words.size > 1) words.delete("cost");
  const currency = value?.kind === "money" ? valueKey(value).split(" ")[0] : "";
  return {
    claim: `${value ? dimensionOf(value) : ""} ${currency} ${sorted(words)} ${sorted(figures)}`,
    wording: sorted(all),
    scope,
  };
}

/** The facts in groups, each of which should have one value. */
export function sameStatements(facts: StatedFact[], company = ""): StatedFact[][] {
  const own = new Set(stemsIn(company));
  const readings = facts.map((fact) => ({ fact, ...read(fact, own) }));
  return [...groupBy(readings, ({ claim }) => claim).values()].flatMap((alike) => {
    const scopes = groupBy(alike, ({ scope }) => sorted(scope));
    const general = scopes.get("");
    const [other = [], ...more] = [...scopes.values()].filter((group) => group !== general);
    // Under another heading of its own page, or under a narrowing one, a statement is an exception to the general one.
    const isSame =
      general &&
      more.length === 0 &&
      other.every(
        ({ fact, scope }) =>
          !scope.some((stem) => NARROWING.test(stem)) && fact.evidence.file !== general[0]!.fact.evidence.file,
      );
    return (isSame ? [alike] : [...scopes.values()]).flatMap((group) => {
      // A page that says both "refunds are processed in" and "refunds arrive in" means two things.
      const fileOf = ({ fact }: (typeof group)[0]): string => fact.evidence.file;
      const isDistinct = [...groupBy(group, fileOf).values()].some((own) =>
        own.some(({ wording }) => wording !== own[0]!.wording),
      );
      return (isDistinct ? [...groupBy(group, ({ wording }) => wording).values()] : [group]).map((each) =>
        each.map(({ fact }) => fact),
      );
    });
  });
}

/** The sentences that give one value for what a table on their page gives row by row. They have no one answer. */
export function defaultsAmong(facts: StatedFact[], company = ""): Set<StatedFact> {
  const own = new Set(stemsIn(company));
  const about = (fact: StatedFact, words: string): string =>
    `${fact.evidence.file} ${read({ ...fact, asked: words, subject: "", conditions: [] }, own).claim}`;
  const tabled = new Set(facts.flatMap(({ column, evidence }) => (column ? evidence.file : [])));
  const columns = groupBy(
    facts.filter(({ column }) => column),
    (fact) => about(fact, fact.column!),
  );
  const varies = new Set([...columns].flatMap(([key, cells]) => (differ(cells) ? key : [])));
  return new Set(
    facts.filter((fact) => !fact.column && tabled.has(fact.evidence.file) && varies.has(about(fact, fact.asked))),
  );
}
