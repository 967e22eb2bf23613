import { createWriteStream } from "node:fs";
import { rename } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

/** A file appears whole or not at all. */
export async function writeWhole(path: string, parts: Iterable<string> | AsyncIterable<string>): Promise<void> {
  await pipeline(parts, createWriteStream(`${path}.part`));
  await rename(`${path}.part`, path);
}
