// How people ask about the columns of a price list, a menu or a timetable: "How much is the Glide S3?"
// The tidy wording keeps a heading such as "price" or "weight", so that the question names the column that it is about.
import { LiteralKind } from "../../proto/halluhunter/common/v1/record_pb.ts";
import type { Node } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import { amountsIn } from "../values/amounts.ts";
import { isTime } from "../values/codes.ts";
import { periodOf, termOf } from "../values/terms.ts";
import { isMoney, unitOf } from "../values/units.ts";
import { optionOf } from "./names.ts";
import { isPlural } from "./words.ts";

/** Templates with {subject}. A part that is left out comes from the relation's parts of speech. */
export interface AttributeWording {
  /** Asks for the value. */
  open?: string;
  /** The same, as it is said aloud. */
  spoken?: string;
  /** States the value, with its verb in brackets: "{subject} [cost] {object}". */
  claim?: string;
  spokenClaim?: string;
}

/** What decides the wording, besides the relation's name. */
interface Values {
  /** The kind of unit, such as "kg" or "s", or "money", "time of day", "count" or "name". */
  measure: string;
  /** Whether they are allowances, so that a lower figure would be true too. */
  areLimits: boolean;
}

const NUTRIENT =
  /^(?:(?:total|saturated|trans|dietary|added) )?(?:fat|sugars?|protein|caffeine|sodium|salt|fib(?:re|er)|cholesterol|carbohydrates?|calcium|iron|potassium|alcohol|vitamin \w+)$/;
const SIZES: Record<string, string> = { height: "tall", width: "wide", length: "long", depth: "deep" };
const EVENTS: [RegExp, string][] = [
  [/^(?:depart(?:ure|s)?|leaves?)$/, "leave"],
  [/^arriv(?:al|es?)$/, "arrive"],
  [/^open(?:ing|s)?$/, "open"],
  [/^clos(?:ing|es?)$/, "close"],
  [/^(?:starts?|starting|begins?)$/, "start"],
  [/^(?:ends?|finish(?:es)?)$/, "end"],
];
const SPOKEN: [RegExp, string][] = [
  [/^(?:brand|manufacturer|maker)$/, "Who makes {subject}"],
  [/^(?:release|launch) date$/, "When did {subject} come out"],
  [/^material$/, "What {is} {subject} made of"],
  [/^(?:colou?r|size|type|category|class)$/, "What $& {is} {subject}"],
];
const PLAN = /\b(?:plan|tier|subscription|membership|package|edition)\b/i;

export const isPrice = (label: string): boolean => /^(?:\w+ly |annual )?price\b/.test(label);

function ofMoney(noun: string): AttributeWording | undefined {
  const [price, often] = /^(?:(\w+) )?price$/.exec(noun) ?? [];
  const per = often && periodOf(often) ? ` per ${periodOf(often)}` : "";
  if (price && (!often || per)) {
    return { spoken: `How much {is} {subject}${per}`, spokenClaim: `{subject} [cost] {object}${per}` };
  }
  if (/^(?:shipping|delivery|installation|setup|parking|postage|admission)$/.test(noun))
    return { open: `How much is ${noun} for {subject}`, claim: `${noun} for {subject} [be] {object}` };
  const spoken = `How much is the ${noun} for {subject}`;
  if (!/(?:fee|charge|fare|deposit|premium)$/.test(noun)) return isPlural(noun) ? undefined : { spoken };
  return { open: `What is the ${noun} for {subject}`, spoken, claim: `the ${noun} for {subject} [come] to {object}` };
}

function ofCount(noun: string, { areLimits }: Values): AttributeWording | undefined {
  if (noun === "calories")
    return { open: "How many calories are in {subject}", claim: "{subject} [have] {object} calories" };
  const [, most, things = ""] = /^(max(?:imum)? )?(?:number of )?(.*)$/.exec(noun)!;
  if (!(areLimits || most) || !isPlural(things.replace(/.* /, "").toLowerCase())) return undefined;
  return {
    open: `How many ${things} {does} {subject} allow`,
    spoken: `How many ${things} can I have on {subject}`,
    claim: `{subject} [allow] a maximum of {object} ${things}`,
  };
}

function ofDuration(noun: string): AttributeWording | undefined {
  if (noun === "battery life") {
    return {
      open: "How long does the battery of {subject} last",
      spoken: "How long does the battery last on {subject}",
    };
  }
  if (/^(?:duration|length)$/.test(noun)) return { open: "How long {is} {subject}" };
  if (/\bage\b/.test(noun) || isPlural(noun.replace(/.* /, ""))) return undefined;
  return { open: `How long is the ${noun} ${/warranty|guarantee/.test(noun) ? "on" : "of"} {subject}` };
}

function ofTime(noun: string): AttributeWording {
  const verb = EVENTS.find(([pattern]) => pattern.test(noun.replace(/ (?:time|at)$|^time of /, "")))?.[1];
  const event = noun.replace(/ time$/, "");
  if (!verb && /^time$|s$/.test(noun)) return {};
  const [ask, claim] = verb
    ? [`{does} {subject} ${verb}`, `{subject} [${verb}] at {object}`]
    : [`is the ${event} for {subject}`, `the ${event} for {subject} [be] at {object}`];
  return { open: `When ${ask}`, spoken: `What time ${ask}`, claim };
}

