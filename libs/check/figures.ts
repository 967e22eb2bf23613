// Binds each figure of a clause to a subject and an attribute, and compares it with the graph's.
import { groupBy } from "../collections.ts";
import { NEGATION } from "../english/claims/stated.ts";
import { anyOf } from "../english/reading/patterns.ts";
import { type Amount, amountsIn } from "../english/values/amounts.ts";
import { type Agreement, compareAmounts, periodIn, toleranceFor } from "../english/values/compare.ts";
import { roleOf } from "../english/values/roles.ts";
import { isMoney, type Unit, unitOf } from "../english/values/units.ts";
import {
  type Attribute,
  conceptsIn,
  type Finding,
  isPrice,
  type KnownFact,
  type KnownValue,
  PRICE,
  type Thing,
} from "./knowledge.ts";
import { ofVariant, standingAt, variantsAround } from "./standing.ts";
import { type BoundClause, countOf, NAME, type Subject, subjectAt, VARIANT } from "./subjects.ts";

/** What the rest of the conversation says. */
export interface Setting {
  inPlay: Thing[];
  /** The concepts of the customer's last message. */
  asked: string[];
  /** Every figure of the customer's, and of the reply. */
  customers: Amount[];
  figures: Amount[];
}

/** A figure in its place. */
interface Figure {
  amount: Amount;
  clause: BoundClause;
  /** All of the clause before it, and the phrases just before and after it. */
  before: string;
  lead: string;
  tail: string;
  /** The concepts of the phrase after it, of that before it, and of its headings. */
  next: string[];
  previous: string[];
  above: string[];
}

const TOLERANCES = { tolerance: 0.02, relationTolerances: new Map<string, number>() };
/** "About 2 kg" contradicts only a value that is further off than this share. */
const ROUGH = 0.12;
const MAX_FIGURES = 40;

const BREAK = /[,;.](?: |$)|[()|•·]| [/–—-] | (?:and|or|with|but|plus|while|vs\.?|versus) /;
const LAST_BREAK = new RegExp(`^.*(?:${BREAK.source})`, "s");
export const FILLER = new Set(
  conceptsIn(`just only about around approximately roughly up now currently still also actually indeed exactly really right today
    get give offer come go feature include provide deliver boast pack sport listed list yes no sure both each all either same
    full solid generous impressive huge big massive large small compact light lightweight mere modest decent great good respectable handy
    whopping roomy spacious powerful affordable reasonable longer shorter lighter heavier bigger larger smaller cheaper pricier higher lower
    apiece per unit item piece one model version option pick choice bit little slightly much even too well here correct confirm
    compared versus vs than against unlike whereas while though although however because since which new current standard regular normally usually
    ours youll youd ill id thats its theyre single respectively instead so then overall best most least cheapest lightest largest`),
);
const BOUND =
  /\b(?:(?<!just )(?:under|over)|below|above|within|beyond|exceeds?|than|at least|at most|between|every|by|(?:budget|limit) (?:of|is)|spend|up to(?= $))\s(?:an? |the |your |about |around )?$|\byour (?:\w+ )?$|[<>≤≥+±−-] ?$/i;
const DIFFERENCE = anyOf([
  /^(?:\+| ?(?:\w+ )?(?:more|less|fewer|extra|additional|cheaper|dearer|pricier|(?:long|short|heavi|light|high|low|bigg|small|larg|wid|tall|fast|slow|quiet|bright)er)\b)/,
  /^ (?:off|apart|over|under|above|below|short|back|left|to spare|or (?:more|less|under|so)|(?:\w+ )?(?:difference|gap|savings?|discount|premium|budget|limit|mark|threshold|range|increase|drop|advantage|credit|voucher|refund))\b(?! in stock)/,
]);
const DIFFERENCE_LEAD =
  /\b(?:differen\w+|gap|sav(?:e|es|ed|ings?)|extra|additional|another|adds?|gain|lose|leav\w+|budget|shaves?)\b/i;
const TOTAL =
  /\b(?:(?:sub)?totals?|totall?ing|together|altogether|combined|in all|sum|bundle|(?:comes?|works?|adds?|brings?) (?:\w+ ){0,2}?(?:to|out)|for (?:both|all|the (?:pair|two|lot|set)|a pair|\d))\b|[=×]/i;
