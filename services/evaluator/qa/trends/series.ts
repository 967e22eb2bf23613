// Groups runs into comparable series. A change of graph, questions or judge moves accuracy too, so it starts a new
// group.
import { create, toJson } from "@bufbuild/protobuf";
import { byCodeUnit, groupBy } from "../../../../libs/collections.ts";
import { AppealSettingsSchema } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  type Hunt,
  type HuntSettings,
  HuntSettingsSchema,
} from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Tally } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { type TrendGroup, TrendGroupSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";

export interface TrendRun {
  hunt: Hunt;
  /** Round 0's tally. */
  tally: Tally;
}

/** The judge is that of the newest revision. Its appeal settings name the target, so only their authority is kept. */
function sharedSettings({ manifest, judge }: Hunt): HuntSettings {
  const { graph, topics, types, hops, ask, questionSettings } = manifest!.settings!;
  return create(HuntSettingsSchema, {
    ...{ graph, types, hops, ask },
    judge: judge && {
      ...judge,
      earlierVersions: [],
      appeal: judge.appeal && create(AppealSettingsSchema, { authority: judge.appeal.authority }),
    },
    topics: topics.toSorted(),
    questionSettings: questionSettings && { ...questionSettings, exclude: questionSettings.exclude.toSorted() },
  });
}

/** Sorts map keys, so that insertion order does not affect the result. */
const inKeyOrder = (_: string, value: unknown): unknown =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => byCodeUnit(a, b)))
    : value;

function conditionsOf({ hunt }: TrendRun): string {
  const { suite, templatesVersion, sentenceModel } = hunt.manifest!;
  const settings = toJson(HuntSettingsSchema, sharedSettings(hunt));
  return JSON.stringify([settings, suite?.version, templatesVersion, sentenceModel], inKeyOrder);
}

const whoWasAsked = ({ hunt: { manifest } }: TrendRun): { target: string; model: string } => ({
  target: manifest!.settings!.target,
  model: manifest!.targetModel,
});

/** `runs` come with the newest first. */
export function groupRuns(runs: TrendRun[]): TrendGroup[] {
  return [...groupBy(runs, conditionsOf).values()].map((alike) => {
    const lines = [...groupBy(alike, (run) => JSON.stringify(whoWasAsked(run)))].sort(([a], [b]) => byCodeUnit(a, b));
    return create(TrendGroupSchema, {
      settings: sharedSettings(alike[0]!.hunt),
      suite: alike[0]!.hunt.manifest!.suite,
      series: lines.map(([, own]) => ({
        ...whoWasAsked(own[0]!),
        points: own.toReversed().map(({ hunt: { id, startTime, gateState, manifest }, tally }) => ({
          huntId: id,
          startTime,
          gateState,
          tally,
          reviews: manifest!.settings!.reviews ?? 0,
        })),
      })),
    });
  });
}
