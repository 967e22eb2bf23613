import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { countsByReason } from "../../../libs/collections.ts";
import { filesToImport, isPassedOver } from "../../../libs/document-files.ts";
import { storedGraph } from "../../../libs/domain/project.ts";
import { hasCode, invalid, quote } from "../../../libs/errors.ts";
import { disclosureText, graphNameOf } from "../../../libs/graph-files.ts";
import { builtFile } from "../../../libs/paths.ts";
import { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type {
  Graph,
  ImportGraphRequestSchema,
  ImportGraphResponse,
  ReaderReport,
} from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { isName } from "../../../libs/rpc/validate.ts";
import { number } from "../../../libs/text/prose.ts";
import { cannotRead } from "../../../libs/text/source.ts";
import { NO_READER } from "../../../services/kg/import/options.ts";
import { graphName, graphReference } from "../../console/format.ts";
import type { Api } from "../connect.ts";
import { STARTER } from "../data-dir.ts";
import type { Resolved } from "../settings/settings.ts";
import { tell } from "../terminal.ts";
import { readerLines, withProgress } from "./reader.ts";
import { type FileOptions, withFileOptions } from "./reading.ts";

export const nameFor = (path: string): string => graphNameOf(basename(resolve(path)));

/** The files in a folder and its subfolders. A link to a folder is not followed. */
const pathsIn = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (isPassedOver(entry.name)) return [];
    return entry.isDirectory() ? pathsIn(join(folder, entry.name)).map((path) => `${entry.name}/${path}`) : entry.name;
  });

function filesAt(path: string): string[] {
  try {
    if (!statSync(path).isDirectory()) return [path];
    const files = filesToImport(pathsIn(path));
    if (files.length > 0) return files.map((file) => join(path, file));
  } catch (error) {
    throw cannotRead(path, error);
  }
  throw invalid(`${path} holds no tables, documents, RDF or JSON files. Name a file.`);
}

export function importPath(
  api: Api,
  path: string,
  name: string,
  options: FileOptions = {},
  authority: Authority = Authority.UNSPECIFIED,
): Promise<ImportGraphResponse> {
  const files = filesAt(path);
  async function* parts(): AsyncGenerator<MessageInitShape<typeof ImportGraphRequestSchema>> {
    yield { name, options, authority };
    for (const file of files) {
      yield { file };
      try {
        for await (const data of createReadStream(file, { highWaterMark: 2 ** 20 })) yield { file, data };
      } catch (error) {
        throw cannotRead(file, error);
      }
    }
  }
  const importing = api.graphs.importGraph(parts());
  return options.reader ? withProgress(api, name, importing) : importing;
}

const importAs = (api: Api, path: string, name: string, settings: Resolved): Promise<ImportGraphResponse> =>
  withFileOptions({ path, name }, settings, false, (options) =>
    importPath(api, path, name, options, settings.authority),
  );

/** For a hunt's dry run: the calls that a reader has still to make before the graph's files can be stored. */
export async function readingLeft(api: Api, settings: Resolved): Promise<ReaderReport | undefined> {
  const { graph, reader } = settings;
  if (!reader || reader === NO_READER || !graph || !existsSync(graph)) return undefined;
  const report = (await importAs(api, graph, nameFor(graph), settings)).reader;
  return report?.calls ? report : undefined;
}

/** An implicit import, as part of another command. It prints less than `graph import`. */
async function importBriefly(api: Api, path: string, name: string, settings?: Resolved): Promise<Graph> {
  // A hunt's dry run needs the graph, and must not call its reader.
  const unpaid = settings?.["dry-run"] && { "dry-run": false, "budget-calls": 0 };
  const result = await (settings ? importAs(api, path, name, { ...settings, ...unpaid }) : importPath(api, path, name));
  const { graph, created, skipped, notes, mapping, wide, leftOut, reader } = result;
  if (reader && (created || reader.calls > 0)) for (const line of readerLines(reader)) tell(line);
  if (created) {
    const left = countsByReason(skipped);
    const counts = left.length > 0 ? ` Left out: ${left.join("; ")}.` : "";
    tell(`Stored ${number(graph!.facts)} facts as the graph ${graphReference(graph!)}.${counts}`);
    for (const { name, examples } of result.tables.filter((table) => table.examples.length > 0))
      tell(`Questions name each row by ${quote(name)}, as in ${quote(examples[0]!)}.`);
    for (const note of notes) tell(note);
    if (mapping) tell('The columns were guessed. "halluhunter graph import" saves the guess for editing.');
  }
  if (settings && (created || wide || leftOut.length > 0)) for (const line of disclosureText(result)) tell(line);
  return graph!;
}

/** The graph that `G` stands for: a file or folder, which is imported, or else a stored graph. */
export async function findGraph(api: Api, given: string = STARTER, settings?: Resolved): Promise<Graph> {
  if (existsSync(given)) return importBriefly(api, given, nameFor(given), settings);
  if (settings?.flags.reader) tell(`warning: --reader reads files, and ${given} is not a file or a folder.`);
  if (given === STARTER) return importBriefly(api, builtFile(STARTER), STARTER);
  const missing = invalid(
    `${given} is not a file, a folder or a stored graph. Check the path, or see "halluhunter graph list".`,
  );
  if (!isName(storedGraph(graphName(given)))) throw missing;
  try {
    return (await api.graphs.getGraph({ graph: given })).graph!;
  } catch (error) {
    throw hasCode(error, "not_found") ? missing : error;
  }
}

export const pinGraph = async (api: Api, settings: Resolved, given?: string): Promise<string> =>
  graphReference(await findGraph(api, given, settings));