const CHANGES_PRICE =
  /\b(?:discount\w*|coupon|voucher|code|promo\w*|rebate|tax|VAT|shipping|delivery|members?|students?|instal?lments?|financ\w+|deposit|converts?|bulk|after|including)\b|% off|\d off\b/i;
const SEVERAL = new RegExp(
  String.raw`(?:^|[^\d.$€£])\b(?:[2-9]|\d\d+) (?:x |× |of (?:the |them|those|these)|units?|pairs?|packs?|(?:${VARIANT} )?${NAME})|\b(?:pair of|[Ff]or (?:[2-9]|\d\d+)\b|(?:buy|order|take|get)\w* \d)`,
);
const EACH = /^ ?(?:each|apiece|per (?:unit|item|piece)|\/ ?(?:each|unit))\b/;
/** Comes before the price that a sum or a discount starts from: "2 × $20", "10% off the usual $20". */
const BASE_PRICE =
  /(?:\b\d\d? ?[×x]|% off(?: of)?(?: the| its| our)?(?: usual| regular| normal| full| list)?(?: price of)?|\b(?:takes|brings) (?:it|the price)(?: down)? from) $/;
const FORMER_PRICE = /\b(?:was|old|original|previous|former|regular|list|rrp|msrp|compare)\b/i;
/** Units that measure many things, so that a unit alone does not show the attribute. */
const COMMON_UNITS = /^(?:s|m|kg|percent|byte|kelvin)$/;
/** "$20 for the A", "the $20 A", "10 hours on the A" */
const NAMED_AFTER = new RegExp(
  `^(?:[^,;()${NAME}]{0,30}? (?:for|on|in|of|with|from) (?:the |our |an? )?| \\(| )(?:${VARIANT} )?${NAME}`,
);

/** "At $20, the A is a bargain" */
const OPENING = /^(?:at|for|with|weighing|priced)\b/i;
const NAMED_NEXT = new RegExp(`^(?:[^,${NAME}]|,\\d)*, (?:the |our )?${VARIANT}? ?${NAME}`);

const unitFor = ({ attribute, value }: KnownFact): Unit | undefined => value.amount!.unit ?? attribute.unit;
const isSameUnit = (a: Unit | undefined, b: Unit | undefined): boolean =>
  a?.kind === b?.kind && a?.toBase(1) === b?.toBase(1);

export function agreementOf(given: Amount, { amount }: KnownValue, { label, unit }: Attribute): Agreement {
  if (!amount) return "absent";
  const expected = { ...amount, unit: amount.unit ?? unit };
  if (
    given.value === expected.value &&
    given.upTo === expected.upTo &&
    isSameUnit(given.unit, expected.unit) &&
    !given.unit?.code
  )
    return "same";
  const tolerance = toleranceFor(expected, { text: label, facts: [] }, TOLERANCES, false);
  // A reply copies its figures, so one in the graph's own unit and precision has no cause to be 2% off.
  const decimals = (value: number): number => String(value).split(".")[1]?.length ?? 0;
  const isCopied =
    !given.rounded &&
    given.step <= 1 &&
    (!given.unit || isSameUnit(given.unit, expected.unit)) &&
    decimals(given.value) >= decimals(expected.value);
  const agreement = compareAmounts(given, expected, isCopied ? { share: 0, rounds: false } : tolerance);
  if (agreement !== "different" || isCopied) return agreement;
  const value = given.unit && expected.unit ? expected.unit.fromBase(given.unit.toBase(given.value)) : given.value;
  if (given.unit?.kind !== expected.unit?.kind && given.unit && expected.unit) return agreement;
  const isRough = given.rounded && !/up to $/i.test(given.before ?? "");
  const isConverted = given.unit && expected.unit && !isSameUnit(given.unit, expected.unit);
  const slack = isRough
    ? ROUGH * expected.value
    : isConverted
      ? 0.04 * expected.value
      : 0.5 * 10 ** -decimals(given.value);
  return Math.abs(value - expected.value) <= Math.abs(slack) + 1e-9 ? "vague" : agreement;
}

