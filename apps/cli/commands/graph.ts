import { authorities } from "../../../libs/domain/words.ts";
import { everyPage } from "../../../libs/rpc/pages.ts";
import { number } from "../../../libs/text/prose.ts";
import { graphReference } from "../../console/format.ts";
import { withApi } from "../../runtime/connect.ts";
import { findGraph, pinGraph } from "../../runtime/graphs/find.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { wordingOf } from "../../runtime/settings/wording.ts";
import { print, table } from "../../runtime/terminal.ts";
import { graphJson, sectionsText, statsText } from "../output/graph.ts";
import { surveyJson, surveyText } from "../output/survey.ts";

const DELETE_WAIT_MS = 600_000;

export const graphStats = (settings: Resolved, given: string): Promise<void> =>
  withApi(settings, { needs: ["kg", "question-gen"] }, async (api) => {
    const graph = await findGraph(api, given, settings);
    const survey = await api.questions.surveyGraph({ graph: graphReference(graph), settings: wordingOf(settings) });
    const { sections } = await api.graphs.listSections({ graph: graphReference(graph) });
    const places = sections.map(({ file, place, facts }) => ({ file, place, facts }));
    const json = { ...graphJson(graph), questions: surveyJson(survey), ...(places.length > 0 && { sections: places }) };
    await print(
      settings.json ? `${JSON.stringify(json)}\n` : statsText(graph) + surveyText(survey) + sectionsText(sections),
    );
  });

export const graphExport = (settings: Resolved, given: string): Promise<void> =>
  withApi(settings, { needs: ["kg"] }, async (api) => {
    for await (const { text } of api.graphs.exportGraph({ graph: await pinGraph(api, settings, given) }))
      await print(text);
  });

export const graphDelete = (settings: Resolved, graph: string): Promise<void> =>
  withApi(settings, { needs: ["kg", "evaluator", "target-gateway"] }, async (api) => {
    const { deleted } = await api.hunts.deleteGraph({ graph }, { timeoutMs: DELETE_WAIT_MS });
    await print(settings.json ? `${JSON.stringify({ deleted })}\n` : `Deleted ${deleted.join(", ")}.\n`);
  });

export const graphList = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["kg"] }, async (api) => {
    const graphs = await everyPage(api.graphs.listGraphs, (page) => page.graphs);
    const rows = graphs.map((graph) => [
      graph.name,
      graph.version,
      ...[graph.facts, graph.entities].map(number),
      authorities.word(graph.authority),
    ]);
    await print(
      settings.json
        ? `${JSON.stringify(graphs.map(graphJson))}\n`
        : table([["graph", "version", "facts", "entities", "authority"], ...rows]),
    );
  });
