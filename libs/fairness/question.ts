// Words a question about a chain, if it passes every rule of fairness. Start reading this folder here.

import { create } from "@bufbuild/protobuf";
import { flagOf } from "../english/values/terms.ts";
import { customerText } from "../english/wording/customer.ts";
import { attributeOf } from "../english/wording/everyday.ts";
import { featureOf } from "../english/wording/features.ts";
import { optionOf, type TitleStyle } from "../english/wording/names.ts";
import { questionText, statementText, templateFor } from "../english/wording/text.ts";
import { workKind } from "../english/wording/titles.ts";
import type { Form, WordingName } from "../english/wording/wording.ts";
import { Ask, type Question } from "../proto/halluhunter/common/v1/record_pb.ts";
import { Fairness } from "../proto/halluhunter/common/v1/settings_pb.ts";
import { type Node, NodeSchema } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import { isStated } from "../stated.ts";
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
  /** Set in a hunt in customers' words. */
  wording?: WordingName | undefined;
  /** The whole prompt that the target would get for this text. */
  promptFor(text: string): string;
}

/** The parts of a question that depend on its kind. */
export type Worded = Pick<Question, "text" | "expected" | "options" | "candidates" | "names"> &
  Partial<Pick<Question, "aliases" | "literal" | "wording" | "premise" | "secondTurn" | "siblings">>;

/** Empty, overlong, or damaged by an escape that nobody decoded. */
const unusable = ({ label }: { label: string }): boolean =>
  label === "" || label.length > MAX_LABEL_CHARS || /\\u[\dA-F]{4}/i.test(label);

/** What a question about a tick or a cross puts forward. */
const YES = create(NodeSchema, { id: "yes", label: "yes" });

/** Whether the prompt names a middle entity, or lets the answer be read off the rest of it. */
function givesAway({ truth, given, answer, topicName }: Draft, form: Form, prompt: string, shown: Node[]): boolean {
  const [whole, stated] = [foldName(prompt), foldName(`${topicName} ${given.label}`)];
  // A statement to confirm names its candidate on purpose, once.
  const rest = form === "yes-or-no" ? ` ${whole} `.replace(` ${foldName(optionOf(shown[0]!))} `, " ") : whole;
  const options = foldName(shown.map(({ label }) => label).join(" | "));
  if (truth.nodes.slice(1, -1).some((node) => statesName(whole, node) || mentions(options, foldName(node.label))))
    return true;
  if (shown[0] === YES) return false;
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

/** That the subject of a one-fact draft has this value, as a clause: "the Glide S3 costs 229 dollars". */
export function statementOf(draft: Draft, value: Node): string | undefined {
  const titles = titleStyle(draft);
  const qualifier = qualifierFor(draft, titles, [draft.answer, value]);
  if (qualifier === undefined || flagOf(draft.answer)) return undefined;
  return statementText({ ...draft, form: "yes-or-no", shown: [value], qualifier, titles });
}

/** `shown` holds the answers that the question names: the one to confirm, the options in order, or none. */
export function fairQuestion(draft: Draft, form: Form, shown: Node[]): Worded | Skip {
  const { truth, entries, ask, answer, expected } = draft;
  const flag = flagOf(truth.nodes.at(-1)!);
  // A document's template for a Yes or a No is the whole question, with no place for a value.
  const showsValue = templateFor({ form, ask }, entries.at(-1)!) && !isStated(truth.hops.at(-1)!.relation);
  if (!flag || entries.at(-1)!.excluded || showsValue) return worded(draft, form, shown);
  // A tick or a cross makes one question, whose answer is the cell's own.
  if (form !== "yes-or-no" || ask !== Ask.OBJECT || expected.toLowerCase() !== flag) return "value is yes or no";
  const made = worded({ ...draft, wrongAnswers: 0, refutable: false }, form, [YES]);
  if (typeof made === "string") return made;
  const { name } = featureOf(attributeOf(draft), truth.nodes.at(-2)!);
  return { ...made, candidates: [flag === "yes" ? answer.id : YES.id], names: made.names.with(-1, name) };
}

function worded(draft: Draft, form: Form, shown: Node[]): Worded | Skip {
  const { truth, entries, ask, given, answer } = draft;
  if (entries.some(({ excluded }) => excluded)) return "relation is excluded";
  if (unusable(given) || unusable(answer) || truth.hops.some(unusable)) return "no usable label";
  const unfair = unfairness(draft, form);
  if (unfair) return unfair;
  if (shown.some(unusable)) return "no usable label";
  const titles = titleStyle(draft);
  const qualifier = qualifierFor(draft, titles, [answer, ...truth.nodes.slice(1, -1), ...shown]);
  if (qualifier === undefined) return "ambiguous name";
  const parts = { form, ask, truth, entries, shown, qualifier, titles };
  const tidy = questionText(parts);
  if (!tidy) return "no fluent wording";
  const leaks = (text: string): boolean => givesAway(draft, form, draft.promptFor(text), shown);
  if (leaks(tidy)) return "gives its answer away";
  const wanted = draft.wording && customerText(parts, tidy, draft.wording);
  // An alias may hold the answer where the name does not.
  const { text, wording, alias } =
    wanted && !leaks(wanted.text) ? wanted : { text: tidy, wording: wanted ? "tidy" : "", alias: undefined };
  const stated = [optionOf(given), alias, qualifier, form === "yes-or-no" && optionOf(shown[0]!)];
  return {
    text,
    wording,
    expected: draft.expected,
    options: form === "options" ? shown.map(optionOf) : [],
    candidates: shown.map(({ id }) => id),
    names: stated.flatMap((name) => name || []),
    siblings: given.siblings,
    ...(form === "open" && { expected: answer.label, aliases: answer.aliases, literal: answer.literal }),
  };
}
