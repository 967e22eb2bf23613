import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Fault, invalid, messageOf } from "../../../libs/errors.ts";
import { asName } from "../../../libs/graph-files.ts";
import { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ImportGraphResponse } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import type { TargetDefinition } from "../../../services/target-gateway/targets/target.ts";
import { type Api, withApi } from "../../runtime/connect.ts";
import { importPath, nameFor } from "../../runtime/graphs/find.ts";
import { readerJson, readerLines } from "../../runtime/graphs/reader.ts";
import { FILE_FLAGS, readMapping, withFileOptions } from "../../runtime/graphs/reading.ts";
import { BUDGET_OPTIONS, CALL_OPTIONS, ROUTE } from "../../runtime/settings/options/target.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { chosenSource, declaredSources } from "../../runtime/settings/sources.ts";
import { overridesOf } from "../../runtime/settings/target-definition.ts";
import { declaredTargets } from "../../runtime/settings/targets.ts";
import { print, showStatus, tell } from "../../runtime/terminal.ts";
import { graphJson, importText } from "../output/graph.ts";
import { guessJson } from "../output/table-guess.ts";

const SOURCE_FLAGS = [
  "wikidata",
  "source",
  "source-url",
  "neighbours",
  "max-entities",
  "entity-types",
  "relations",
] as const;

const READER_FLAGS = [...BUDGET_OPTIONS, "dry-run", ...CALL_OPTIONS.filter((name) => !ROUTE.includes(name))] as const;

/** The reader is the only target that an import calls, so flags such as --concurrency apply to it. */
function readersOf(settings: Resolved): Map<string, TargetDefinition> {
  const declared = settings.server ? [] : [...declaredTargets(settings)];
  return new Map(declared.map(([name, definition]) => [name, { ...definition, ...overridesOf(settings.flags) }]));
}

/** Saves a guessed mapping at --mapping, or in the data directory. Never overwrites: the user may have edited it. */
function saveMapping(result: ImportGraphResponse, settings: Resolved): string {
  const { graph } = result;
  const mapping = result.mapping || result.storedMapping;
  const mark = createHash("sha256").update(mapping).digest("hex").slice(0, 6);
  // A reader may have added to the user's own file.
  const isFree = settings.mapping && !existsSync(settings.mapping);
  const path = isFree ? settings.mapping! : join(settings["data-dir"], "mappings", `${graph!.name}-${mark}.yaml`);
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
    ...(settings.mapping && { mapping: await readMapping(settings.mapping), mappingFile: settings.mapping }),
  };
  for await (const { progress, result } of api.graphs.importSource(request)) {
    if (process.stderr.isTTY) showStatus(progress);
    else if (progress) tell(progress);
    if (result) return result;
  }
  throw new Fault("unavailable", "The server ended the import early. Run the same command to go on.");
}

export function graphImport(settings: Resolved, path: string | undefined): Promise<void> {
  const stray = (path ? SOURCE_FLAGS : FILE_FLAGS).find(
    (name) => name !== "mapping" && settings.flags[name] !== undefined,
  );
  if (!path && !settings.wikidata && !settings.source && !settings["source-url"]) {
    throw invalid(
      'Say what to import: a file, a folder, --wikidata "occupation: emperor", --source NAME or --source-url URL.',
    );
  }
  if (stray)
    throw invalid(
      `--${stray} is for importing ${path ? "from a source, not a file" : "a file, not a source"}. Drop one of the two.`,
    );
  const idle = READER_FLAGS.find((name) => !(path && settings.reader) && settings.flags[name] !== undefined);
  if (idle) throw invalid(`--${idle} is for a reader of files. Name one with --reader.`);
  const tuning = { sources: declaredSources(settings), ...(settings.reader && { targets: readersOf(settings) }) };
  return withApi(settings, { needs: ["kg"], ...tuning }, async (api) => {
    const result = await (path ? importFiles(api, path, settings) : importSource(api, settings));
    const reader = result.reader && readerJson(result.reader);
    if (result.reader?.estimated)
      return print(`${settings.json ? JSON.stringify({ reader }) : readerLines(result.reader).join("\n")}\n`);
    const { graph, created, read, skipped, notes, sent } = result;
    const leftOut = result.leftOut.map(({ name, reason }) => ({ name, reason }));
    const disagreements = result.disagreements.map(({ statements }) =>
      statements.map(({ value, evidence }) => ({
        value,
        file: evidence!.file,
        place: evidence!.place,
        quote: evidence!.quote,
      })),
    );
    await print(
      settings.json
        ? `${JSON.stringify({ ...graphJson(graph!), created, read, skipped, notes, sent, leftOut, ...guessJson(result), disagreements, reader })}\n`
        : importText(result),
    );
  });
}
