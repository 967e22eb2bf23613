// Saves the pages of an import on disk, so that an interrupted import can resume.
import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** Older pages would mix two states of the source. */
const KEPT_MS = 24 * 3600 * 1000;

const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

export class Checkpoint {
  /** How many pages came from an earlier try. */
  reused = 0;
  readonly #folder: string;

  private constructor(folder: string) {
    this.#folder = folder;
  }

  /** `request` identifies the import: the same request reuses the same pages. */
  static async open(root: string, request: unknown): Promise<Checkpoint> {
    await mkdir(root, { recursive: true, mode: 0o700 });
    for (const name of await readdir(root)) {
      const age = await stat(join(root, name)).then(
        ({ mtimeMs }) => Date.now() - mtimeMs,
        () => 0,
      );
      if (age > KEPT_MS) await rm(join(root, name), { recursive: true, force: true });
    }
    return new Checkpoint(join(root, digest(JSON.stringify(request))));
  }

  async page<T>(key: string, fetch: () => Promise<T>): Promise<T> {
    const path = join(this.#folder, digest(key));
    const kept = await readFile(path, "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    if (kept !== undefined) {
      this.reused++;
      return kept as T;
    }
    const page = await fetch();
    const draft = `${path}.${randomUUID()}`;
    await mkdir(this.#folder, { recursive: true });
    await writeFile(draft, JSON.stringify(page));
    await rename(draft, path);
    return page;
  }

  remove(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
