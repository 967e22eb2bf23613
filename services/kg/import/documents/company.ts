// Finds whose pages these are, and puts that name in place of "we".
import { addCount } from "../../../../libs/collections.ts";
import { isCity, isCountry, isNationality } from "../../../../libs/english/names/vocabulary.ts";
import { foldName, mentions } from "../../../../libs/text/names.ts";
import type { Page } from "./page.ts";

const MAX_PAGES_READ = 200;
const NAME = String.raw`(?:\p{Lu}\p{L}+|\d+\p{Ll}{3,})(?: (?:& )?\p{Lu}\p{Ll}+){0,2}`;
/** The places where a name is likely to be the company's, and how much each counts on a page. */
const CLUES = Object.entries({
  [`(${NAME}),? (?:LLC|Inc|Ltd|Limited|GmbH|plc|Corp|AB|Oy|BV)\\b`]: 4,
  [`(?:©|[Ww]elcome to|\\bAt|[Tt]hank you for (?:choosing|using)) (?:\\d{4} )?(${NAME})`]: 3,
  [`(${NAME})(?:['’]s| (?:offers|charges|provides|reserves|accepts|will|may|does))\\b`]: 2,
  [`\\b(${NAME}) (?:products?|accounts?|customers?|app|stores?|services?|members|team|support|website|flights?)\\b`]: 2,
  [`(?<=[\\p{Ll},] )(${NAME})`]: 1,
}).map(([pattern, weight]) => [new RegExp(`(?<![\\p{L}\\d])${pattern}`, "gu"), weight] as const);
const OPENING = /^(?:The|An?|Your|Our|All|Any|Each|Every|If|When|In|For|At|On|With|Contact) /;
const NO_COMPANY =
  /^(?:\p{Lu}{2,3}|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|January|February|March|April|May|June|July|August|September|October|November|December|Company|Services?|Customers?|Terms.*|Help|Support|Settings|You|Your|We|Our|It|They|This|That|These|There|The|All|Any|Each|Every|What|How|Why|Here|Let|Europe|Pro|Basic|Plus|Premium|Standard|Business|Free|Enterprise)$/u;

/** The name that most pages use as their owner's. Undefined if no name stands out. */
export function companyOf(pages: Page[]): string | undefined {
  const scores: Record<string, number> = Object.create(null);
  const uses: Record<string, number> = Object.create(null);
  const pagesNaming: Record<string, number> = Object.create(null);
  const declared = new Set<string>();
  for (const { site, sections } of pages.slice(0, MAX_PAGES_READ)) {
    const text = sections
      .flatMap(({ blocks }) => blocks.flatMap((block) => (block.kind === "text" ? block.text : [])))
      .join("\n")
      .slice(0, 20_000);
    for (const word of text.match(/(?<=\s)\p{L}+(?=[\s,'’]|\.\s)/gu) ?? []) addCount(uses, word);
    for (const [plan] of text.matchAll(/\p{Lu}\p{L}+(?= (?:[Pp]lan|[Tt]ier|fare)\b)/gu)) addCount(scores, plan, -1);
    if (site) addCount(scores, site, 6);
    if (site) declared.add(site);
    const named = new Set<string>();
    for (const [clue, weight] of CLUES) {
      const names = new Set([...text.matchAll(clue)].map((found) => found[1]!.replace(OPENING, "")));
      for (const name of names) {
        addCount(scores, name, weight);
        (weight >= 3 ? declared : named).add(name);
      }
    }
    for (const name of named) addCount(pagesNaming, name);
  }
  const titles = pages.slice(0, MAX_PAGES_READ).map(({ title }) => foldName(title));
  const isInTitles = (name: string): boolean =>
    titles.filter((title) => mentions(title, foldName(name))).length > titles.length / 2;
  // "Trial" is often written "trial". A name seldom is, though a command may share it.
  const isCommon = (word: string): boolean => 4 * (uses[word.toLowerCase()] ?? 0) > (uses[word] ?? Infinity);
  const isName = (name: string): boolean =>
    !NO_COMPANY.test(name) &&
    ![isCity, isCountry, isNationality].some((isPlace) => isPlace(foldName(name))) &&
    !name.split(" ").every((word) => isCommon(word));
  const isWidespread = (name: string): boolean => declared.has(name) || 3 * pagesNaming[name]! >= titles.length;
  const [best] = Object.entries(scores)
    .filter(([name, score]) => isName(name) && ((score >= 3 && isWidespread(name)) || (score > 0 && isInTitles(name))))
    .sort((a, b) => b[1] - a[1]);
  return best?.[0];
}

const ADVERBS = String.raw`(?:(?:also|only|always|never|often|still|then|now|just|\p{Ll}{3,}(?<!pp|rep)ly) )*`;
const WE = new RegExp(
  String.raw`\b[Ww]e\b(?:['’](ll|re|ve|d)\b| (${ADVERBS})([\p{Ll}'’]+)(?: (and|or) (\p{Ll}+))?)?`,
  "gu",
);
const SHORT: Record<string, string> = { ll: "will", re: "is", ve: "has", d: "would" };
const IRREGULAR = new Map(Object.entries({ are: "is", were: "was", have: "has" }));
const UNCHANGED =
  /^(?:will|won|would|can|cannot|could|may|might|must|shall|should|had|did|made|began|took|built|sent|paid|gave|sold|got|went|kept|\w+[^e]ed)(?:n?['’]t)?$/;

function thirdPerson(verb: string): string {
  if (UNCHANGED.test(verb)) return verb;
  const [, base = verb, not = ""] = /^(.+?)(n['’]t)$/.exec(verb) ?? [];
  return (IRREGULAR.get(base) ?? `${base.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=[sxzo]|[cs]h)$/, "e")}s`) + not;
}

export function withoutWe(text: string, company = "the company"): string {
  const named = text
    .replace(WE, (_, short?: string, adverbs = "", verb?: string, and?: string, second?: string) =>
      [company, short && SHORT[short], verb && adverbs + thirdPerson(verb), and, second && thirdPerson(second)]
        .filter(Boolean)
        .join(" "),
    )
    .replace(/\b[Oo]urs?\b/g, () => `${company}${company.endsWith("s") ? "'" : "'s"}`)
    .replace(/\bourselves\b/g, "itself")
    .replace(/\bus\b/g, () => company);
  return named.replace(/^the company/, "The company");
}
