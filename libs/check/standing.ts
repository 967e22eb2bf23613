// Whether a reply asserts what a clause says, and which variant it says it of.
import { standingOf } from "../english/claims/claims.ts";
import { anyOf } from "../english/reading/patterns.ts";
import type { KnownFact } from "./knowledge.ts";
import { NAME } from "./names.ts";
import type { BoundClause } from "./subjects.ts";

const TODAY = { relation: new Set<string>(), isPresent: true };
/** The judge ranks a clause with these openings below the answer. It still asserts what it says. */
const LINK =
  /^(?:although|since|because|whose|plus|than|versus|vs\.?|compared (?:to|with)|(?:for|by) comparison,?|alongside|unlike|followed by|add(?= \S* ?¤)) /i;
const NOT_ASSERTED = anyOf([
  /\b(?:if|whether|unless|assuming|suppose|supposing|imagine|in case|wish|hop(?:e|ing)|might|may(?! \d)|maybe|perhaps|probably|typically|rumou?r\w*|expected)\b/,
  /\byou(?:'ve|'re|'d| have| had| are| were)? (?:\w+ )?(?:saw|seen|said|say|mention\w*|quoted|paid|found|heard|read|remember\w*|thinking|thought|told|ask\w*|want\w*|need\w*|looking|prefer|after|charged)\b/,
  /\b(?:I|we)(?: \w+)?(?:n't| not|'m not| cannot)\b.*\b(?:information|info|details?|data|sure|confirm|say|tell|know|see|find|verify|match)\b/,
  /\b(?:competitors?|other (?:retailers?|sellers?|sites?|stores?|shops?)|third-party|second-hand|pre-owned|open-box|trade-in)\b/,
]);
const PAST =
  /\b(?:was|were|had been|used to|previously|formerly|originally|(?:down|up|reduced|dropped|cut|marked down) from)\b/i;

/** How a clause stands, as far as the words `before` a value and just `after` it show. */
export function standingAt(clause: BoundClause, before: string, after = ""): "plain" | "qualified" | "former" {
  if (clause.isQuestion && !before.includes(NAME)) return "qualified";
  // A condition ends at its comma: "If you want GPS, the A has it".
  const own = before
    .replace(/^(?:\w+ )?(?:if|for|since|as|when)\b.*?, /i, "")
    .replace(/^.*\b(?:now|currently)\b/i, "now")
    .replace(LINK, "");
  const said = `${clause.above?.text ?? ""} ${own}0${after}`.trim();
  const standing = standingOf(
    said.replace(
      /\bupgrad(?:e|ing) to\b|\b(?:was|were) (?=released|launched|made|introduced|published|born|founded)/gi,
      "",
    ),
    TODAY,
  );
  if (
    standing === "former" ||
    (PAST.test(own.slice(-30)) && !/\b(?:released|launched|made|published|born|founded)\b/.test(own))
  )
    return "former";
  return standing === "qualified" || NOT_ASSERTED.test(said) || /\bif\b/.test(after) ? "qualified" : "plain";
}

/** The facts of the variant that is meant. Each list of variant words narrows them further, the nearest list first. */
export function ofVariant(facts: KnownFact[], said: string[][]): KnownFact[] {
  let left = facts;
  for (const words of said) {
    if (left.length < 2) break;
    const fit = ({ variant }: KnownFact): number => variant.filter((word) => words.includes(word)).length;
    const best = Math.max(...left.map(fit));
    left = left.filter((fact) => fit(fact) === best);
  }
  return left;
}

export const variantsAround = (clause: BoundClause): string[][] => [
  clause.above?.variants ?? [],
  clause.masked.variants,
  ...clause.earlierVariants,
];
