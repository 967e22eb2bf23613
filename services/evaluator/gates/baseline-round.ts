import { equals } from "@bufbuild/protobuf";
import type { Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  type HuntSettings,
  HuntSettingsSchema,
  type Manifest,
} from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Context } from "../context.ts";
import type { Plan } from "../planning/plan.ts";
import { manifestOf } from "../store/hunts.ts";
import { renewQuestions } from "../suites/renewal.ts";

/**
 * Round 0 of a hunt that has its baseline's settings and another version of the graph. The seed would draw other
 * questions there, which could not be paired, so the baseline's own are brought up to date, as a suite's are.
 */
export async function planFromBaseline(
  { hunts, rounds, peers }: Context,
  { settings, baseline }: Manifest,
  signal: AbortSignal,
): Promise<Plan | undefined> {
  if (!baseline) return undefined;
  const theirs = manifestOf(await hunts.get(baseline.huntId)).settings!;
  const { topics, types, hops, ask, questions, questionSettings } = theirs;
  const alike: HuntSettings = { ...settings!, topics, types, hops, ask, questions, questionSettings };
  if (theirs.graph === settings!.graph || !equals(HuntSettingsSchema, alike, settings!)) return undefined;
  const [first] = await rounds.list(baseline.huntId);
  async function* pages(): AsyncGenerator<Question[]> {
    for await (const records of rounds.judged(first!)) yield records.map(({ question }) => question!);
  }
  const plan = await renewQuestions(peers, settings!, { madeOn: theirs.graph, pages: pages() }, signal);
  return plan.questions.length > 0 ? plan : undefined;
}
