import { equals } from "@bufbuild/protobuf";
import type { Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type HuntSettings, HuntSettingsSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Context } from "../../hunt/context.ts";
import type { QuestionSource } from "../../hunt/source.ts";
import { manifestOf } from "../../hunt/store/hunts.ts";
import { renewQuestions } from "../suites/renewal.ts";

/**
 * Round 0 of a hunt that has its baseline's settings and another version of the graph. The seed would draw other
 * questions there, which could not be paired, so the baseline's own are brought up to date, as a suite's are.
 */
export const baselineSource = ({ hunts, rounds, peers }: Context): QuestionSource => ({
  async plan({ settings, baseline, round, signal }) {
    if (!baseline || round > 0) return undefined;
    const theirs = manifestOf(await hunts.get(baseline.huntId)).settings!;
    const { topics, types, hops, ask, questions, questionSettings } = theirs;
    const alike: HuntSettings = { ...settings, topics, types, hops, ask, questions, questionSettings };
    if (theirs.graph === settings.graph || !equals(HuntSettingsSchema, alike, settings)) return undefined;
    const [first] = await rounds.list(baseline.huntId);
    async function* pages(): AsyncGenerator<Question[]> {
      for await (const records of rounds.judged(first!)) yield records.map(({ question }) => question!);
    }
    const plan = await renewQuestions(peers, settings, { madeOn: theirs.graph, pages: pages() }, signal);
    return plan.questions.length > 0 ? { ...plan, rewritten: true } : undefined;
  },
});