function byRule(noun: string, values: Values): AttributeWording | undefined {
  const { measure } = values;
  const nutrient = /^(.*) daily value$/.exec(noun)?.[1];
  if (measure === "percent" && nutrient) {
    return {
      open: `How much of the daily value of ${nutrient} is in {subject}`,
      claim: `{subject} [provide] {object} of the daily value of ${nutrient}`,
    };
  }
  if (measure === "kg" && NUTRIENT.test(noun)) {
    const mass = noun.replace(/s$/, "");
    return { open: `How much ${mass} is in {subject}`, claim: `{subject} [contain] {object} of ${mass}` };
  }
  if (measure === "kg" && noun === "weight")
    return { spoken: "How much {does} {subject} weigh", spokenClaim: "{subject} [weigh] {object}" };
  if (measure === "m" && Object.hasOwn(SIZES, noun)) return { spoken: `How ${SIZES[noun]} {is} {subject}` };
  if (measure === "byte" && /(?:storage|memory|RAM|data|space|bandwidth)$/.test(noun))
    return { open: `How much ${noun} {does} {subject} come with`, claim: `{subject} [come] with {object} of ${noun}` };
  if (measure === "joule" && noun === "calories") return { open: "How many calories are in {subject}" };
  if (measure === "money") return ofMoney(noun);
  if (measure === "count") return ofCount(noun, values);
  if (measure === "s") return ofDuration(noun);
  if (measure === "time of day") return ofTime(noun);
  if (/^(?:\w+ )?support$/.test(noun)) return { open: `What kind of ${noun} {does} {subject} come with` };
  if (measure === "name" && /hours$/.test(noun))
    return { open: `What are the ${noun} of {subject}`, claim: `{subject} [have] the ${noun} {object}` };
  if (/^(?:vendor|seller)$/.test(noun))
    return { open: `Who is the ${noun} of {subject}`, spoken: "Who sells {subject}" };
  const spokenClaim = /^colou?r$/.test(noun) && { spokenClaim: "{subject} [come] in {object}" };
  const [pattern, spoken] = SPOKEN.find(([each]) => each.test(noun)) ?? [];
  return pattern && { spoken: noun.replace(pattern, spoken!), ...spokenClaim };
}

function measureOf(noun: string, nodes: Node[]): string {
  if (nodes.every(({ label }) => isTime(label))) return "time of day";
  const terms = nodes.map(({ label }) => termOf(label));
  const units = nodes.flatMap(({ literal }, i) => {
    const term = terms[i];
    if (term && "amount" in term) return [amountsIn(term.amount).amounts[0]?.unit];
    return literal?.kind === LiteralKind.QUANTITY ? [unitOf(literal.unit)] : [];
  });
  const isFigure = units.length > 0 || terms.some((term) => term?.kind === "unlimited" || term?.kind === "free");
  if (!isFigure) return "name";
  if (isMoney(units[0]) || terms[0]?.kind === "free" || (!units[0] && /\b(?:price|fee|charge|fare)$/.test(noun)))
    return "money";
  if (units.length === 0 && /(?:storage|data|space|bandwidth)$/.test(noun)) return "byte";
  return units[0]?.kind ?? (nodes[0]!.literal?.unit ? "other" : "count");
}

/** A limit or a starting price is stated as one, or a nearby figure would be true too. */
function withBounds(wording: AttributeWording, noun: string, nodes: Node[]): AttributeWording {
  const kinds = nodes.map(({ label }) => termOf(label)?.kind);
  const things = noun.replace(/^(?:max(?:imum)? )?(?:number of )?/, "");
  const open = kinds.includes("from") ? { open: `What is the lowest ${noun} of {subject}` } : wording;
  if (kinds[0] === "unlimited") return { ...open, claim: `{subject} [come] with unlimited ${things}` };
  if (kinds[0] === "free")
    return { ...open, claim: isPrice(noun) ? "{subject} [be] free" : `${noun} [be] free for {subject}` };
  if (kinds.includes("from")) return { ...open, claim: `the ${noun} of {subject} [start] at {object}` };
  const isLimit = kinds.includes("up to") || kinds.includes("unlimited");
  return isLimit && !wording.claim?.includes("maximum")
    ? { ...wording, claim: `the maximum ${things} of {subject} [be] equal to {object}` }
    : wording;
}

/** A value inside a claim, which states any bound itself: "5" for "Up to 5". */
export function claimedValue(node: Node): string {
  const term = termOf(node.label);
  return term && "amount" in term ? term.amount : optionOf(node).replace(/ %$/, "%");
}

/** A table with one attribute in two units names each by its unit, as in "weight in kg". */
export const withoutUnit = (label: string, unit = ""): string =>
  unit && label.endsWith(` in ${unit}`) ? label.slice(0, -` in ${unit}`.length) : label;

/** `nodes` are the values that the question shows, and then its answer. */
export function attributeWording(label: string, subject: Node, nodes: Node[]): AttributeWording {
  if (label === "made in") return { open: "Where {is} {subject} made" };
  const [, noun = label, tail = ""] = /^(.+?)( \(.*| (?:in|for|on|at|from|to|with|per|before)\b.*)?$/.exec(label) ?? [];
  const measure = measureOf(noun, nodes);
  const areLimits = PLAN.test(`${subject.label} ${subject.types}`) || nodes.some((node) => termOf(node.label));
  const wording = withBounds(byRule(noun, { measure, areLimits }) ?? {}, noun, nodes);
  // A lone preposition, as in "made in" or "opens at", belongs to the verb.
  const rest = /^ \w+$/.test(tail) ? "" : tail;
  const withRest = (text: string): string =>
    text + (/ for \{subject\}/.test(text) ? rest.replace(/^ for/, " with") : rest);
  return Object.fromEntries(Object.entries(wording).map(([part, text]) => [part, withRest(text)]));
}
