// In a hunt in customers' words, some facts are asked twice, to find answers that depend on the wording.

import { chunks, groupBy } from "../../../../libs/collections.ts";
import { WORDINGS } from "../../../../libs/english/wording/wording.ts";
import { DEFAULT_TYPES, isOpenEnded } from "../../../../libs/kinds/index.ts";
import type { Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../../../libs/random.ts";
import { MAX_BATCH } from "../../../../libs/rpc/validate.ts";
import type { Planning } from "./planning.ts";
import { balance, cellKey, cellOf } from "./slots.ts";

/** Of each run of this many like questions, the first is asked again in other words, in place of the last. */
const RUN = 5;

const choiceOf = (question: Question): string => (isOpenEnded(question) ? "" : question.expected);

/** Each question in another wording, if it has one. The round's seed gives it the same options again. */
async function reword(
  questions: Question[],
  { settings, peers, corrections, signal }: Planning,
  seed: string,
  topicNames: ReadonlyMap<string, string>,
): Promise<Map<Question, Question>> {
  const reworded = new Map<Question, Question>();
  for (const chunk of chunks(questions, Math.floor(MAX_BATCH / WORDINGS.length))) {
    const attempts = chunk.flatMap((question) => {
      const others = WORDINGS.filter((wording) => wording !== question.wording);
      return new Random(seed, question.id).shuffle(others).map((wording) => ({ question, wording }));
    });
    const orders = attempts.map(({ question, wording }) => {
      const { facts, type, ask, topic } = question;
      return { facts, type, ask, wording, expected: choiceOf(question), topicName: topicNames.get(topic) ?? "" };
    });
    const request = { graph: settings.graph, orders, seed, settings: settings.questionSettings };
    const { made } = await peers.questions.makeQuestions(request, { signal });
    for (const [i, { question, wording }] of attempts.entries()) {
      const { result } = made[i]!;
      const other = result.case === "question" ? corrections.apply(result.value) : "unfair";
      if (typeof other === "string" || other.wording !== wording || other.text === question.text) continue;
      if (!reworded.has(question)) reworded.set(question, { ...other, topic: question.topic });
    }
  }
  return reworded;
}

/**
 * The round, with each second wording after its first. It takes the place of a question of the same type and expected
 * answer, so the round keeps its size and balance. A round that has used up its graph has room for it instead.
 */
export async function withSecondWordings(
  questions: Question[],
  planning: Planning,
  seed: string,
  topicNames: ReadonlyMap<string, string>,
): Promise<Question[]> {
  if (!planning.settings.questionSettings?.customerWords) return questions;
  const eligible = questions.filter(({ type }) => DEFAULT_TYPES.includes(type));
  const alike = groupBy(eligible, (question) => `${choiceOf(question)}/${cellKey(cellOf(question))}`);
  const runs = [...alike.values()].flatMap((group) => [...chunks(group, RUN)]).filter(({ length }) => length > 2);
  const reworded = await reword(
    runs.map(([first]) => first!),
    planning,
    seed,
    topicNames,
  );
  const room = planning.settings.questions! - questions.length;
  const doubled = runs.filter(([first]) => reworded.has(first!));
  const dropped = new Set(doubled.slice(room).map((run) => run.at(-1)));
  return balance(questions.flatMap((each) => (dropped.has(each) ? [] : [each, reworded.get(each) ?? []].flat())));
}
