// How a file is read. `--graph FILE` reads it as `graph import` last did, or it would undo a corrected mapping.
import { hash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { invalid } from "../../../libs/errors.ts";
import { MAX_MAPPING_CHARS } from "../../../libs/graph-files.ts";
import type { FileOptionsSchema } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { fileSource, readAll } from "../../../libs/text/source.ts";
import { savedJson, saveJson } from "../saved-json.ts";
import type { Settings } from "../settings/options/index.ts";

export const FILE_FLAGS = ["skip-bad", "layout", "sheet", "mapping", "decimal", "date-order"] as const;

export type Reading = Pick<Settings, (typeof FILE_FLAGS)[number]>;
export type FileOptions = MessageInitShape<typeof FileOptionsSchema>;

export async function fileOptions(reading: Reading): Promise<FileOptions> {
  const { layout = "", sheet = "", decimal = "", "date-order": dateOrder = "", "skip-bad": skipBad = false } = reading;
  const file = reading.mapping ?? "";
  const mapping = file && existsSync(file) ? await readAll(fileSource(file), MAX_MAPPING_CHARS) : undefined;
  return { skipBad, layout: file ? "wide" : layout, sheet, decimal, dateOrder, mapping, mappingFile: file };
}

const placeOf = (dataDir: string, path: string): string =>
  join(dataDir, "mappings", `reading-${hash("sha256", resolve(path)).slice(0, 16)}.json`);

export function rememberReading(dataDir: string, path: string, given: Reading): void {
  const place = placeOf(dataDir, path);
  const flags = FILE_FLAGS.flatMap((name) => (given[name] ? [[name, given[name]]] : []));
  if (flags.length > 0) {
    const reading = { ...Object.fromEntries(flags), mapping: given.mapping && resolve(given.mapping) };
    saveJson(place, { format: 1, reading });
  } else rmSync(place, { force: true });
}

export function lastReading(dataDir: string, path: string): Reading {
  const reading = savedJson<{ reading: Reading }>(placeOf(dataDir, path))?.reading ?? {};
  if (!reading.mapping || existsSync(reading.mapping)) return reading;
  throw invalid(
    `${path} was imported with the mapping ${reading.mapping}, which is gone. Run "halluhunter graph import" on it again.`,
  );
}
