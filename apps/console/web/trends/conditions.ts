// What the runs of a chart have in common, in words that tell it from the other charts.
import { toJson } from "@bufbuild/protobuf";
import { asks } from "../../../../libs/domain/words.ts";
import { JudgeSettingsSchema } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { QuestionSettingsSchema } from "../../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import type { TrendGroup } from "../../../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import { clip, hopsName, TYPE_NAMES } from "../../format.ts";

const VALUE_CHARS = 80;

function mainConditions({ settings, suite }: TrendGroup): string {
  const { graph, topics, types, hops, ask, judge } = settings!;
  return [
    suite ? `${suite.name}@${suite.version} on ${graph}` : graph,
    topics.join(", ") || "the whole graph",
    types.map((type) => TYPE_NAMES[type]).join(", "),
    hops.map(hopsName).join(", "),
    `asking for the ${ask.map(asks.word).join(" or the ")}`,
    `judge: ${judge!.method}`,
  ].join(" · ");
}

/** The settings of the wording and of the judge, by name, as JSON. */
function finerSettings({ settings }: TrendGroup): Map<string, string> {
  const { questionSettings: wording, judge } = settings!;
  const options = { useProtoFieldName: true };
  const parts = {
    "": wording ? toJson(QuestionSettingsSchema, wording, options) : {},
    "judge's ": toJson(JudgeSettingsSchema, judge!, options),
  };
  return new Map(
    Object.entries(parts).flatMap(([owner, fields]) =>
      Object.entries(fields!).map(
        ([name, value]) => [owner + name.replaceAll("_", " "), JSON.stringify(value)] as const,
      ),
    ),
  );
}

/** "FAIRNESS_STRICT" reads as "strict". */
const valueText = (json = "default"): string =>
  clip(
    json.replace(/"[A-Z]+_([A-Z]+)"/g, (_, word: string) => word.toLowerCase()).replace(/["{}[\]]/g, ""),
    VALUE_CHARS,
  );

export function conditionsOf(group: TrendGroup, all: TrendGroup[]): string {
  const main = mainConditions(group);
  const own = finerSettings(group);
  const alike = all.filter((other) => other !== group && mainConditions(other) === main).map(finerSettings);
  const names = new Set([own, ...alike].flatMap((settings) => [...settings.keys()]));
  const differing = [...names].filter((name) => alike.some((other) => other.get(name) !== own.get(name)));
  const finer = differing.map((name) => `${name}: ${valueText(own.get(name))}`);
  // Only the versions of the wording rules and the sentence model are left to differ.
  const isTwin = alike.some((other) => differing.every((name) => other.get(name) === own.get(name)));
  return [main, ...finer, ...(isTwin ? [`with the rules of ${group.series[0]!.points[0]!.huntId}`] : [])].join(" · ");
}