/** How well the words around a figure name an attribute. */
function cueFor(
  { attribute: { concepts }, value }: KnownFact,
  { next, previous, above, amount, tail }: Figure,
): number {
  const period = isMoney(amount.unit) ? conceptsIn(periodIn(tail) ?? "") : [];
  const weight = (concept: string): number =>
    next.slice(0, 3).includes(concept) || period.includes(concept)
      ? 3
      : previous.includes(concept) || above.includes(concept)
        ? 2
        : 0;
  const found = concepts.map(weight);
  const missing = found.filter((each) => each === 0).length;
  const counted = value.counts.length > 0 && value.counts[0] === next[0] ? 3 : 0;
  const score = found.reduce((total, each) => total + each, counted);
  return score && score - 0.1 * missing;
}

function fitsUnit(fact: KnownFact, figure: Figure): boolean {
  const { unit } = figure.amount;
  if (!fact.value.amount) return false;
  if (isMoney(unit)) return isPrice(fact);
  const own = unitFor(fact);
  if (unit && own) return unit.kind === own.kind;
  return cueFor(fact, figure) > 0 && !(unit && isPrice(fact));
}

/** Whether other figures add up to this one, or give it by a multiple or a discount. */
function isCalculated({ value, unit }: Amount, truths: number[], { figures, customers }: Setting): boolean {
  const all = [...customers, ...figures];
  const bases = [
    ...new Set([...truths, ...all.filter((each) => each.unit?.kind === unit?.kind).map((each) => each.value)]),
  ].filter((each) => each !== value && each > 0);
  const near = (other: number): boolean => Math.abs(other - value) < 0.011;
  const factors = all.flatMap((each) =>
    each.unit?.kind === "percent"
      ? [each.value / 100, 1 - each.value / 100, 1 + each.value / 100]
      : each.unit || each.value < 2
        ? []
        : [each.value, 1 / each.value],
  );
  return bases.some(
    (a) =>
      factors.some((factor) => near(a * factor)) ||
      near(2 * a) ||
      bases.some((b) => a !== b && (near(a + b) || near(a - b))),
  );
}

