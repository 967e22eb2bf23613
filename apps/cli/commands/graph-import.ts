import { createHash } from "node:crypto";
import { createReadStream, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { Fault, invalid, messageOf } from "../../../libs/errors.ts";
import { asName, graphFilesAmong, graphNameOf } from "../../../libs/graph-files.ts";
import { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ImportGraphRequestSchema, ImportGraphResponse } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { cannotRead } from "../../../libs/text/source.ts";
import { WIKIDATA_URL } from "../../../services/kg/sources/source.ts";
import { EXIT } from "../exit.ts";
import { type Api, withApi } from "../launch/connect.ts";
import { graphJson, importText } from "../output/graph.ts";
import { print, showStatus, tell } from "../output/terminal.ts";
import type { Resolved } from "../settings/settings.ts";
import { chosenSource, declaredSources } from "../settings/sources.ts";
import { FILE_FLAGS, type FileOptions, withFileOptions } from "./graph-reading.ts";

const SOURCE_FLAGS = [
  "wikidata",
  "source",
  "source-url",
  "neighbours",
  "max-entities",
  "entity-types",
  "relations",
] as const;

export const nameFor = (path: string): string => graphNameOf(basename(resolve(path)));

function filesAt(path: string): string[] {
  try {
    if (!statSync(path).isDirectory()) return [path];
    const files = graphFilesAmong(readdirSync(path));
    if (files.length > 0) return files.map((file) => join(path, file));
  } catch (error) {
    throw cannotRead(path, error);
  }
  throw invalid(`${path} holds no triples.tsv, and no RDF or JSON files. Name a file.`);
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
  return api.graphs.importGraph(parts());
}

/** Saves a guessed mapping where --mapping says, or in the data directory. One that is there may have been edited. */
function saveMapping(result: ImportGraphResponse, settings: Resolved): string {
  const { graph } = result;
  const mapping = result.mapping || result.storedMapping;
  const mark = createHash("sha256").update(mapping).digest("hex").slice(0, 6);
  const path = settings.mapping ?? join(settings["data-dir"], "mappings", `${graph!.name}-${mark}.yaml`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (!existsSync(path)) writeFileSync(path, mapping, { flag: "wx" });
  } catch (error) {
    return `The mapping could not be saved: ${messageOf(error)}`;
  }
  if (!result.mapping) return `That mapping is now saved as ${path}.`;
  return `The columns were guessed. To change the guess, edit ${path} and import again with --mapping.`;
}

function importFiles(api: Api, path: string, settings: Resolved): Promise<ImportGraphResponse> {
  const name = settings.name ?? nameFor(path);
  return withFileOptions({ path, name }, settings, true, async (options) => {
    const result = await importPath(api, path, name, options, settings.authority);
    if (result.mapping || (result.storedMapping && settings.mapping && !existsSync(settings.mapping)))
      result.notes.push(saveMapping(result, settings));
    return result;
  });
}

async function importSource(api: Api, settings: Resolved): Promise<ImportGraphResponse> {
  const {
    wikidata: wikidataTopics = [],
    neighbours = false,
    "entity-types": entityTypes = [],
    relations = [],
  } = settings;
  const source = chosenSource(settings);
  const declared = declaredSources(settings).get(source);
  if (!settings.server && declared?.url === WIKIDATA_URL && !declared.contact) {
    tell("Wikidata asks clients for a contact, and may refuse those with none. Give yours with --contact.");
  }
  const name = settings.name ?? asName(wikidataTopics.join(" ").toLowerCase() || source);
  const request = {
    name,
    source,
    wikidataTopics,
    neighbours,
    maxEntities: settings["max-entities"],
    entityTypes,
    relations,
    authority: settings.authority ?? Authority.UNSPECIFIED,
  };
  for await (const { progress, result } of api.graphs.importSource(request)) {
    if (process.stderr.isTTY) showStatus(progress);
    else if (progress) tell(progress);
    if (result) return result;
  }
  throw new Fault("unavailable", "The server ended the import early. Run the same command to go on.");
}

export function graphImport(settings: Resolved, path: string | undefined): Promise<number> {
  const stray = (path ? SOURCE_FLAGS : FILE_FLAGS).find((name) => settings.flags[name] !== undefined);
  if (!path && !settings.wikidata && !settings.source && !settings["source-url"]) {
    throw invalid(
      'Say what to import: a file, a folder, --wikidata "occupation: emperor", --source NAME or --source-url URL.',
    );
  }
  if (stray)
    throw invalid(
      `--${stray} is for importing ${path ? "from a source, not a file" : "a file, not a source"}. Drop one of the two.`,
    );
  return withApi(settings, { needs: ["kg"], sources: declaredSources(settings) }, async (api) => {
    const result = await (path ? importFiles(api, path, settings) : importSource(api, settings));
    const { graph, created, read, skipped, notes, sent } = result;
    const leftOut = result.leftOut.map(({ name, reason }) => ({ name, reason }));
    await print(
      settings.json
        ? `${JSON.stringify({ ...graphJson(graph!), created, read, skipped, notes, sent, leftOut })}\n`
        : importText(result),
    );
    return EXIT.done;
  });
}
