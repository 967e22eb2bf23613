import type { MessageInitShape } from "@bufbuild/protobuf";
import { countsByReason } from "../../../libs/collections.ts";
import { questionJson } from "../../../libs/domain/question.ts";
import { invalid, quote } from "../../../libs/errors.ts";
import type { HuntSettingsSchema } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { didYouMean } from "../../../libs/text/nearest.ts";
import { graphName } from "../../console/format.ts";
import { EXIT } from "../exit.ts";
import { type Api, withApi } from "../launch/connect.ts";
import { jsonLines, print, tell } from "../output/terminal.ts";
import type { Config } from "../settings/config.ts";
import type { Resolved } from "../settings/settings.ts";
import { wordingOf } from "../settings/wording.ts";
import { pinGraph } from "./graph.ts";

type QuestionSettings = Required<
  Pick<
    MessageInitShape<typeof HuntSettingsSchema>,
    "graph" | "topics" | "types" | "hops" | "ask" | "seed" | "reviews" | "questionSettings"
  >
>;

/** A mistyped exclusion would send the target what was to be kept from it. A template may be meant for another graph. */
export async function graphToAsk(api: Api, settings: Resolved): Promise<string> {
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

export function questionSettingsOn(graph: string, settings: Config): QuestionSettings {
  const { topic: topics = [], types = [], hops = [], ask = [], seed = 0 } = settings;
  return {
    graph,
    topics,
    types,
    hops,
    ask,
    seed,
    reviews: settings.reviews,
    questionSettings: wordingOf(settings),
  };
}

export const questions = (settings: Resolved): Promise<number> =>
  withApi(settings, { needs: ["kg", "question-gen", "evaluator"] }, async (api) => {
    const { count = settings.questions } = settings;
    let printed = 0;
    let skipped: Record<string, number> = {};
    const request = { settings: { ...(await questionSettings(api, settings)), questions: count } };
    for await (const page of api.hunts.previewQuestions(request)) {
      await print(jsonLines(page.questions.map(questionJson)));
      printed += page.questions.length;
      skipped = page.skipped;
    }
    const reasons = countsByReason(skipped);
    if (reasons.length > 0) tell(`Passed over as unfair: ${reasons.join("; ")}.`);
    if (count && printed < count) tell(`The graph gives only ${printed} fair questions of these kinds.`);
    return EXIT.done;
  });
