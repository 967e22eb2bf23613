// Decides each figure of a reply: binds it to a thing and an attribute, and compares it with the graph's value.
import { groupBy } from "../../collections.ts";
import type { Amount } from "../../english/values/amounts.ts";
import { conceptsIn, type Finding, isPrice, type KnownFact, type Setting, type Thing } from "../knowledge.ts";
import { NAME, VARIANT } from "../names.ts";
import { ofVariant, standingAt } from "../standing.ts";
import type { Subject } from "../subjects.ts";
import { agreementOf, isSameUnit, NEAR, PLAUSIBLE, ratioOf, unitFor } from "./agreement.ts";
import {
  isAddend,
  isCalculated,
  isDenied,
  isDifference,
  isDiscounted,
  isNoValue,
  isSum,
  isUnitPrice,
} from "./arithmetic.ts";
import { candidates, certainty, cueFor, FORMER_PRICE, type Hints } from "./attribute.ts";
import { type Figure, statedText } from "./figure.ts";
import { pairOf, subjectOf, variantsOf } from "./owner.ts";

type Verdict = Omit<Finding, "clause" | "stated"> & { thing?: Thing };

/** A sum is looked for among this many figures on each side of it. */
const MAX_OPERANDS = 20;
const MAX_PRICES = 8;
const [TOTAL, STOCK] = conceptsIn("total stock") as [string, string];
const WE_HAVE = /\bwe(?: (?:\w+ )?have|'ve got) (?:only |just )?$/i;
/** When the customer wants several, a price that is this many times too high may be for all of them. */
const MULTIPLE = 1.38;
const UNCHECKED: Verdict = { outcome: "unchecked" };

const isSupported = ({ outcome }: Verdict): boolean => outcome === "supported";
const isPercent = ({ unit }: Amount): boolean => unit?.kind === "percent";

/** Of each attribute's facts, those of the variant and the currency that are meant. */
function meant(facts: KnownFact[], figure: Figure): KnownFact[] {
  if (facts.length < 2) return facts;
  const variants = variantsOf(figure);
  return [...groupBy(facts, ({ attribute }) => attribute).values()].flatMap((each) => {
    const inCurrency = each.filter((fact) => unitFor(fact)?.kind === figure.amount.unit?.kind);
    return ofVariant(inCurrency.length > 0 ? inCurrency : each, variants);
  });
}

/** Reads the figures of one reply, in order. */
export class FigureReader {
  readonly #setting: Setting;
  readonly #figures: Figure[];
  readonly #read = new Map<Figure, Verdict>();

  constructor(setting: Setting, figures: Figure[]) {
    this.#setting = setting;
    this.#figures = figures;
  }

  findings(figure: Figure, clause: number): Finding[] {
    const verdicts = this.#ofPair(figure) ?? this.#ofSubject(figure, subjectOf(figure, this.#setting.inPlay));
    if (verdicts[0]) this.#read.set(figure, verdicts[0]);
    if (!figure.amount.unit && verdicts.every(({ outcome }) => outcome === "unchecked") && !verdicts[0]?.fact)
      return [];
    const stated = statedText(figure);
    return (verdicts.length > 0 ? verdicts : [UNCHECKED]).map(
      ({ outcome, fact, isDirect = false, mistakenFor, gives }) => ({
        outcome,
        clause,
        stated,
        fact,
        isDirect,
        mistakenFor,
        gives,
      }),
    );
  }

  #ofSubject(figure: Figure, subject: Subject): Verdict[] {
    const verdicts = subject.things.map((thing) => this.#decide(figure, thing, subject));
    if (subject.of === "one") return verdicts.filter(isSupported).slice(0, 1);
    // A right value of another thing in play is likelier to be misread than wrong, unless the subject is beyond doubt.
    const { masked } = figure.clause;
    if (/^(?:and |but )?its?\b/i.test(masked.text)) return verdicts;
    const others = subject.isNamed ? masked.things : this.#setting.inPlay;
    return verdicts.map((verdict) => {
      const { outcome, isDirect, fact, gives } = verdict;
      const isTheirs = (thing: Thing | undefined): boolean =>
        thing !== undefined &&
        !subject.things.includes(thing) &&
        thing.facts.some(({ attribute, value }) => attribute === fact!.attribute && gives!(value));
      return outcome === "contradicted" && !isDirect && others.some(isTheirs)
        ? { outcome: "unchecked", fact }
        : verdict;
    });
  }

  /** "48 hours vs 36" gives the subject's value and then the other thing's, unless it is right the other way round. */
  #ofPair(figure: Figure): Verdict[] | undefined {
    const pair = pairOf(figure);
    if (!pair || pair.some((each) => this.#isBase(each))) return undefined;
    const { inPlay } = this.#setting;
    const own = subjectOf(pair[0], inPlay);
    const things = [...new Set([...own.things, ...inPlay])];
    const anyOne: Subject = { things, of: "one", isNamed: false };
    const isFirst = figure === pair[0];
    if (things.length !== 2) return this.#ofSubject(figure, isFirst ? own : anyOne);
    const [straight, swapped] = [things, things.toReversed()].map((order) => {
      const first = this.#decide(pair[0], order[0]!, { things: [order[0]!], of: "all", isNamed: false });
      return [first, this.#decide(pair[1], order[1]!, { things: [order[1]!], of: "all", isNamed: false }, first)];
    }) as [Verdict[], Verdict[]];
    const [right, rightIfSwapped] = [straight, swapped].map((each) => each.filter(isSupported).length) as [
      number,
      number,
    ];
    // Both may be one thing's, as its price and its former price are.
    if (isSupported(straight[0]!) && isSupported(swapped[1]!)) return this.#ofSubject(figure, anyOne);
    return [(rightIfSwapped > right ? swapped : straight)[isFirst ? 0 : 1]!];
  }

  #hints(figure: Figure, thing: Thing, partner: Verdict | undefined): Hints {
    const last = partner ?? (figure.earlier && this.#read.get(figure.earlier));
    const isParallel =
      last?.fact && last.outcome !== "unchecked" && (last.thing !== thing || figure.tail.includes(VARIANT));
    // In "the B manages 46 and 50", the two are of different attributes.
    const isSeveral = /^ (?:and|\/) $/.test(figure.following);
    const { asked } = this.#setting;
    return {
      asked: WE_HAVE.test(figure.lead) ? [...asked, STOCK] : asked,
      echo: isParallel && !isSeveral ? last.fact!.attribute : undefined,
    };
  }

  #decide(figure: Figure, thing: Thing, subject: Subject, partner?: Verdict): Verdict {
    const { amount, clause, before, tail } = figure;
    const { customers } = this.#setting;
    const hints = this.#hints(figure, thing, partner);
    const { all, best } = candidates(thing, figure, hints);
    const isGiven = ({ value, attribute }: KnownFact): boolean => agreementOf(amount, value, attribute) === "same";
    const facts = meant(best, figure);
    if (facts.length === 0) return UNCHECKED;
    const same = facts.find(isGiven);
    if (same) {
      const isOther = isDenied(figure) || (isPrice(same) && isDifference(figure));
      return { outcome: isOther ? "unchecked" : "supported", fact: same, thing };
    }
    if (subject.of === "one") return UNCHECKED;

    const isBase = isPrice(facts[0]!) && this.#isBase(figure);
    const standing = isBase ? "plain" : standingAt(clause, before, tail);
    const inUnit = facts.filter((fact) => isSameUnit(unitFor(fact), amount.unit));
    const inTime = (inUnit.length > 0 ? inUnit : facts).filter(
      ({ attribute }) => FORMER_PRICE.test(attribute.label) === (standing === "former"),
    );
    const fitting = inTime.length > 0 || standing === "former" ? inTime : facts;
    const [fact] = fitting.toSorted((a, b) => ratioOf(amount, a) - ratioOf(amount, b));
    if (!fact) return UNCHECKED;
    const unchecked: Verdict = { outcome: "unchecked", fact };
    const differs = ({ value, attribute, decides }: KnownFact): boolean =>
      decides && agreementOf(amount, value, attribute) === "different";
    if (standing === "qualified" || !fitting.every(differs) || isDenied(figure)) return unchecked;
    if (!partner && /\b(?:rather than|instead of) (?:the )?$/.test(before) && !isBase) return unchecked;
    if (!isBase && isNoValue(figure, fact)) return unchecked;

    const ratio = ratioOf(amount, fact);
    const isOnlyFit = fitting.every(({ attribute }) => attribute === fact.attribute);
    const sure = isBase ? (ratio <= NEAR ? "likely" : undefined) : certainty(figure, fact, thing, isOnlyFit, hints);
    const cue = cueFor(fact, figure);
    const isAnswer = clause.sentence === 0 && fact.attribute.concepts.some((concept) => hints.asked.includes(concept));
    if (!sure || (ratio > PLAUSIBLE && !subject.isNamed && cue < 2 && !isAnswer)) return unchecked;
    // "Price with shipping" names two attributes, and is neither.
    const isRival = (other: KnownFact): boolean =>
      other.attribute !== fact.attribute && ratioOf(amount, other) <= NEAR && cueFor(other, figure) >= 2;
    if (ratio > PLAUSIBLE && all.some(isRival)) return unchecked;
    const mistakenFor = all.find(isGiven);
    if (mistakenFor?.attribute === fact.attribute) {
      const said = variantsOf(figure).find((words) => words.length > 0);
      if (sure !== "direct" || !said?.every((word) => fact.variant.includes(word))) return unchecked;
    } else if (mistakenFor && cue < cueFor(mistakenFor, figure) + 2)
      return { outcome: "supported", fact: mistakenFor, thing };
    const isAdopted = sure === "direct" && (subject.isNamed || cue >= 2 || /\b(?:it|its|yes)\b/i.test(clause.whole));
    // A price that the customer named may be a budget or another shop's, unless the reply says yes to it.
    const isConfirmed = !isPrice(fact) || /^(?:yes|yep|correct|that's (?:right|correct))\b/i.test(clause.whole);
    if (customers.some(({ value }) => value === amount.value) && (!isAdopted || !isConfirmed || partner))
      return unchecked;
    // The same value again in another unit, in brackets, is no second claim.
    const isRestated = this.#read.get(figure.earlier!)?.fact === fact;
    const isDirect = sure === "direct" && subject.isNamed && standing === "plain" && !isRestated;
    if (isPrice(fact) && this.#isWorkedOut(figure, fact, isBase, isDirect)) return unchecked;
    const gives: Finding["gives"] = (value) => agreementOf(amount, value, fact.attribute) === "same";
    return { outcome: "contradicted", fact, thing, isDirect, mistakenFor, gives };
  }

  #around(figure: Figure): [earlier: Figure[], later: Figure[]] {
    const at = figure.index;
    return [this.#figures.slice(Math.max(at - MAX_OPERANDS, 0), at), this.#figures.slice(at + 1, at + MAX_OPERANDS)];
  }

  /** Whether the total or the discount that the customer asked for starts from this price. */
  #isBase(figure: Figure): boolean {
    const { customers, asked } = this.#setting;
    const percentages = customers.filter(isPercent);
    const isAdded = asked.includes(TOTAL) && figure.lead.endsWith(`${NAME} adds `);
    if ((percentages.length === 0 && !isAdded) || /\bwas\b/.test(figure.lead)) return false;
    const others = this.#around(figure).flatMap((figures) => figures.map(({ amount }) => amount));
    return isAdded ? isAddend(figure.amount, others) : isDiscounted(figure.amount, percentages, others);
  }

  /** Whether a price is the result of a sum, or may have the customer's discount in it. */
  #isWorkedOut(figure: Figure, fact: KnownFact, isBase: boolean, isDirect: boolean): boolean {
    const { customers, inPlay } = this.#setting;
    const { amount, lead } = figure;
    const earlier = this.#around(figure)[0];
    const isUsual = /\b(?:normal|regular|usual|full|list)/i.test(`${figure.clause.above?.text} ${lead}`);
    if (!isBase && !isUsual && customers.some(isPercent)) return true;
    const truth = fact.value.amount!.value;
    if (isUsual || isUnitPrice(figure)) return false;
    const counts = customers.filter(({ value, unit }) => !unit && value >= 2 && value < (amount.value / truth) * NEAR);
    if (counts.length > 0 && amount.value > truth * MULTIPLE) return true;
    // Among many prices, two would add up to any figure.
    const valuesOf = (facts: KnownFact[]): number[] =>
      facts.length > MAX_PRICES ? [truth] : facts.map(({ value }) => value.amount!.value);
    const truths = valuesOf(
      inPlay.flatMap(({ facts }) => facts.filter((each) => each.attribute === fact.attribute && isPrice(each))),
    );
    const fees = valuesOf(inPlay.find(({ facts }) => facts.includes(fact))?.facts.filter(isPrice) ?? []);
    if (isSum(amount.value, truths) || (amount.value > truth && isSum(amount.value, fees))) return true;
    const stated = earlier.map((each) => each.amount);
    if (isDirect && /(?:\b(?:is|costs?|at)|[:(–—-]|^) ?$/.test(lead))
      return [...customers, ...stated].some(
        ({ value, unit }) => !unit && Math.abs(value * truth - amount.value) < 0.011,
      );
    const isPriced = ({ amount: { unit } }: Figure): boolean => unit?.kind === amount.unit?.kind;
    if (!lead.includes(NAME) && /\b(?:that's|that is|that makes|so)\b/i.test(lead) && earlier.some(isPriced))
      return true;
    // A stated price explains the sum or the difference that is worked out from it, and not the other way round.
    const operands = isBase ? [] : earlier.filter((each) => !isDifference(each) || /^ off\b/.test(each.tail));
    const others = [...customers, ...operands.map((each) => each.amount)].filter((each) => !isBase || !isPercent(each));
    return isCalculated(amount, truths, others);
  }
}