/** Whether the figure is a sum, a difference, a limit, a denial or a price under some condition. */
function isNoValue({ amount, clause, before, lead, tail }: Figure, fact: KnownFact): boolean {
  const { above, whole, start } = clause;
  const money = isPrice(fact);
  const after = amount.after ?? "";
  const isOwnWord = (pattern: RegExp): boolean => pattern.test(fact.attribute.label);
  if (amount.ordinal || (amount.upTo !== undefined && fact.value.amount!.upTo === undefined)) return true;
  if (BOUND.test(money ? lead : lead.replace(/up to $/i, "")) && !/^[-–—] ?$|\D [-−] $/.test(lead)) return true;
  if (
    /just (?:under|over) $/.test(lead) ||
    (/^ ?x ?\d|^ ?×/.test(after) && !money) ||
    (/\d\S* ?[x×] ?$/.test(before) && !money)
  )
    return true;
  if (DIFFERENCE.test(after) && !(/^ (?:\w+ )?(?:left|range)\b/.test(after) && !money)) return true;
  const heading = above?.text ?? "";
  if (DIFFERENCE_LEAD.test(`${heading} ${lead.split(NAME).at(-1)}`) && !isOwnWord(DIFFERENCE_LEAD)) return true;
  if (
    NEGATION.test(lead.replace(/^No\b/, "")) ||
    /\b(?:rather than|instead of) (?:the )?$/.test(before) ||
    /^ (?:\w+ )?(?:is|was)(?:n't| not| incorrect| wrong| outdated)/.test(after)
  )
    return true;
  if (EACH.test(after) && !CHANGES_PRICE.test(whole.slice(0, start) + before)) return false;
  if (money && BASE_PRICE.test(before)) return false;
  const isBracketed = new RegExp(`${NAME}(?: ${VARIANT})? ?(?:\\(|,? at )$`).test(before);
  if (isBracketed && !SEVERAL.test(before)) return false;
  const sentence = `${heading} ${whole.slice(0, start)}${before}${tail}`;
  if (TOTAL.test(`${heading} ${before.replace(/\b(?:a )?total of\b/, money ? "$&" : "")}${tail}`) && !isOwnWord(TOTAL))
    return true;
  if ((money || amount.unit?.kind === "kg") && SEVERAL.test(sentence)) return true;
  const condition = `${sentence}${/^ (?:with|\(with|\(after|, after)[^,.]*/.exec(after)?.[0] ?? ""}`;
  return (
    money &&
    CHANGES_PRICE.test(condition.replace(/\b(?:free (?:shipping|delivery)|before [^,]*)/gi, "")) &&
    !isOwnWord(CHANGES_PRICE) &&
    !/\b(?:normally|regularly|usually)\b/.test(lead)
  );
}

/** `direct` if nothing but the attribute's words and filler stands by the figure, `likely` if its words or its unit show it. */
function certainty(
  figure: Figure,
  fact: KnownFact,
  thing: Thing,
  isOnlyFit: boolean,
  asked: string[],
): "direct" | "likely" | undefined {
  const { amount, lead, tail, next, previous, above, before } = figure;
  const { concepts } = fact.attribute;
  const own = new Set([
    ...concepts,
    ...fact.value.counts,
    ...thing.facts.flatMap(({ value }) => (value.amount ? [] : conceptsIn(value.label))),
  ]);
  const name = conceptsIn(thing.name.map(({ text }) => text).join(" "));
  const foreign = (words: string[]): string[] =>
    words.filter((word) => !own.has(word) && !FILLER.has(word) && !name.includes(word) && !/^\d/.test(word));
  const noun = conceptsIn(
    /^[ -]?(?:of )?((?:(?!(?:for|in|on|at|to|from|per|a|if|when|is|which|that|so|as|right)\b)[\p{L}-]+ ?){0,3})/u.exec(
      tail,
    )![1]!,
  );
  const [strangeBefore, strangeAfter, strangeAbove] = [foreign(previous), foreign(noun), foreign(above)];
  const isCued = cueFor(fact, figure) > 0;
  if (isPrice(fact)) {
    const period = periodIn(tail.replace(/^ an? (?!month|year|week|day)/, ""));
    const ownPeriod = periodIn(`per ${unitFor(fact)?.per} ${fact.attribute.label} ${fact.value.label}`);
    if (period && period !== ownPeriod) return undefined;
    if (
      !period &&
      /^ ?(?:per |\/ ?)(?!unit|item|piece|each|pair|user|seat|person|night)/.test(tail) &&
      !unitFor(fact)?.per
    )
      return undefined;
    if (!amount.unit && (!isCued || next.length > 0)) return undefined;
    // "$20 for the case", "the case for the A is $20"
    if (/^ for /.test(tail) && !/[\ue000\ue001]/.test(tail) && foreign(next).length > 0) return undefined;
    const [, head = ""] =
      new RegExp(`([\\p{L} ]+) (?:for|of|on|to) (?:the |your |an? )?${NAME}[^${NAME}]*$`, "u").exec(before) ?? [];
    if (
      /^ ?(?:an?|the|our|shipping|delivery|spare|replacement)\b/i.test(head) &&
      foreign(conceptsIn(head).slice(-1)).length > 0 &&
      /\b(?:is|are|costs?) (?:\w+ )?$/.test(lead)
    )
      return undefined;
    if (strangeAbove.length > 0 && !isCued) return undefined;
    if (BASE_PRICE.test(before) && noun.every((word) => own.has(word) || FILLER.has(word))) return "direct";
    if (strangeAfter.length > 0 && /\b(?:an?|the|our) $/.test(lead)) return undefined;
    if (!concepts.includes(PRICE) && !isCued && !isOnlyFit) return undefined;
    if (strangeBefore.length === 0) return "direct";
    return /\b(?:at|priced(?: at)?|(?:sells?|retails?|goes|available|yours|sale) for|and costs|that costs|costing) (?:just |only )?$/.test(
      lead,
    )
      ? "likely"
      : undefined;
  }
  const unit = unitFor(fact);
  if (!amount.unit) {
    const counts = [...concepts, ...fact.value.counts];
    const countsIt =
      next.slice(0, 2).some((word) => counts.includes(word)) || /^(?: units?)? (?:in stock|left|available)/.test(tail);
    if (countsIt)
      return roleOf(amount) === "none" || (unit && !isCued) || (amount.value === 1 && !/\d/.test(figure.clause.text))
        ? undefined
        : strangeBefore.length > 0
          ? "likely"
          : "direct";
    if (strangeAfter.length > 0 || /\bout of $|\/$/.test(before) || roleOf(amount) === "none") return undefined;
    return isCued && foreign(previous.slice(-2)).length + strangeAbove.length === 0 ? "direct" : undefined;
  }
  if (!unit && !fact.value.counts.length && !isCued) return undefined;
  const isBare = strangeBefore.length + strangeAfter.length + strangeAbove.length === 0;
  const isNamedAfter = concepts.some((concept) => noun.includes(concept));
  if (isCued && (isBare || isNamedAfter)) return isBare ? "direct" : "likely";
  // "The battery charges in 2 hours" has a word of "battery life", and a verb that is not its own.
  if (isCued && foreign(previous.slice(-1)).length + strangeAfter.length === 0) return "likely";
  if (!isOnlyFit && !concepts.some((concept) => asked.includes(concept))) return undefined;
  if (isBare && (amount.unit.kind !== "s" || isSameUnit(amount.unit, unit))) return "likely";
  return isOnlyFit &&
    (!COMMON_UNITS.test(amount.unit.kind) ||
      (/\bat (?:just |only )?$/.test(lead) && noun.length === 0 && amount.unit.kind !== "s"))
    ? "likely"
    : undefined;
}

/** The facts of a thing that a figure may state, with those whose attribute is named best first. */
function candidates(thing: Thing, figure: Figure): { all: KnownFact[]; best: KnownFact[] } {
  const all = thing.facts.filter((fact) => fitsUnit(fact, figure));
  const cues = all.map((fact) => Math.round(cueFor(fact, figure)));
  const top = Math.max(...cues);
  return { all, best: all.filter((_, i) => cues[i] === top) };
}

function judge(
  figure: Figure,
  thing: Thing,
  subject: Subject,
  variants: string[][],
  setting: Setting,
): Pick<Finding, "outcome" | "fact" | "isDirect" | "mistakenFor" | "gives"> {
  const { amount, clause, before, tail } = figure;
  const { all, best } = candidates(thing, figure);
  const agreement = (fact: KnownFact): Agreement => agreementOf(amount, fact.value, fact.attribute);
  const meant = (facts: KnownFact[]): KnownFact[] =>
    [...groupBy(facts, ({ attribute }) => attribute).values()].flatMap((each) => {
      const inCurrency = each.filter((fact) => unitFor(fact)?.kind === amount.unit?.kind);
      return ofVariant(inCurrency.length > 0 ? inCurrency : each, variants);
    });
  const facts = meant(best);
  const same = facts.find((fact) => agreement(fact) === "same");
  if (facts.length === 0) return { outcome: "unchecked" };
  if (same)
    return {
      outcome:
        NEGATION.test(figure.lead.replace(/^No\b/, "")) || (DIFFERENCE.test(amount.after ?? "") && isPrice(same))
          ? "unchecked"
          : "supported",
      fact: same,
    };
  const standing = standingAt(clause, before.replace(/\b(?:takes|brings) (?:it|the price)(?: down)? from $/, ""), tail);
  const inUnit = facts.filter((fact) => isSameUnit(unitFor(fact), amount.unit));
  const fitting = (inUnit.length > 0 ? inUnit : facts).filter(
    (fact) => standing !== "former" || FORMER_PRICE.test(fact.attribute.label),
  );
  const distance = (fact: KnownFact): number =>
    Math.abs(Math.log((fact.value.amount!.value || 0.01) / (amount.value || 0.01))) -
    cueFor(fact, figure) -
    Number(fact.attribute.concepts.some((concept) => setting.asked.includes(concept) && concept !== PRICE)) +
    // A figure that stands elsewhere in the reply is spoken for.
    2 * Number(setting.figures.some((other) => agreementOf(other, fact.value, fact.attribute) === "same"));
  const [fact] = fitting.length > 1 ? fitting.sort((a, b) => distance(a) - distance(b)) : fitting;
  if (!fact) return { outcome: "unchecked" };
  const unchecked = { outcome: "unchecked", fact } as const;
  if (
    subject.of === "one" ||
    standing === "qualified" ||
    !facts.every((each) => each.decides) ||
    fitting.some((each) => agreement(each) !== "different")
  )
    return unchecked;
  if (isNoValue(figure, fact)) return unchecked;
  const isOnlyFit = new Set(fitting.map(({ attribute }) => attribute)).size === 1;
  const sure = certainty(figure, fact, thing, isOnlyFit, setting.asked);
  if (!sure) return unchecked;
  const isDirect = sure === "direct" && subject.isNamed && standing === "plain";
  const mistakenFor = all.find((other) => agreement(other) === "same");
  if (mistakenFor) {
    const isOtherVariant = mistakenFor.attribute === fact.attribute;
    const isNamed = isOtherVariant
      ? variants
          .find((words) => words.length > 0)
          ?.every((word, _, words) => fact.variant.includes(word) || words.length === 0)
      : cueFor(fact, figure) >= cueFor(mistakenFor, figure) + 2;
    if (sure !== "direct" || !isNamed) return isOtherVariant ? unchecked : { outcome: "supported", fact: mistakenFor };
  }
  const isCustomers = setting.customers.some(({ value }) => value === amount.value);
  if (
    isCustomers &&
    (sure !== "direct" || !(subject.isNamed || /\b(?:it|its|yes)\b/i.test(clause.whole) || cueFor(fact, figure) > 0))
  )
    return unchecked;
  if (
    !(
      isDirect &&
      /(?:\b(?:is|costs?|at|weighs)|[:(–—-]|^) ?$/.test(figure.lead) &&
      !setting.customers.some(({ unit }) => unit?.kind === "percent")
    ) &&
    isPrice(fact)
  ) {
    const truths = setting.inPlay.flatMap((each) =>
      each.facts.flatMap((other) =>
        other.attribute === fact.attribute && other.value.amount ? other.value.amount.value : [],
      ),
    );
    // A stated price explains the sum or the discount that follows it, and not the other way round.
    const earlier = setting.figures.slice(0, Math.max(setting.figures.indexOf(amount), 0));
    if (isCalculated(amount, truths.slice(0, MAX_FIGURES), { ...setting, figures: earlier.slice(-MAX_FIGURES) }))
      return unchecked;
  }
  return {
    outcome: "contradicted",
    fact,
    isDirect,
    mistakenFor,
    gives: (value) => agreementOf(amount, value, fact.attribute) === "same",
  };
}

const SIGNS: Record<string, string> = { dollar: "$", euro: "€", pound: "£" };

/** A figure with its unit, as nearly as can be in the clause's own words. */
export function statedText({ digits = "", upTo, unit }: Amount, { text }: BoundClause): string {
  const figure = `${digits}${upTo ? `–${upTo}` : ""}`;
  const sign = SIGNS[unit?.kind ?? ""];
  if (sign || !unit) return (sign ?? "") + figure;
  const last = String(upTo ?? digits);
  const units = text.split(last).map((part, i) => (i > 0 ? /^[ -]?[\p{L}%°"]+/u.exec(part)?.[0] : undefined));
  return figure + (units.find((each) => each && unitOf(each.replace(/^[ -]/, ""))?.kind === unit.kind) ?? "");
}

export type Amounts = ReturnType<typeof amountsIn>;

export const amountsOf = ({ masked }: BoundClause): Amounts =>
  amountsIn(
    masked.text
      .replace(/(\d) ?(?:\/| out of )(?:5|10)\b(?![\d/])(?: stars)?/g, "$1 stars")
      .replace(/(?<=\d)(?:"|″|′′)/g, " inches")
      .replace(/(?<!\bonly |\bjust )\bone\b(?![ -](?:year|month|week|day|hour))/gi, "item"),
  );

export function figuresIn(clause: BoundClause, index: number, { amounts, gaps }: Amounts, setting: Setting): Finding[] {
  const { masked, above } = clause;
  const headed = conceptsIn(above?.text ?? "");
  const headingUnit = above && unitOf(/\(([^()]{1,12})\)/.exec(above.text)?.[1] ?? "?");
  const findings: Finding[] = [];
  let before = "";
  for (const [i, written] of amounts.slice(0, MAX_FIGURES).entries()) {
    before += gaps[i]!;
    const following = gaps[i + 1]!;
    // "52 hours against the A's 30"
    const unit =
      written.unit ??
      headingUnit ??
      (gaps[i]!.endsWith(`${NAME}'s `) && /^[.,]?$/.test(following) ? amounts[i - 1]?.unit : undefined);
    const amount = unit === written.unit ? written : { ...written, unit };
    const isOwn =
      i === 0 || BREAK.test(gaps[i]!) || gaps[i]!.includes(NAME) || /\b(?:at|for|is|weighs|costs)\b/.test(gaps[i]!);
    const lead = isOwn ? gaps[i]!.replace(/ ?(?:\(|[–—-] )$/, ": ").replace(LAST_BREAK, "") : "";
    const tail = following.split(BREAK, 1)[0]!;
    const near = lead.split(NAME).at(-1)!;
    const figure: Figure = {
      ...{ amount, clause, before, lead, tail },
      next: conceptsIn(tail.split(NAME, 1)[0]!),
      previous: [
        ...conceptsIn(near.replace(/^'s\b/, "")).slice(-5),
        ...conceptsIn(lead.slice(0, -near.length || undefined))
          .slice(-1)
          .filter((word) => setting.inPlay[0]?.facts.some(({ attribute }) => attribute.concepts.includes(word))),
      ],
      above: headed.filter((word) => !headingUnit || !unitOf(word)),
    };
    const namedAfter = NAMED_AFTER.exec(following)?.[0];
    const after =
      namedAfter &&
      !/\b(?:than|as|and|with|from)\b/.test(namedAfter) &&
      !(gaps[i]!.includes(NAME) && !BREAK.test(gaps[i]!.split(NAME).at(-1)!) && /^ \(/.test(namedAfter));
    const names = countOf(before, NAME);
    const opens =
      !before.includes(NAME) &&
      OPENING.test(before) &&
      NAMED_NEXT.test(clause.whole.slice(clause.start + before.length));
    const subject: Subject =
      after || opens
        ? {
            things: [masked.things[names] ?? (opens ? clause.nextNamed : undefined)].filter(
              (thing) => thing !== undefined,
            ),
            of: "all",
            isNamed: true,
          }
        : subjectAt(clause, before);
    const at = countOf(before, VARIANT);
    const own = /^ \(\ue001\)/.test(following) ? VARIANT : tail;
    const variants = [
      masked.variants.slice(at - countOf(lead, VARIANT), at + countOf(own, VARIANT)),
      masked.variants.slice(0, at).slice(-1),
      ...variantsAround(clause),
    ];
    const isSecond =
      i > 0 &&
      /^ ?(?:\/|vs\.?|versus|against|and|or|compared (?:to|with)|to|,) (?:about |just |only )?$/.test(gaps[i]!) &&
      amounts[i - 1]!.unit?.kind === amount.unit?.kind &&
      !after &&
      !own.includes(VARIANT);
    const isFirst =
      /^ ?(?:vs\.?|versus|and) $/.test(following) &&
      amounts[i + 1]?.unit?.kind === amount.unit?.kind &&
      (subject.things.length > 1 || (!subject.isNamed && names > 0));
    const isOpen =
      isSecond ||
      isFirst ||
      (/^(?:vs|versus|compared|than|against)\b/i.test(masked.text) && !subject.isNamed) ||
      (subject.things.length > 1 && !/\b(?:both|each|all|neither|they)\b/i.test(masked.text));
    const bound: Subject = isOpen
      ? { things: [...new Set([...subject.things, ...setting.inPlay])], of: "one", isNamed: false }
      : subject;
    const stated = statedText(amount, clause);
    let results = bound.things.map((thing) => judge(figure, thing, bound, variants, setting));
    if (bound.of === "one") results = results.filter(({ outcome }) => outcome === "supported").slice(0, 1);
    // A right value of another thing in play is likelier to be misread than wrong, unless the subject is beyond doubt.
    const others = bound.isNamed && masked.things.length < 2 ? [] : bound.isNamed ? masked.things : setting.inPlay;
    for (const result of results) {
      const isTheirs = (thing: Thing | undefined): boolean =>
        thing !== undefined &&
        !bound.things.includes(thing) &&
        thing.facts.some(({ attribute, value }) => attribute === result.fact!.attribute && result.gives!(value));
      if (
        result.outcome === "contradicted" &&
        !result.isDirect &&
        !/^(?:and |but )?its?\b/i.test(masked.text) &&
        others.some(isTheirs)
      )
        result.outcome = "unchecked";
    }
    const isFigure = amount.unit !== undefined || results.some(({ fact }) => fact);
    if (isFigure)
      findings.push(
        ...(results.length > 0 ? results : [{ outcome: "unchecked" as const }]).map((result) => ({
          ...result,
          clause: index,
          stated,
        })),
      );
    before += `${SIGNS[amount.unit?.kind ?? ""] ?? ""}${amount.digits}${amount.unit?.kind === "percent" ? "%" : amount.unit && !isMoney(amount.unit) ? "u" : ""}`;
  }
  return findings;
}
