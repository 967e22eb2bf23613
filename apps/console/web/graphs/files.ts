// The files that a user chose or dropped, and their upload.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { sum } from "../../../../libs/collections.ts";
import { filesToImport, isPassedOver } from "../../../../libs/document-files.ts";
import { invalid } from "../../../../libs/errors.ts";
import { asName, graphNameOf } from "../../../../libs/graph-files.ts";
import type { ImportGraphRequestSchema } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";

/** The browser holds the whole upload until it is sent. */
const MAX_UPLOAD_MIB = 256;
const PART_BYTES = 2 ** 20;

export type ImportRequest = MessageInitShape<typeof ImportGraphRequestSchema>;
export type Found = [path: string, file: File];

export interface Chosen {
  files: Found[];
  /** A name for their graph. */
  name: string;
}

async function filesUnder(entry: FileSystemEntry): Promise<Found[]> {
  if (isPassedOver(entry.name)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Found[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesUnder))));
  }
}

export async function droppedFiles({ items }: DataTransfer): Promise<Found[]> {
  return (await Promise.all([...items].flatMap((item) => item.webkitGetAsEntry() ?? []).map(filesUnder))).flat();
}

/** Picks the graph's files, ignoring others such as a licence or notes. */
export function choose(found: Found[]): Chosen {
  const top = found[0]?.[0].split("/")[0] ?? "";
  const isFolder = found.every(([path]) => path.startsWith(`${top}/`));
  const inside = found
    .map(([path, file]): Found => [isFolder ? path.slice(top.length + 1) : path, file])
    .filter(([path]) => !path.split("/").some(isPassedOver));
  const byPath = new Map(inside);
  const paths = filesToImport([...byPath.keys()]);
  const files = inside.length > 1 && paths.length > 0 ? paths.map((path): Found => [path, byPath.get(path)!]) : inside;
  if (files.length === 0) throw invalid("There is no file to read in that. Choose a table, or a folder of pages.");
  if (sum(files.map(([, { size }]) => size)) > MAX_UPLOAD_MIB * 2 ** 20)
    throw invalid(`The console uploads up to ${MAX_UPLOAD_MIB} MiB. Gzip the files, or split them.`);
  return { files, name: isFolder ? asName(top) : graphNameOf(files[0]![0]) };
}

export async function* uploadParts(first: ImportRequest, files: Found[]): AsyncGenerator<ImportRequest> {
  yield first;
  for (const [path, file] of files) {
    yield { file: path };
    for (let at = 0; at < file.size; at += PART_BYTES) {
      const data = await file
        .slice(at, at + PART_BYTES)
        .arrayBuffer()
        .catch(() => Promise.reject(invalid(`${path} has changed or cannot be read. Choose it again.`)));
      yield { file: path, data: new Uint8Array(data) };
    }
  }
}
