// Remembers the import options for each file path. The server stores the graph's mapping; this local copy lets `--graph
// FILE` pick up edits to the mapping file, and import the file the same way on another server.
import { hash } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { invalid } from "../../../libs/errors.ts";
import { MAX_MAPPING_CHARS } from "../../../libs/graph-files.ts";
import type { FileOptionsSchema } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { fileSource, readAll } from "../../../libs/text/source.ts";
import { savedJson, saveJson } from "../saved-json.ts";
import { budgetOf } from "../settings/budget.ts";
import type { Settings } from "../settings/options/index.ts";

/** `encoding` is not remembered, since a file at the same path may be saved in another one. Nor is `reader`, which costs money. */
const KEPT_FLAGS = ["skip-bad", "layout", "sheet", "mapping", "decimal", "date-order"] as const;
export const FILE_FLAGS = [...KEPT_FLAGS, "encoding", "reader"] as const;

export type Reading = Pick<Settings, (typeof FILE_FLAGS)[number]>;
export type FileOptions = MessageInitShape<typeof FileOptionsSchema>;

interface Kept {
  reading: Reading;
  /** The graph's name. */
  name?: string;
  /** The mapping as the server last got it. Absent when a version that stored no mappings wrote this. */
  text?: string;
}

const placeOf = (dataDir: string, path: string): string =>
  join(dataDir, "mappings", `reading-${hash("sha256", resolve(path)).slice(0, 16)}.json`);

export const readMapping = (file: string): Promise<string> => readAll(fileSource(file), MAX_MAPPING_CHARS);

const textOf = async (file: string | undefined): Promise<string | undefined> =>
  file && existsSync(file) ? readMapping(file) : undefined;

/** Mappings that no server has stored. The file being imported may be a copy of a table that one describes. */
async function unstoredMappings(dataDir: string): Promise<string[]> {
  const folder = join(dataDir, "mappings");
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => /^reading-\w+\.json$/.test(file)) : [];
  const kept = files.map((file) => savedJson<Kept>(join(folder, file))).filter((each) => each?.text === undefined);
  const texts = await Promise.all(kept.map((each) => textOf(each?.reading.mapping)));
  return texts.filter((text) => text !== undefined);
}

/**
 * Runs `send` with the options for `path`, and saves them if it succeeds. With `afresh` (for `graph import`), only the
 * previous mapping and sheet are reused, and only for the same graph.
 */
export async function withFileOptions<T>(
  { path, name }: { path: string; name: string },
  given: Settings & { "data-dir": string },
  afresh: boolean,
  send: (options: FileOptions) => Promise<T>,
): Promise<T> {
  const place = placeOf(given["data-dir"], path);
  const saved = savedJson<Kept>(place);
  const kept = afresh && (saved?.name ?? name) !== name ? undefined : saved;
  const last = kept?.reading ?? {};
  const flags = KEPT_FLAGS.flatMap((flag) => (given[flag] ? [[flag, given[flag]]] : []));
  const reading: Reading = {
    ...(afresh ? { mapping: last.mapping, sheet: given.mapping ? undefined : last.sheet } : last),
    ...Object.fromEntries(flags),
  };
  reading.mapping &&= resolve(reading.mapping);

  const [fresh, current] = [await textOf(given.mapping), await textOf(last.mapping)];
  if (given.mapping && fresh === undefined && !afresh)
    throw invalid(`${given.mapping} does not exist. Check the path.`);
  const text = fresh ?? current ?? kept?.text;
  if (last.mapping && text === undefined && !given.mapping) {
    throw invalid(
      `${path} was imported with the mapping ${last.mapping}, which is gone. Import it with --mapping FILE.`,
    );
  }
  const edited = kept?.text !== undefined && text !== kept.text;
  const { layout = "", sheet = "", decimal = "", "date-order": dateOrder = "", "skip-bad": skipBad = false } = reading;
  const result = await send({
    ...{ skipBad, sheet, decimal, dateOrder, encoding: given.encoding ?? "" },
    ...(given.reader && { reader: given.reader, budget: budgetOf(given), dryRun: given["dry-run"] ?? false }),
    layout: layout || (given.mapping && text === undefined ? "wide" : ""),
    ...{ mapping: text, mappingFile: (fresh === undefined ? last : given).mapping ?? "" },
    mappingIsFallback: fresh === undefined && !edited,
    earlierMappings: [...(await unstoredMappings(given["data-dir"])), ...(!kept && saved?.text ? [saved.text] : [])],
  });
  if (given.reader && given["dry-run"]) return result;
  if (Object.values(reading).some(Boolean))
    saveJson(place, { format: 1, name, reading, text: (await textOf(reading.mapping)) ?? text });
  else rmSync(place, { force: true });
  return result;
}
