import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { graphTableOf } from "../../../libs/domain/graph-files.ts";
import { hasCode, invalid } from "../../../libs/errors.ts";
import { builtFile } from "../../../libs/paths.ts";
import type { Graph } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { isName } from "../../../libs/rpc/validate.ts";
import { cannotRead } from "../../../libs/text/source.ts";
import { EXIT } from "../exit.ts";
import { type Api, withApi } from "../launch/connect.ts";
import { print, table, tell } from "../output/terminal.ts";
import type { Resolved } from "../settings/settings.ts";

const STARTER = "starter";

const reference = ({ name, version }: Graph): string => `${name}@${version}`;

function nameFor(path: string): string {
  const stem = basename(resolve(path)).replace(/(\.[a-z]\w{0,5})?(\.gz)?$/i, "");
  return (
    stem
      .replace(/[^\p{L}\p{N}._-]+/gu, "-")
      .replace(/^[._-]+/, "")
      .slice(0, 100) || "graph"
  );
}

function filesAt(path: string): string[] {
  try {
    if (!statSync(path).isDirectory()) return [path];
    const files = readdirSync(path).filter(graphTableOf).sort();
    if (files.length > 0) return files.map((file) => join(path, file));
  } catch (error) {
    throw cannotRead(path, error);
  }
  throw invalid(`${path} holds no triples.tsv. Name a file of triples, or a folder that has one.`);
}

async function importPath(api: Api, path: string, name: string): Promise<Graph> {
  const files = filesAt(path);
  async function* parts(): AsyncGenerator<{ name: string; file: string; data?: Uint8Array }> {
    for (const file of files) {
      yield { name, file };
      try {
        for await (const data of createReadStream(file, { highWaterMark: 2 ** 20 })) yield { name, file, data };
      } catch (error) {
        throw cannotRead(file, error);
      }
    }
  }
  const { graph, created, skipped } = await api.graphs.importGraph(parts());
  const left = Object.entries(skipped).map(([reason, count]) => `${reason}: ${count}`);
  if (created) {
    const leftOut = left.length > 0 ? ` Left out: ${left.join("; ")}.` : "";
    tell(`Stored ${graph!.facts.toLocaleString("en")} facts as the graph ${reference(graph!)}.${leftOut}`);
  }
  return graph!;
}

/** The graph that `G` stands for: a file or folder, which is imported, or else a stored graph. */
export async function findGraph(api: Api, given: string = STARTER): Promise<Graph> {
  if (existsSync(given)) return importPath(api, given, nameFor(given));
  if (given === STARTER) return importPath(api, builtFile(STARTER), STARTER);
  const missing = invalid(
    `${given} is not a file, a folder or a stored graph. Check the path, or see "halluhunter graph list".`,
  );
  if (!isName(given.split("@")[0]!)) throw missing;
  try {
    return (await api.graphs.getGraph({ graph: given })).graph!;
  } catch (error) {
    throw hasCode(error, "not_found") ? missing : error;
  }
}

export const pinGraph = async (api: Api, given?: string): Promise<string> => reference(await findGraph(api, given));

function statsJson({ name, version, facts, entities, relations, literalFacts, topics }: Graph): object {
  const declared = topics.map(({ name, domain, criteria }) => ({ name, domain, criteria }));
  return { name, version, facts, entities, relations, literalFacts, topics: declared };
}

async function printStats(graph: Graph, json: boolean | undefined): Promise<number> {
  const { facts, entities, relations, literalFacts, topics } = graph;
  const counts = Object.entries({ facts, "  with a literal": literalFacts, entities, relations });
  await print(
    json
      ? `${JSON.stringify(statsJson(graph))}\n`
      : `${reference(graph)}\n${table(counts.map(([what, count]) => [what, count.toLocaleString("en")]))}` +
          (topics.length > 0 ? `topics: ${topics.map(({ name }) => name).join(", ")}\n` : ""),
  );
  return EXIT.done;
}

export const graphStats = (settings: Resolved, given: string): Promise<number> =>
  withApi(settings, { needs: ["kg"] }, async (api) => printStats(await findGraph(api, given), settings.json));

export const graphImport = (settings: Resolved, path: string): Promise<number> =>
  withApi(settings, { needs: ["kg"] }, async (api) =>
    printStats(await importPath(api, path, settings.name ?? nameFor(path)), settings.json),
  );

export const graphList = (settings: Resolved): Promise<number> =>
  withApi(settings, { needs: ["kg"] }, async (api) => {
    const graphs: Graph[] = [];
    let pageToken = "";
    do {
      const page = await api.graphs.listGraphs({ pageToken });
      graphs.push(...page.graphs);
      pageToken = page.nextPageToken;
    } while (pageToken);
    const rows = graphs.map((graph) => [
      graph.name,
      graph.version,
      ...[graph.facts, graph.entities].map((n) => n.toLocaleString("en")),
    ]);
    await print(
      settings.json
        ? `${JSON.stringify(graphs.map(statsJson))}\n`
        : table([["graph", "version", "facts", "entities"], ...rows]),
    );
    return EXIT.done;
  });
