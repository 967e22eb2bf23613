import { appendFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Fault, invalid } from "../../../libs/errors.ts";
import type { ImportGraphRequest } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { checkName } from "../../../libs/rpc/validate.ts";
import { fileSource, MAX_FILE_BYTES, type Source } from "../../../libs/text/source.ts";

const MAX_FILES = 1000;

/** Spools an upload to disk for the length of `use`. The caller's file names are only ever shown, never opened. */
export async function withUpload<T>(
  requests: AsyncIterable<ImportGraphRequest>,
  use: (name: string, sources: Source[]) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "halluhunter-upload-"));
  try {
    const sources: Source[] = [];
    let name: string | undefined;
    let bytes = 0;
    for await (const request of requests) {
      name ??= checkName("The graph's name", request.name);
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
    return await use(name, sources);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
