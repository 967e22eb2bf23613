// Whose a figure is: which thing's, and which variant's.
import type { Thing } from "../knowledge.ts";
import { countOf, NAME, VARIANT } from "../names.ts";
import { variantsAround } from "../standing.ts";
import { type Subject, subjectAt } from "../subjects.ts";
import { isDifference } from "./arithmetic.ts";
import type { Figure } from "./figure.ts";

/** "$20 for the A", "the $20 A", "10 hours on the A" */
const NAMED_AFTER = new RegExp(
  `^(?:[^,;()${NAME}]{0,30}? (?:for|on|in|of|with|from) (?:the |our |an? )?| \\(| )(?:${VARIANT} )?${NAME}`,
);
/** "At $20, the A is a bargain" */
const OPENING = /^(?:at|for|with|weighing|priced)\b/i;
const NAMED_NEXT = new RegExp(`^(?:[^,${NAME}]|,\\d)*, (?:the |our )?${VARIANT}? ?${NAME}`);
const VERSUS =
  /^(?: ?[\p{L}/ ]{1,25}?)?,? +(?:vs\.?|versus|against|compared (?:to|with)|instead of|rather than) (?:about |just |only )?$/u;
const LISTED = /^ ?(?:\/|and|or|to|,) (?:about |just |only )?$/;
const VARIANT_LIST = new RegExp(`${VARIANT}(?: ?/ ?${VARIANT})+`);

/** The thing that is named after a figure, if the figure is its. */
function namedAfter({ clause, before, following, lead }: Figure): Subject | undefined {
  const [phrase] = NAMED_AFTER.exec(following) ?? [];
  const isAfter =
    phrase !== undefined &&
    !/\b(?:than|as|and|with|from|off)\b/.test(phrase) &&
    !(phrase.startsWith(" (") && lead.includes(NAME));
  const opens =
    !before.includes(NAME) && OPENING.test(before) && NAMED_NEXT.test(clause.whole.slice(clause.start + before.length));
  if (!isAfter && !opens) return undefined;
  const thing = clause.masked.things[countOf(before, NAME)] ?? (opens ? clause.nextNamed : undefined);
  return { things: thing ? [thing] : [], of: "all", isNamed: true };
}

const follows = (figure: Figure | undefined, link: RegExp): figure is Figure =>
  figure?.earlier !== undefined &&
  link.test(figure.link) &&
  (!figure.amount.unit || !figure.earlier.amount.unit || figure.amount.unit.kind === figure.earlier.amount.unit.kind);

/** "48 hours vs 36", where no name says which is whose. */
export function pairOf(figure: Figure): [Figure, Figure] | undefined {
  const second = [figure, figure.later].find((each) => follows(each, VERSUS));
  return second && !namedAfter(second) && !second.tail.includes(VARIANT) ? [second.earlier!, second] : undefined;
}

export function subjectOf(figure: Figure, inPlay: Thing[]): Subject {
  const { clause, before, tail, following, later, place, amount } = figure;
  const after = namedAfter(figure);
  if (after) return after;
  // "$5 less than the B at $20"
  const isCompared = figure.earlier && isDifference(figure.earlier) && /¤ at $/.test(before);
  const subject = subjectAt(clause, isCompared ? before.replace(/than (?=\S* ?¤ at $)/, "") : before);
  const isListed =
    follows(figure, LISTED) &&
    figure.earlier!.clause === clause &&
    amount.unit?.kind === figure.earlier!.amount.unit?.kind &&
    figure.next.length === 0 &&
    !/^ ?\(¦/.test(following) &&
    !tail.includes(VARIANT) &&
    (place === undefined || !/\//.test(`${clause.above?.text}${before.split(/\d/, 1)[0]}`));
  const isOpen =
    isListed ||
    (following === " and " && follows(later, LISTED) && !subject.isNamed && before.includes(NAME)) ||
    (/^(?:vs|versus|compared|than|against)\b/i.test(clause.masked.text) && !subject.isNamed) ||
    (subject.things.length > 1 && !/\b(?:both|each|all|neither|they)\b/i.test(clause.masked.text));
  return isOpen ? { things: [...new Set([...subject.things, ...inPlay])], of: "one", isNamed: false } : subject;
}

/** The variants that are named around a figure, the nearest first. */
export function variantsOf({ clause, before, lead, tail, following, place }: Figure): string[][] {
  const { masked, above } = clause;
  // "Small / Large: $3 / $4"
  const { text, variants } = above && VARIANT_LIST.test(above.text) ? above : masked;
  const list = place === undefined ? null : VARIANT_LIST.exec(text);
  const listed = list ? variants.slice(countOf(text.slice(0, list.index), VARIANT) + place!).slice(0, 1) : [];
  const at = countOf(before, VARIANT);
  const own = /^ \(¦\)/.test(following) ? VARIANT : tail.split(/ to /, 1)[0]!;
  const [first, last] = [at - countOf(lead, VARIANT), at + countOf(own, VARIANT)];
  return [
    listed,
    masked.variants.slice(at, last),
    masked.variants.slice(first, at),
    masked.variants.slice(0, at).slice(-1),
    ...variantsAround(clause),
  ];
}
