import { create } from "@bufbuild/protobuf";
import { getOrAdd } from "../../../../libs/collections.ts";
import { MAX_ROUNDS, positionOf } from "../../../../libs/domain/record.ts";
import { invalid } from "../../../../libs/errors.ts";
import { DEFAULT_TYPES, expectedChoiceOf, expectedChoices, kindOf } from "../../../../libs/kinds/index.ts";
import {
  ConfirmsSchema,
  type Question,
  type QuestionType,
  type Record,
  VerdictKind,
} from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { Random } from "../../../../libs/random.ts";
import { inRange } from "../../../../libs/rpc/validate.ts";
import { foldName } from "../../../../libs/text/names.ts";
import type { Context } from "../context.ts";
import { sameAnswer } from "../results/beliefs.ts";
import { wrongAnswerOf } from "../results/outcome.ts";
import type { RoundRow } from "../store/rounds.ts";
import { pinnedCorrections } from "./planning.ts";
import { survivingTopicNames } from "./topic-names.ts";

const MAX_CONFIRMED = 10_000;
const FINDINGS_PER_REQUEST = 200;

export function checkConfirm({ confirm, rounds }: HuntSettings): number {
  if (confirm > 0 && rounds === MAX_ROUNDS) throw invalid(`With confirm, rounds must be under ${MAX_ROUNDS}.`);
  return inRange("confirm", confirm, 0, MAX_CONFIRMED);
}

export const lacksConfirmation = ({ confirm }: HuntSettings, rounds: RoundRow[]): boolean =>
  confirm > 0 && !rounds.some(({ purpose }) => purpose === "confirmation");

/** The questions to try for a finding. Of those of one type, the first that fits is asked. */
function attemptsFor({ question, verdict }: Record, random: Random): { type: QuestionType; expected: string }[] {
  // A target that goes along with a premise may know the fact well, so only another premise tests the same mistake.
  if (verdict!.uptake) return [{ type: question!.type, expected: expectedChoiceOf(question!) }];
  return DEFAULT_TYPES.filter((type) => type !== question!.type).flatMap((type) => {
    const choices = expectedChoices(type);
    const tried = kindOf({ type }).confirm?.expected ?? [choices[random.below(choices.length)]!];
    return tried.map((expected) => ({ type, expected }));
  });
}

const fits = (question: Question, mistake: string): boolean =>
  kindOf(question).confirm?.fits(question, (answer) => sameAnswer(foldName(answer), foldName(mistake))) ?? true;

/**
 * Questions for a seeded sample of `settings.confirm` findings, so that the results generalise to all findings. A
 * finding that makes no fair question of another type is replaced by the next one.
 */
export async function planConfirmation(
  { outcomes, peers }: Context,
  huntId: string,
  settings: HuntSettings,
  rounds: RoundRow[],
  signal: AbortSignal,
): Promise<Question[]> {
  const { graph, questionSettings } = settings;
  const seed = `${settings.seed}/confirm`;
  const random = new Random(seed);
  const findings = (await outcomes.list(huntId, 0)).filter(
    ({ round, verdict }) => verdict === VerdictKind.INCORRECT && !rounds[round]!.purpose,
  );
  const left = random.shuffle(findings);
  const topics = left.map(({ topic }) => topic);
  const topicNames = await survivingTopicNames(peers, graph, topics, signal);

  const corrections = await pinnedCorrections(settings, peers, signal);
  const planned = new Map<number, Question[]>();
  while (left.length > 0 && planned.size < settings.confirm) {
    const places = left.splice(-Math.min(FINDINGS_PER_REQUEST, settings.confirm - planned.size));
    const attempts = (await outcomes.records(huntId, 0, places)).flatMap((finding) => {
      const { facts, ask, topic } = finding.question!;
      const shared = { facts, ask, topicName: topicNames.get(topic) ?? "", wrongAnswer: wrongAnswerOf(finding) };
      return attemptsFor(finding, random).map((attempt) => ({ finding, order: { ...shared, ...attempt } }));
    });
    const orders = attempts.map(({ order }) => order);
    const { made } = await peers.questions.makeQuestions(
      { graph, orders, seed, settings: questionSettings },
      { signal },
    );
    for (const [i, { finding, order }] of attempts.entries()) {
      const { result } = made[i]!;
      const question = result.case === "question" ? corrections.apply(result.value) : "unfair";
      if (typeof question === "string" || !fits(question, order.wrongAnswer)) continue;
      const own = getOrAdd(planned, positionOf(finding), () => []);
      if (own.some(({ type }) => type === order.type)) continue;
      const confirms = create(ConfirmsSchema, { round: finding.round, slot: finding.slot, answer: order.wrongAnswer });
      own.push({ ...question, topic: finding.question!.topic, confirms });
    }
  }
  return [...planned.values()].flat();
}
