import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { invalid, quote } from "../../../libs/errors.ts";
import {
  AskedFactSchema,
  type HuntSettings,
  HuntSettingsSchema,
} from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { didYouMean } from "../../../libs/text/nearest.ts";
import { graphName } from "../../console/format.ts";
import type { Api } from "../connect.ts";
import { pinGraph } from "../graphs/find.ts";
import { readChecked } from "../results/checked.ts";
import type { Config } from "../settings/config.ts";
import { gateOf } from "../settings/gate.ts";
import { judgeSettings } from "../settings/judge.ts";
import type { Resolved } from "../settings/settings.ts";
import { refuseBesideSuite } from "../settings/suite.ts";
import { wordingOf } from "../settings/wording.ts";
import { tell } from "../terminal.ts";

/** The flags as the API takes them. A graph given as a file is stored first. */
export async function huntSettings(api: Api, settings: Resolved, target: string): Promise<HuntSettings> {
  refuseBesideSuite(settings.suite, settings.flags, "--");
  const graph = settings.suite && !settings.graph ? "" : await graphToAsk(api, settings);
  const made = huntSettingsOn(graph, settings, target);
  const folder = settings["lean-towards"];
  if (!folder) return made;
  const { asked } = await readChecked(folder);
  if (asked.length === 0)
    throw invalid(`The check in ${folder} found no question on a fact. Check a log that has the customers' messages.`);
  return { ...made, leanTowards: asked.map((each) => create(AskedFactSchema, each)) };
}

export function huntSettingsOn(graph: string, settings: Config, target: string): HuntSettings {
  const { strategy = "", rounds, questions } = settings;
  return create(HuntSettingsSchema, {
    ...questionSettingsOn(graph, settings),
    suite: settings.suite ?? "",
    gate: gateOf(settings),
    ...{ target, strategy, rounds, questions },
    judge: judgeSettings(settings),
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

type QuestionSettings = Required<
  Pick<
    MessageInitShape<typeof HuntSettingsSchema>,
    "graph" | "topics" | "types" | "hops" | "ask" | "seed" | "reviews" | "preset" | "questionSettings"
  >
>;

/** Rejects unknown exclusions, since a typo would send the target private data. Templates may be for another graph. */
async function graphToAsk(api: Api, settings: Resolved): Promise<string> {
  const graph = await pinGraph(api, settings, settings.graph);
  const { exclude = [], templates = {} } = settings;
  const findRelations = [...exclude, ...Object.keys(templates)];
  if (findRelations.length === 0) return graph;
  for (const { name, nearest } of (await api.graphs.getGraph({ graph, findRelations })).unknownRelations) {
    const key = exclude.includes(name) ? "exclude" : "templates";
    const lacks =
      `names ${quote(name)}, but ${graphName(graph)} has no such relation. ${didYouMean(nearest) ?? ""}`.trim();
    if (key === "exclude") throw invalid(`${settings.flags.exclude ? "--" : ""}exclude ${lacks}`);
    tell(`warning: ${key} ${lacks}`);
  }
  return graph;
}

/** The settings that decide round 0's questions. A graph given as a file is stored first. */
export const questionSettings = async (api: Api, settings: Resolved): Promise<QuestionSettings> =>
  questionSettingsOn(await graphToAsk(api, settings), settings);

function questionSettingsOn(graph: string, settings: Config): QuestionSettings {
  const { topic: topics = [], types = [], hops = [], ask = [], seed = 0, preset = "" } = settings;
  return {
    graph,
    topics,
    types,
    hops,
    ask,
    seed,
    preset,
    reviews: settings.reviews,
    questionSettings: wordingOf(settings),
  };
}
