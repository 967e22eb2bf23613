import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fetchOut } from "../outbound/fetch.ts";

export interface DownloadOptions {
  headers: Record<string, string>;
  /** Give up after this long without a byte. A slow download may take as long as it needs. */
  stallSeconds: number;
  onProgress(amount: string): void;
  /** Rejects if the file at this path must not be kept. */
  verify(path: string): Promise<void>;
}

const PARTIAL = ".partial";
const ABANDONED_AFTER_MS = 3_600_000;
const REPORT_EVERY_MS = 3_000;

/** Saves `url` as `path`. The file appears whole or not at all, however many processes fetch it at once. */
export async function download(url: string, path: string, options: DownloadOptions): Promise<void> {
  const partial = `${path}.${randomUUID()}${PARTIAL}`;
  const abort = new AbortController();
  const stall = setTimeout(
    () => abort.abort(new Error(`nothing arrived for ${options.stallSeconds} s`)),
    options.stallSeconds * 1000,
  );
  try {
    const response = await fetchOut(url, { headers: options.headers, signal: abort.signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    // A login or block page would otherwise stay in the cache as the model.
    if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("it answered with a web page");

    await mkdir(dirname(path), { recursive: true });
    await removeAbandoned(dirname(path));
    const report = progressReporter(Number(response.headers.get("content-length")), options.onProgress);
    await pipeline(
      response.body,
      async function* (chunks: AsyncIterable<Uint8Array>) {
        for await (const chunk of chunks) {
          stall.refresh();
          report(chunk.length);
          yield chunk;
        }
        clearTimeout(stall);
      },
      createWriteStream(partial, { flush: true }),
    );
    await options.verify(partial);
    await rename(partial, path);
  } finally {
    clearTimeout(stall);
    abort.abort();
    await rm(partial, { force: true });
  }
}

function progressReporter(total: number, onProgress: (amount: string) => void): (bytes: number) => void {
  let received = 0;
  let reportedAt = 0;
  return (bytes) => {
    received += bytes;
    if (Date.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = Date.now();
    const of = total >= received ? ` of ${Math.ceil(total / 1e6)}` : "";
    onProgress(total > 0 && total < 1e6 ? `${Math.ceil(total / 1e3)} kB` : `${Math.floor(received / 1e6)}${of} MB`);
  };
}

/** A killed process leaves its partial file behind, and it can be hundreds of megabytes. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.endsWith(PARTIAL)) continue;
    const path = join(folder, name);
    // Another process that is downloading it may rename it at any moment.
    const info = await stat(path).catch(() => undefined);
    if (info && Date.now() - info.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { force: true });
  }
}
