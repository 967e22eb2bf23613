// Brings frozen questions up to date with their graph. A changed fact is the likeliest one to be answered wrongly.

import { addCount, chunks } from "../../../../libs/collections.ts";
import { WORDINGS } from "../../../../libs/english/wording/wording.ts";
import { expectedChoiceOf } from "../../../../libs/kinds/index.ts";
import { Ask, type Question, QuestionType } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Chain } from "../../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import type { Order } from "../../../../libs/proto/halluhunter/question_gen/v1/question_gen_pb.ts";
import type { Peers } from "../../hunt/peers.ts";
import type { Plan } from "../../hunt/planning/plan.ts";
import { survivingTopicNames } from "../../hunt/planning/topic-names.ts";
import { pairingId } from "../comparing/pairs.ts";
import { Retirement } from "./retirement.ts";

const NO_FAIR_QUESTION = "its fact has changed, and makes no fair question";
/** Each has at most eight orders, and a request takes 1,000. */
const PER_REQUEST = 100;

/**
 * What to try in a question's place, in order: its own type and expected choice, with the former answer among the wrong
 * ones where that is surely false. If no such question is fair, as when a WH question has gained an answer, the fact is
 * stated as a Yes/No question.
 */
function ordersFor(
  question: Question,
  successors: Chain[],
  types: QuestionType[],
): Partial<Omit<Order, "$typeName">>[] {
  const { type, ask, facts } = question;
  const wrongAnswer = ask === Ask.SUBJECT ? facts[0]!.subjectLabel : facts.at(-1)!.objectLabel;
  const forms = [
    { type, wrongAnswer, expected: expectedChoiceOf(question) },
    { type: QuestionType.YES_NO, expected: "Yes" },
  ].filter((form) => types.includes(form.type));
  // Two wordings of one fact must stay two questions.
  const wording = WORDINGS.find((each) => each === question.wording) ?? "";
  return forms.flatMap((form) => successors.map(({ facts }) => ({ ...form, facts, ask, wording })));
}

/** The questions in order, regenerated where their facts have changed. Retired ones are counted as skipped. */
export async function renewQuestions(
  peers: Peers,
  settings: HuntSettings,
  frozen: { madeOn: string; pages: AsyncIterable<Question[]> },
  signal: AbortSignal,
): Promise<Plan> {
  const { graph, types, questionSettings } = settings;
  const retirement = await Retirement.load(peers, settings, { signal });
  const { corrections } = retirement;
  // A question, or the reason why there is none.
  const slots: (Question | string)[] = [];
  const changed: { slot: number; question: Question; successors: Chain[] }[] = [];
  for await (const page of frozen.pages) {
    for (const [i, { retired, successors }] of (await retirement.standings(page, frozen.madeOn)).entries()) {
      if (successors) changed.push({ slot: slots.length, question: page[i]!, successors });
      slots.push(retired ?? (successors ? NO_FAIR_QUESTION : corrections.apply(page[i]!)));
    }
  }

  const taken = new Set(slots.flatMap((each) => (typeof each === "string" ? [] : each.id)));
  const topics = changed.map(({ question }) => question.topic);
  const topicNames = await survivingTopicNames(peers, graph, topics, signal);
  for (const chunk of chunks(changed, PER_REQUEST)) {
    const attempts = chunk.flatMap(({ slot, question, successors }) =>
      ordersFor(question, successors, types).map((order) => ({ slot, question, order })),
    );
    const orders = attempts.map(({ question, order }) => ({
      ...order,
      topicName: topicNames.get(question.topic) ?? "",
    }));
    const request = { graph, orders, seed: `${settings.seed}/renew`, settings: questionSettings };
    const { made } = await peers.questions.makeQuestions(request, { signal });
    for (const [i, { slot, question }] of attempts.entries()) {
      const { result } = made[i]!;
      if (typeof slots[slot] !== "string" || result.case !== "question" || taken.has(result.value.id)) continue;
      slots[slot] = corrections.apply({ ...result.value, topic: question.topic, replaces: pairingId(question) });
      taken.add(result.value.id);
    }
  }

  const plan: Plan = { questions: [], skipped: {}, usedUp: [] };
  for (const each of slots) {
    if (typeof each === "string") addCount(plan.skipped, each);
    else plan.questions.push(each);
  }
  return plan;
}
