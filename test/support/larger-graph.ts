import { createWriteStream, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip, gunzipSync } from "node:zlib";
import { scratch } from "./processes.ts";

export const COPIES = 10;

/** Disjoint copies of the graph's entities and facts, which share its relations and types. */
export async function multiply(from: string): Promise<string> {
  const to = join(scratch(), "larger");
  mkdirSync(to);
  for (const file of readdirSync(from).filter((name) => name.includes(".tsv"))) {
    const bytes = readFileSync(join(from, file));
    const [header, ...rows] = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().trimEnd().split("\n");
    const renamed = file.startsWith("triples") ? [0, 2] : file.startsWith("entities") ? [0, 1] : [];
    function* copies(): Generator<string> {
      yield `${header}\n`;
      for (let copy = 0; copy < (renamed.length > 0 ? COPIES : 1); copy++) {
        const rename = (cell: string, place: number): string => (cell && renamed.includes(place) ? cell + copy : cell);
        yield rows.map((row) => `${row.split("\t").map(rename).join("\t")}\n`).join("");
      }
    }
    await pipeline(copies(), createGzip({ level: 1 }), createWriteStream(join(to, `${file.replace(/\.gz$/, "")}.gz`)));
  }
  return to;
}
