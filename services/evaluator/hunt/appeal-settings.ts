// What the judge needs to hear a hunt's appeals. The manifest pins it, and each record carries its part.

import { create } from "@bufbuild/protobuf";
import { hasAppeals } from "../../../libs/domain/appeal.ts";
import {
  type AppealSettings,
  AppealSettingsSchema,
  type Authority,
  type JudgeSettings,
  type Question,
} from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Target } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { foldName } from "../../../libs/text/names.ts";

/** Enough to draw control questions from, and few enough to send with every record. */
const MAX_CONTROL_TOPICS = 5;

export function appealSettings(
  settings: HuntSettings,
  target: Target,
  authority: Authority,
): AppealSettings | undefined {
  if (!hasAppeals(settings)) return undefined;
  const { fairness, templates, exclude, prompts } = settings.questionSettings!;
  const prompt = prompts["yes-no"];
  return create(AppealSettingsSchema, {
    ...{ target: target.name, targetModel: target.model, targetRules: !target.application, authority },
    topics: settings.topics.slice(0, MAX_CONTROL_TOPICS),
    wording: { fairness, templates, exclude, prompts: prompt ? { "yes-no": prompt } : {} },
  });
}

/** Gives the judge's settings for each question of a hunt, with only the templates of the question's own relations. */
export function judgeSettingsFor(judge: JudgeSettings | undefined): (question: Question) => JudgeSettings | undefined {
  const all = Object.entries(judge?.appeal?.wording?.templates ?? {});
  if (all.length === 0) return () => judge;
  const byName = new Map(all.map((entry) => [foldName(entry[0]), entry]));
  return ({ facts }) => {
    const names = facts.flatMap(({ relation, relationLabel }) => [relation, relationLabel]);
    const own = names.map((name) => byName.get(foldName(name))).filter((entry) => entry !== undefined);
    const appeal = judge!.appeal!;
    return { ...judge!, appeal: { ...appeal, wording: { ...appeal.wording!, templates: Object.fromEntries(own) } } };
  };
}
