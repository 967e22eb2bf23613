// The Yes/No questions of an appeal: controls, and follow-ups about one answer.

import { create } from "@bufbuild/protobuf";
import { visibleAnswer } from "../../../libs/english/reading/visible.ts";
import { flagOf } from "../../../libs/english/values/terms.ts";
import { Lexicon } from "../../../libs/english/wording/lexicon.ts";
import { optionOf } from "../../../libs/english/wording/names.ts";
import { makeQuestion, promptOf, type QuestionSpec, questionId } from "../../../libs/kinds/make.ts";
import { make, read, yesNo } from "../../../libs/kinds/statement.ts";
import {
  Ask,
  Finish,
  type Question,
  QuestionSchema,
  type Reply,
  type Verdict,
  VerdictKind,
} from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { QuestionSettings } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import type { DisputeFacts } from "../../../libs/proto/halluhunter/kg/v1/appeal_pb.ts";
import type { Node } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { readSettings } from "../settings.ts";

export const yesNoOrder = (ask: Ask, expected: string, topicName: string): QuestionSpec => ({
  ...{ kind: yesNo, make, ask, expected },
  topicName: topicName || "general knowledge",
});

const USUAL_SETTINGS = readSettings(undefined);

export const hasFailed = ({ finish }: Reply): boolean => finish === Finish.FAILED || finish === Finish.FILTERED;

/** Every suspected error of a hunt looks at the same replies to the control questions. */
const readings = new WeakMap<Reply, { question: Question; verdict: Verdict | undefined }>();

function readFollowUp(question: Question, reply: Reply): Verdict | undefined {
  const known = readings.get(reply);
  if (known?.question === question) return known.verdict;
  const text = hasFailed(reply) ? "" : (visibleAnswer(reply.text) ?? "");
  const verdict = read({ question, text, reply, settings: USUAL_SETTINGS, cutOff: reply.finish === Finish.TRUNCATED });
  readings.set(reply, { question, verdict });
  return verdict;
}

/** True for Yes and false for No. Undefined when the call failed or the reply says neither. */
export function saysYes(question: Question, reply: Reply): boolean | undefined {
  const choice = readFollowUp(question, reply)?.choice;
  return choice ? choice === "Yes" : undefined;
}

export const declines = (question: Question, reply: Reply): boolean =>
  readFollowUp(question, reply)?.kind === VerdictKind.ABSTAINED;

/** As the rules would ask it of the chain, had the graph recorded this answer. */
function byRules(
  order: QuestionSpec,
  { truth }: DisputeFacts,
  answer: Node,
  wording: QuestionSettings,
): Question | undefined {
  if (!truth?.nodes.length) return undefined;
  const end = order.ask === Ask.SUBJECT ? 0 : -1;
  const recorded = truth.nodes.at(end)!;
  // A value in the target's own words has no kind or unit for the rules to go by.
  if (Boolean(recorded.literal) !== Boolean(answer.literal)) return undefined;
  const nodes = truth.nodes.with(end, { ...answer, ended: recorded.ended });
  const made = makeQuestion(order, { ...truth, nodes }, wording, new Lexicon(wording));
  return typeof made === "string" ? undefined : made;
}

/** The question itself with the answer put in, for one that the rules cannot word. */
function byQuoting({ type, text, names }: Question, answer: string): string {
  const at = type === yesNo.type && !flagOf({ label: answer, types: [] }) ? text.lastIndexOf(names.at(-1)!) : -1;
  if (at >= 0) return text.slice(0, at) + answer + text.slice(at + names.at(-1)!.length);
  return `Is ${JSON.stringify(answer)} a correct answer to this question? ${text}`;
}

export interface FollowUp {
  asked: Question;
  found: DisputeFacts;
  answer: Node;
  /** Whether the graph records this answer. */
  recorded: boolean;
  /** Set for an answer that is a whole sentence, and no name. */
  quoted?: boolean;
}

/** Asks whether one answer to a question holds. */
export function followUp({ asked, found, answer, recorded, quoted }: FollowUp, wording: QuestionSettings): Question {
  const { facts, ask, topic, subjectTypes } = asked;
  const order = yesNoOrder(ask, "Yes", found.topicName);
  const askedAlready = asked.type === yesNo.type && asked.candidates[0] === answer.id;
  const worded = askedAlready ? asked : quoted ? undefined : byRules(order, found, answer, wording);
  const text = worded?.text ?? byQuoting(asked, optionOf(answer));
  const question = create(QuestionSchema, {
    ...{ type: yesNo.type, kind: yesNo.name, purpose: "appeal", facts, ask, topic, subjectTypes, text },
    prompt: promptOf(order, wording, text, []),
    expected: recorded ? "Yes" : "No",
    candidates: [answer.id],
    names: worded?.names ?? [optionOf(answer)],
  });
  return { ...question, id: questionId(question) };
}
