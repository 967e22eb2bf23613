import { create } from "@bufbuild/protobuf";
import { type JudgeSettings, JudgeSettingsSchema } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Settings } from "./options/index.ts";

export function judgeSettings({ judge = "", threshold, tolerance = [], ...settings }: Settings): JudgeSettings {
  const byRelation = tolerance.filter(({ relation }) => relation);
  return create(JudgeSettingsSchema, {
    method: judge,
    threshold,
    noAppeal: settings["no-appeal"] ?? false,
    model: settings["judge-model"] ?? "",
    tolerance: tolerance.findLast(({ relation }) => !relation)?.share,
    relationTolerances: Object.fromEntries(byRelation.map(({ relation, share }) => [relation, share])),
  });
}
