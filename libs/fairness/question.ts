// Words a question about a chain, if it passes every rule of fairness. Start reading this folder here.
import { optionOf, type TitleStyle } from "../english/wording/names.ts";
import { type Form, questionText, templateFor } from "../english/wording/text.ts";
import { workKind } from "../english/wording/titles.ts";
import type { Question } from "../proto/halluhunter/common/v1/record_pb.ts";
import { Fairness } from "../proto/halluhunter/common/v1/settings_pb.ts";
import type { Node } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import { foldName, mentions } from "../text/names.ts";
import { type Candidate, unfairness } from "./chains.ts";
import type { Skip } from "./facts.ts";
import { describe, hints, safeQualifier, sharesWord, statesName } from "./leaks.ts";

const MAX_LABEL_CHARS = 200;

export interface Draft extends Candidate {
  /** The end of the chain that the question states, and the end that it asks for. */
  given: Node;
  answer: Node;
  /** One of the kind's choices, or "". */
  expected: string;
  topicName: string;
  /** The whole prompt that the target would get for this text. */
  promptFor(text: string): string;
}

/** The parts of a question that depend on its kind. */
export type Worded = Pick<Question, "text" | "expected" | "options" | "candidates" | "names"> &
  Partial<Pick<Question, "aliases" | "literal" | "turns">>;

/** Empty, overlong, or damaged by an escape that nobody decoded. */
const unusable = ({ label }: { label: string }): boolean =>
  label === "" || label.length > MAX_LABEL_CHARS || /\\u[\dA-F]{4}/i.test(label);

/** As in a column "in stock", where the rules would ask "What is the kettle in?". The band Yes has a type. */
const isYesOrNo = ({ label, types }: Node): boolean => types.length === 0 && /^(yes|no|true|false)$/i.test(label);

/** Whether the prompt names a middle entity, or lets the answer be read off the rest of it. */
function givesAway({ truth, given, answer, topicName }: Draft, form: Form, prompt: string, shown: Node[]): boolean {
  const [whole, stated] = [foldName(prompt), foldName(`${topicName} ${given.label}`)];
  // A statement to confirm names its candidate on purpose, once.
  const rest = form === "yes-or-no" ? ` ${whole} `.replace(` ${foldName(optionOf(shown[0]!))} `, " ") : whole;
  const options = foldName(shown.map(({ label }) => label).join(" | "));
  if (truth.nodes.slice(1, -1).some((node) => statesName(whole, node) || mentions(options, foldName(node.label))))
    return true;
  // Of the options, only Kylie Minogue looks like a sibling of Dannii Minogue.
  const standsOut =
    form === "options" && sharesWord(stated, answer) && shown.filter((node) => sharesWord(stated, node)).length === 1;
  return (
    standsOut ||
    statesName(rest, answer) ||
    hints(stated, answer) ||
    shown.some(({ label }) => mentions(stated, foldName(label)))
  );
}

/** A work's year is left out when it could hint at the answer, and when the user's own table lists the works. */
function titleStyle({ fairness, truth, answer }: Draft): TitleStyle {
  if (fairness === Fairness.LENIENT || truth.hops[0]!.complete) return "paper";
  return /\d{4}/.test(answer.label) ? "kind" : "kind and year";
}

/** What goes in brackets after the stated name. Undefined when it needs something, and all would give a hint. */
function qualifierFor({ given, truth }: Draft, titles: TitleStyle, hidden: Node[]): string | undefined {
  if (given.hasNamesake) return safeQualifier(given.qualifiers, hidden);
  if (titles === "paper") return "";
  if (workKind(given, false)) {
    // Without its year, a title needs its author or director.
    if (!truth.fromExtract || !given.description || (titles === "kind and year" && given.year)) return "";
    return safeQualifier([describe(given)[0]!.replace(/^\d{4} /, "")], hidden);
  }
  const descriptions = given.obscure ? describe(given) : [];
  const qualifier = descriptions.length > 0 ? safeQualifier(descriptions, hidden) : "";
  // "Sotobanari Island (island)" says nothing more.
  return qualifier && mentions(foldName(given.label), foldName(qualifier)) ? "" : qualifier;
}

/** `shown` holds the answers that the question names: the one to confirm, the options in order, or none. */
export function fairQuestion(draft: Draft, form: Form, shown: Node[]): Worded | Skip {
  const { truth, entries, ask, given, answer } = draft;
  if (entries.some(({ excluded }) => excluded)) return "relation is excluded";
  if (unusable(given) || unusable(answer) || truth.hops.some(unusable)) return "no usable label";
  if (isYesOrNo(truth.nodes.at(-1)!) && !templateFor({ form, ask }, entries.at(-1)!)) return "value is yes or no";
  const unfair = unfairness(draft, form);
  if (unfair) return unfair;
  if (shown.some(unusable)) return "no usable label";
  const titles = titleStyle(draft);
  const qualifier = qualifierFor(draft, titles, [answer, ...truth.nodes.slice(1, -1), ...shown]);
  if (qualifier === undefined) return "ambiguous name";
  const text = questionText({ form, ask, truth, entries, shown, qualifier, titles });
  if (!text) return "no fluent wording";
  if (givesAway(draft, form, draft.promptFor(text), shown)) return "gives its answer away";
  return {
    text,
    expected: draft.expected,
    options: form === "options" ? shown.map(optionOf) : [],
    candidates: shown.map(({ id }) => id),
    names: [optionOf(given), ...(qualifier ? [qualifier] : []), ...(form === "yes-or-no" ? [optionOf(shown[0]!)] : [])],
    ...(form === "open" && { expected: answer.label, aliases: answer.aliases, literal: answer.literal }),
  };
}
