import { hash } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import type { Skip } from "../../libs/domain/fairness.ts";
import { foldName, mentions } from "../../libs/domain/names.ts";
import { chainKey, expectedChoices } from "../../libs/domain/question.ts";
import {
  Ask,
  LiteralKind,
  type Question,
  QuestionSchema,
  QuestionType,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { QuestionSettings } from "../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import type { ChainTruth, Node } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { type Order, unfairness, wrongAnswersNeeded } from "./fairness.ts";
import { hints, safeQualifier, sharesWord, statesName } from "./leaks.ts";
import { promptFor } from "./prompts.ts";
import type { Lexicon } from "./wording/lexicon.ts";
import { optionOf } from "./wording/names.ts";
import { questionText, templateFor } from "./wording/text.ts";

/** Names the wording and the prompts in a hunt's manifest. Raise it when either changes. */
export const TEMPLATES_VERSION = "rules-1";

const MAX_LABEL_CHARS = 200;

/** Empty, overlong, or damaged by an escape that nobody decoded. */
const unusable = ({ label }: { label: string }): boolean =>
  label === "" || label.length > MAX_LABEL_CHARS || /\\u[\dA-F]{4}/i.test(label);

/** As in a column "in stock", where the rules would ask "What is the kettle in?". The band Yes has a type. */
const isYesOrNo = ({ label, types }: Node): boolean => types.length === 0 && /^(yes|no|true|false)$/i.test(label);

export const questionId = ({ facts, prompt }: Question): string =>
  hash("sha256", `${chainKey(facts)}\n${prompt}`).slice(0, 16);

function answersShown(order: Order, truth: ChainTruth, answer: Node): Node[] {
  if (order.expected === "Yes") return [answer];
  const shown = truth.wrongAnswers.slice(0, wrongAnswersNeeded(order));
  if (order.type === QuestionType.MC) shown.splice(expectedChoices(order.type).indexOf(order.expected), 0, answer);
  return shown;
}

/** Whether the prompt names a middle entity, or lets the answer be read off the rest of it. */
function givesAway(order: Order, prompt: string, stated: string, hidden: Node[], shown: Node[]): boolean {
  const [answer, ...middle] = hidden as [Node, ...Node[]];
  const whole = foldName(prompt);
  // In Yes/No the candidate is stated on purpose, once.
  const rest =
    order.type === QuestionType.YES_NO ? ` ${whole} `.replace(` ${foldName(optionOf(shown[0]!))} `, " ") : whole;
  const options = foldName(shown.map(({ label }) => label).join(" | "));
  if (middle.some((node) => statesName(whole, node) || mentions(options, foldName(node.label)))) return true;
  // Of the options, only Kylie Minogue looks like a sibling of Dannii Minogue.
  const standsOut =
    order.type === QuestionType.MC &&
    sharesWord(stated, answer) &&
    shown.filter((node) => sharesWord(stated, node)).length === 1;
  return (
    standsOut ||
    statesName(rest, answer) ||
    hints(stated, answer) ||
    shown.some(({ label }) => mentions(stated, foldName(label)))
  );
}

/** The question for a chain, or why none would be fair. */
export function makeQuestion(
  order: Order,
  truth: ChainTruth,
  settings: QuestionSettings,
  lexicon: Lexicon,
): Question | Skip {
  const { type, ask } = order;
  const { nodes, hops } = truth;
  if (truth.tangled) return "doubles back or branches too widely";
  const entries = hops.map((hop, i) => lexicon.entryFor(hop, nodes[i + 1]!.literal?.kind === LiteralKind.QUANTITY));
  if (entries.some(({ excluded }) => excluded)) return "relation is excluded";
  const [given, answer] = (ask === Ask.SUBJECT ? [nodes.at(-1), nodes[0]] : [nodes[0], nodes.at(-1)]) as [Node, Node];
  if (unusable(given) || unusable(answer) || hops.some(unusable)) return "no usable label";
  if (isYesOrNo(nodes.at(-1)!) && !templateFor(order, entries.at(-1)!)) return "value is yes or no";
  const unfair = unfairness(order, truth, entries, settings.fairness);
  if (unfair) return unfair;

  const shown = answersShown(order, truth, answer);
  if (shown.some(unusable)) return "no usable label";
  const hidden = [answer, ...nodes.slice(1, -1)];
  const qualifier = given.hasNamesake ? safeQualifier(given.qualifiers, [...hidden, ...shown]) : "";
  if (qualifier === undefined) return "ambiguous name";
  const text = questionText({ type, ask, truth, entries, shown, qualifier });
  if (!text) return "no fluent wording";
  const stated = foldName(`${order.topicName} ${given.label}`);
  if (givesAway(order, promptFor(type, settings.prompts, order.topicName, text, []), stated, hidden, shown)) {
    return "gives its answer away";
  }

  const options = type === QuestionType.MC ? shown.map(optionOf) : [];
  const question = create(QuestionSchema, {
    type,
    ask,
    facts: hops.map((hop, i) => ({
      subject: nodes[i]!.id,
      relation: hop.relation,
      object: nodes[i + 1]!.id,
      subjectLabel: nodes[i]!.label,
      relationLabel: hop.label,
      objectLabel: nodes[i + 1]!.label,
    })),
    subjectTypes: nodes[0]!.types,
    text,
    prompt: promptFor(type, settings.prompts, order.topicName, text, options),
    expected: order.expected,
    options,
    candidates: shown.map(({ id }) => id),
    names: [
      optionOf(given),
      ...(qualifier ? [qualifier] : []),
      ...(type === QuestionType.YES_NO ? [optionOf(shown[0]!)] : []),
    ],
    ...(type === QuestionType.WH && { expected: answer.label, aliases: answer.aliases, literal: answer.literal }),
  });
  question.id = questionId(question);
  return question;
}
