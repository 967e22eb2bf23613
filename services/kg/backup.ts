// Copies every stored graph to a folder and back, while the store is in use. Embeddings are left out: they are trained again.
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzipSync } from "node:zlib";
import { invalid, messageOf } from "../../libs/errors.ts";
import type { GraphContent } from "./graph/content.ts";
import type { ImportRecord } from "./import/options.ts";
import type { GraphStore, StoredAuthority } from "./store/store.ts";

/** Written last, so a folder that has it is whole. */
const INDEX = "graphs.json";
const FORMAT = 1;

interface Saved extends StoredAuthority {
  name: string;
  version: string;
  /** Names the version's file. */
  sha256: string;
  reading?: ImportRecord | undefined;
}

const hashOf = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");
const fileOf = (folder: string, sha256: string): string => join(folder, `${sha256}.gz`);

/** Resolves to the number of versions. */
export async function backUpGraphs(store: GraphStore, folder: string): Promise<number> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw invalid(`Cannot make the folder ${folder} (${messageOf(error)}). Name another.`);
  });
  const readings = await store.readings();
  const versions: Saved[] = [];
  for (const { name, version: newest } of await store.list()) {
    // In the order in which to save them again: the last one saved is the newest.
    const entries = (await store.versions(name)).sort(
      (a, b) => Number(a.version === newest) - Number(b.version === newest) || a.importedAt - b.importedAt,
    );
    for (const { version, authority, authorityChosen } of entries) {
      const content = { ...(await store.load(version)), evidence: await store.loadEvidence(name, version) };
      const bytes = gzipSync(serialize(content));
      const sha256 = hashOf(bytes);
      await writeFile(fileOf(folder, sha256), bytes, { flush: true });
      versions.push({ name, version, sha256, authority, authorityChosen, reading: readings.get(name) });
    }
  }
  await writeFile(join(folder, INDEX), JSON.stringify({ format: FORMAT, versions }), { flush: true });
  return versions.length;
}

async function readIndex(folder: string): Promise<Saved[]> {
  const file = join(folder, INDEX);
  const index = await readFile(file, "utf8")
    .then((text) => JSON.parse(text) as { format?: number; versions: Saved[] } | null)
    .catch((error: unknown) => {
      throw invalid(`Cannot read ${file} (${messageOf(error)}). Name a folder that "graph backup" finished.`);
    });
  if (index?.format === FORMAT && Array.isArray(index.versions)) return index.versions;
  throw invalid(`${file} is not a backup that this release can read. Use the release that made it.`);
}

async function readVersion(folder: string, { name, sha256 }: Saved): Promise<Buffer> {
  const file = fileOf(folder, sha256);
  const bytes = await readFile(file).catch(() => undefined);
  if (bytes && hashOf(bytes) === sha256) return bytes;
  throw invalid(`${file}, which holds the graph ${name}, is missing or damaged. Restore from another backup.`);
}

/** Checks every file before it stores any. It can be run again, and leaves other graphs as they are. */
export async function restoreGraphs(store: GraphStore, folder: string): Promise<number> {
  const versions = await readIndex(folder);
  for (const saved of versions) await readVersion(folder, saved);
  for (const saved of versions) {
    const { name, version, reading, authority, authorityChosen } = saved;
    const content = deserialize(gunzipSync(await readVersion(folder, saved))) as GraphContent;
    await store.save(name, version, content, reading);
    await store.setAuthority(name, version, { authority, authorityChosen });
  }
  return versions.length;
}
