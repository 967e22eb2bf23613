import { create } from "@bufbuild/protobuf";
import { type HuntSettings, HuntSettingsSchema } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Api } from "../launch/connect.ts";
import type { Config } from "../settings/config.ts";
import { gateOf } from "../settings/gate.ts";
import { judgeSettings } from "../settings/judge.ts";
import type { Resolved } from "../settings/settings.ts";
import { refuseBesideSuite } from "../settings/suite.ts";
import { graphToAsk, questionSettingsOn } from "./questions.ts";

/** The flags as the API takes them. A graph given as a file is stored first. */
export async function huntSettings(api: Api, settings: Resolved, target: string): Promise<HuntSettings> {
  refuseBesideSuite(settings.suite, settings.flags, "--");
  const graph = settings.suite && !settings.graph ? "" : await graphToAsk(api, settings);
  return huntSettingsOn(graph, settings, target);
}

export function huntSettingsOn(graph: string, settings: Config, target: string): HuntSettings {
  const { strategy = "", rounds, questions } = settings;
  return create(HuntSettingsSchema, {
    ...questionSettingsOn(graph, settings),
    suite: settings.suite ?? "",
    gate: gateOf(settings),
    ...{ target, strategy, rounds, questions },
    judge: judgeSettings(settings),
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
