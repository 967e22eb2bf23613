import { createHash } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { foldName, mentions } from "../../libs/domain/names.ts";
import { chainKey, expectedChoices } from "../../libs/domain/question.ts";
import { Ask, type Question, QuestionSchema, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ChainTruth, Node } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { promptFor } from "./prompts.ts";
import { objectQuestion, subjectQuestion, yesNoQuestion } from "./wording.ts";

/** Names the wording and the prompts in a hunt's manifest. Raise it when either changes. */
export const TEMPLATES_VERSION = "rules-1";

/** Graphs are incomplete: where more subjects than this have several values, one recorded value may not be all. */
const USUALLY_SINGLE = 0.1;
const MAX_LABEL_CHARS = 200;

export interface Order {
  type: QuestionType;
  ask: Ask;
  expected: string;
  topicName: string;
}

export type Skip =
  | "no usable label"
  | "ambiguous name"
  | "may not hold today"
  | "several answers"
  | "may have other answers"
  | "too few wrong answers"
  | "gives its answer away";

export function wrongAnswersNeeded({ type, expected }: Order): number {
  return type === QuestionType.MC ? 3 : expected === "No" ? 1 : 0;
}

/** The question for a chain, or why none would be fair. */
export function makeQuestion(order: Order, truth: ChainTruth): Question | Skip {
  const { type, ask } = order;
  const [subject, object] = truth.nodes as [Node, Node];
  const relation = truth.relations[0]!;
  const [given, answer] = ask === Ask.SUBJECT ? [object, subject] : [subject, object];
  const unusable = ({ label }: { label: string }): boolean => label === "" || label.length > MAX_LABEL_CHARS;
  if ([subject, relation, object].some(unusable)) return "no usable label";
  if (truth.timeBound) return "may not hold today";
  if (given.hasNamesake) return "ambiguous name";
  if (type === QuestionType.WH) {
    if (truth.trueAnswers > 1) return "several answers";
    const open =
      ask === Ask.SUBJECT
        ? !(relation.identifying ?? relation.severalSubjects <= USUALLY_SINGLE)
        : truth.lacksObjects || (relation.severalObjects > USUALLY_SINGLE && !relation.complete);
    if (open) return "may have other answers";
  }
  if (truth.wrongAnswers.length < wrongAnswersNeeded(order)) return "too few wrong answers";

  const shown = [...truth.wrongAnswers];
  if (type === QuestionType.MC) shown.splice(expectedChoices(type).indexOf(order.expected), 0, answer);
  else if (order.expected === "Yes") shown.push(answer);
  if (shown.some(unusable)) return "no usable label";
  const known = foldName(`${order.topicName} ${given.label} ${relation.label}`);
  if ([answer, ...shown].some(({ label }) => mentions(known, foldName(label)))) return "gives its answer away";

  // The article follows the relation alone, or it would tell Yes from No.
  const statement = { subject, relation, object, several: relation.severalObjects > USUALLY_SINGLE };
  const text =
    type === QuestionType.YES_NO
      ? yesNoQuestion({ ...statement, [ask === Ask.SUBJECT ? "subject" : "object"]: shown[0] })
      : (ask === Ask.SUBJECT ? subjectQuestion : objectQuestion)(statement);
  const options = type === QuestionType.MC ? shown.map(({ label }) => label) : [];
  const question = create(QuestionSchema, {
    type,
    ask,
    facts: [
      {
        subject: subject.id,
        relation: relation.id,
        object: object.id,
        subjectLabel: subject.label,
        relationLabel: relation.label,
        objectLabel: object.label,
      },
    ],
    text,
    prompt: promptFor(type, order.topicName, text, options),
    expected: order.expected,
    options,
    candidates: shown.map(({ id }) => id),
    ...(type === QuestionType.WH && { expected: answer.label, aliases: answer.aliases, literal: answer.literal }),
  });
  question.id = createHash("sha256")
    .update(`${chainKey(question.facts)}\n${question.prompt}`)
    .digest("hex")
    .slice(0, 16);
  return question;
}
