import { create } from "@bufbuild/protobuf";
import { type HuntSettings, HuntSettingsSchema } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Api } from "../launch/connect.ts";
import type { Resolved } from "../settings/settings.ts";
import { questionSettings } from "./questions.ts";

/** The flags as the API takes them. A graph given as a file is stored first. */
export async function huntSettings(api: Api, settings: Resolved, target: string): Promise<HuntSettings> {
  const { strategy = "", rounds, questions } = settings;
  return create(HuntSettingsSchema, {
    ...(await questionSettings(api, settings)),
    ...{ target, strategy, rounds, questions },
    judge: { method: settings.judge ?? "", threshold: settings.threshold },
    preset: settings.preset ?? "",
    confirm: settings.confirm ?? 0,
    stopping: { when: settings["stop-when"] ?? [], tolerance: settings["stop-tolerance"] },
    earlierHunts: settings["earlier-hunts"] ?? (settings.seed === undefined ? undefined : 0),
    paper: {
      explore: settings.explore,
      lowAccuracy: settings["low-accuracy"],
      lowAccuracyPercentile: settings["low-accuracy-percentile"] ?? false,
      similar: settings.similar,
      followDoubtful: settings["follow-doubtful"] ?? false,
    },
  });
}
