import { existsSync } from "node:fs";
import { countsByReason } from "../../../libs/collections.ts";
import { authorities } from "../../../libs/domain/words.ts";
import { hasCode, invalid } from "../../../libs/errors.ts";
import { disclosureText } from "../../../libs/graph-files.ts";
import { builtFile } from "../../../libs/paths.ts";
import type { Graph } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { everyPage } from "../../../libs/rpc/pages.ts";
import { isName } from "../../../libs/rpc/validate.ts";
import { graphName, graphReference, number } from "../../console/format.ts";
import { EXIT } from "../exit.ts";
import { type Api, withApi } from "../launch/connect.ts";
import { STARTER } from "../launch/data-dir.ts";
import { graphJson, statsText } from "../output/graph.ts";
import { surveyJson, surveyText } from "../output/survey.ts";
import { print, table, tell } from "../output/terminal.ts";
import type { Resolved } from "../settings/settings.ts";
import { wordingOf } from "../settings/wording.ts";
import { importPath, nameFor } from "./graph-import.ts";
import { withFileOptions } from "./graph-reading.ts";

const DELETE_WAIT_MS = 600_000;

/** Imports on the way to something else, so it says little. */
async function importBriefly(api: Api, path: string, name: string, settings?: Resolved): Promise<Graph> {
  const result = await (settings
    ? withFileOptions({ path, name }, settings, false, (options) =>
        importPath(api, path, name, options, settings.authority),
      )
    : importPath(api, path, name));
  const { graph, created, skipped, notes, mapping, wide, leftOut } = result;
  if (created) {
    const left = countsByReason(skipped);
    const counts = left.length > 0 ? ` Left out: ${left.join("; ")}.` : "";
    tell(`Stored ${number(graph!.facts)} facts as the graph ${graphReference(graph!)}.${counts}`);
    for (const note of notes) tell(note);
    if (mapping) tell('The columns were guessed. "halluhunter graph import" saves the guess for editing.');
  }
  if (settings && (created || wide || leftOut.length > 0)) for (const line of disclosureText(result)) tell(line);
  return graph!;
}

/** The graph that `G` stands for: a file or folder, which is imported, or else a stored graph. */
export async function findGraph(api: Api, given: string = STARTER, settings?: Resolved): Promise<Graph> {
  if (existsSync(given)) return importBriefly(api, given, nameFor(given), settings);
  if (given === STARTER) return importBriefly(api, builtFile(STARTER), STARTER);
  const missing = invalid(
    `${given} is not a file, a folder or a stored graph. Check the path, or see "halluhunter graph list".`,
  );
  if (!isName(graphName(given))) throw missing;
  try {
    return (await api.graphs.getGraph({ graph: given })).graph!;
  } catch (error) {
    throw hasCode(error, "not_found") ? missing : error;
  }
}

export const pinGraph = async (api: Api, settings: Resolved, given?: string): Promise<string> =>
  graphReference(await findGraph(api, given, settings));

export const graphStats = (settings: Resolved, given: string): Promise<number> =>
  withApi(settings, { needs: ["kg", "question-gen"] }, async (api) => {
    const graph = await findGraph(api, given, settings);
    const survey = await api.questions.surveyGraph({ graph: graphReference(graph), settings: wordingOf(settings) });
    const json = { ...graphJson(graph), questions: surveyJson(survey) };
    await print(settings.json ? `${JSON.stringify(json)}\n` : statsText(graph) + surveyText(survey));
    return EXIT.done;
  });

export const graphExport = (settings: Resolved, given: string): Promise<number> =>
  withApi(settings, { needs: ["kg"] }, async (api) => {
    for await (const { text } of api.graphs.exportGraph({ graph: await pinGraph(api, settings, given) }))
      await print(text);
    return EXIT.done;
  });

export const graphDelete = (settings: Resolved, graph: string): Promise<number> =>
  withApi(settings, { needs: ["kg", "evaluator"] }, async (api) => {
    const { deleted } = await api.hunts.deleteGraph({ graph }, { timeoutMs: DELETE_WAIT_MS });
    await print(settings.json ? `${JSON.stringify({ deleted })}\n` : `Deleted ${deleted.join(", ")}.\n`);
    return EXIT.done;
  });

export const graphList = (settings: Resolved): Promise<number> =>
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
    return EXIT.done;
  });
