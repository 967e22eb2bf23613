import { create } from "@bufbuild/protobuf";
import {
  type QuestionSettings,
  QuestionSettingsSchema,
} from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import type { Config } from "./config.ts";

export function wordingOf({
  fairness = 0,
  distractors = 0,
  exclude = [],
  rewriter = "",
  ...config
}: Config): QuestionSettings {
  const templates = Object.entries(config.templates ?? {}).map(([relation, { "yes-no": yesNo = "", ...parts }]) => [
    relation,
    { yesNo, ...parts },
  ]);
  const prompts = (config.prompts ?? {}) as Record<string, string>;
  return create(QuestionSettingsSchema, {
    fairness,
    distractors,
    exclude,
    rewriter,
    customerWords: config["customer-words"] ?? false,
    prompts,
    templates: Object.fromEntries(templates),
  });
}
