import { createHash } from "node:crypto";
import { appendFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Fault, invalid } from "../../../libs/errors.ts";
import type { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { FileOptions, ImportGraphRequest } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { checkBatch, checkName, oneOf } from "../../../libs/rpc/validate.ts";
import { checkEncoding, fileSource, MAX_FILE_BYTES, type TextFile } from "../../../libs/text/source.ts";
import { checkAuthority } from "../graph/authority.ts";
import { type ImportOptions, NO_READER } from "./options.ts";
import type { ReaderRequest } from "./reader/calls.ts";
import { DATE_ORDERS, DECIMALS } from "./tables/spelling.ts";

const MAX_FILES = 20_000;

export interface Upload {
  name: string;
  files: TextFile[];
  /** The SHA-256 of the files' bytes, whatever their names. */
  digest: string;
  options: ImportOptions;
  earlierMappings: string[];
  authority?: Authority | undefined;
  reader?: ReaderRequest | undefined;
}

function readOptions(options: FileOptions): ImportOptions {
  const { skipBad, layout, sheet, decimal, dateOrder, encoding, mapping, mappingFile, mappingIsFallback } = options;
  const edited = options.mappingIsEdited;
  return {
    skipBad,
    withoutReader: options.reader === NO_READER,
    layout: layout ? oneOf("layout", layout, ["triples", "wide"] as const) : undefined,
    sheet: sheet || undefined,
    decimal: decimal ? oneOf("decimal", decimal, DECIMALS) : undefined,
    dateOrder: dateOrder ? oneOf("date_order", dateOrder, DATE_ORDERS) : undefined,
    encoding: encoding ? checkEncoding(encoding) : undefined,
    mapping:
      mapping === undefined
        ? undefined
        : { name: mappingFile || "the mapping", text: mapping, stored: mappingIsFallback || edited, edited },
  };
}

function readerRequest({ reader, budget, dryRun }: FileOptions): ReaderRequest | undefined {
  if (reader && reader !== NO_READER) return { target: reader, budget, dryRun };
  if (dryRun) throw invalid("A dry run estimates a reader's calls. Name a reader.");
  return undefined;
}

/** Spools an upload to disk for the length of `use`. The caller's file names are only ever shown, never opened. */
export async function withUpload<T>(
  requests: AsyncIterable<ImportGraphRequest>,
  use: (upload: Upload) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "halluhunter-upload-"));
  try {
    const sources: TextFile[] = [];
    let name: string | undefined;
    let options: ImportOptions | undefined;
    let earlierMappings: string[] | undefined;
    let authority: Authority | undefined;
    let reader: ReaderRequest | undefined;
    let bytes = 0;
    const hash = createHash("sha256");
    for await (const request of requests) {
      name ??= checkName("The graph's name", request.name);
      authority ??= checkAuthority(request.authority);
      if (!options && request.options) reader = readerRequest(request.options);
      options ??= request.options ? readOptions(request.options) : {};
      earlierMappings ??= request.options?.earlierMappings ?? [];
      checkBatch("earlier_mappings", earlierMappings);
      hash.update(request.data);
      if (request.file && request.file !== sources.at(-1)?.name) {
        sources.push(fileSource(join(folder, String(sources.length + 1)), request.file));
      }
      bytes += request.data.length;
      if (sources.length > MAX_FILES || bytes > MAX_FILE_BYTES) {
        throw new Fault(
          "resource_exhausted",
          `An upload holds at most ${MAX_FILES} files and 8 GiB. Gzip or split it.`,
        );
      }
      if (sources.length > 0) await appendFile(join(folder, String(sources.length)), request.data);
      else if (bytes > 0) throw invalid("Data came before any file was named. Set `file`.");
    }
    if (name === undefined || sources.length === 0) throw invalid("The upload holds no file.");
    return await use({
      name,
      files: sources,
      digest: hash.digest("hex"),
      options: options!,
      authority,
      reader,
      earlierMappings: earlierMappings!,
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
