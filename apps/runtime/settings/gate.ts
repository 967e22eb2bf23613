import { create } from "@bufbuild/protobuf";
import { type GateSettings, GateSettingsSchema } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { Settings } from "./options/index.ts";

export const gateOf = (settings: Settings): GateSettings =>
  create(GateSettingsSchema, {
    minAccuracy: settings["min-accuracy"],
    minTopicAccuracy: settings["min-topic-accuracy"] ?? {},
    maxWrong: settings["max-wrong"],
    neverWrong: settings["never-wrong"] ?? [],
    baseline: settings.baseline ?? "",
    minDrop: settings["min-drop"],
    significance: settings.significance,
    maxUngraded: settings["max-ungraded"],
  });
