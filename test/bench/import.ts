// How long a large graph takes to import and to open again, embedded, and how that grows with its size.
import { spawnSync } from "node:child_process";
import { createWriteStream, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import { createGzip, gunzipSync } from "node:zlib";
import { builtFile } from "../../libs/paths.ts";
import { MAIN, REPORT_USAGE } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";

const COPIES = 10;
const TRIES = 3;

interface Cost {
  wall: number;
  cpu: number;
  megabytes: number;
}

/** A new process loads and indexes the graph, and selects a topic of it. */
const OPEN = `
  const { withApi } = await import(${JSON.stringify(pathToFileURL(builtFile("apps/cli/launch/connect.js")))});
  await withApi({ "data-dir": process.argv[1] }, { needs: ["kg"] }, (api) => api.graphs.getTopic({ graph: "g", topic: "type: human" }));`;

const STEPS = ["import", "open", "first question"] as const;
type Step = (typeof STEPS)[number];

function measure(...args: string[]): Cost {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_USAGE, ...args], { encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  const used = JSON.parse(stderr.trim().split("\n").at(-1)!) as NodeJS.ResourceUsage;
  return {
    wall: (performance.now() - started) / 1000,
    cpu: (used.userCPUTime + used.systemCPUTime) / 1e6,
    megabytes: (used.maxRSS * 1024) / 1e6,
  };
}

/** Disjoint copies of the graph's entities and facts, which share its relations and types. */
async function multiply(from: string): Promise<string> {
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

/** The median of each figure. */
function costsOf(folder: string): (step: Step) => Cost {
  const runs = Array.from({ length: TRIES }, (): Record<Step, Cost> => {
    const dataDir = scratch();
    return {
      import: measure(MAIN, "graph", "import", folder, "--name", "g", "--data-dir", dataDir),
      open: measure("--input-type=module", "--eval", OPEN, dataDir),
      "first question": measure(MAIN, "questions", "--graph", "g", "--count", "1", "--data-dir", dataDir),
    };
  });
  return (step) => {
    const median = (figure: keyof Cost): number =>
      runs.map((run) => run[step][figure]).sort((a, b) => a - b)[TRIES >> 1]!;
    return { wall: median("wall"), cpu: median("cpu"), megabytes: median("megabytes") };
  };
}

export async function run(dataFolder: string): Promise<void> {
  const folder = join(dataFolder, "graphs", "wikidata-large");
  const [one, many] = [costsOf(folder), costsOf(await multiply(folder))];
  const text = ({ wall, cpu, megabytes }: Cost): string =>
    `${wall.toFixed(1)} s, ${cpu.toFixed(1)} CPU s, ${megabytes.toFixed(0)} MB`;
  for (const step of STEPS) {
    const ratios = (["wall", "cpu", "megabytes"] as const).map((figure) =>
      (many(step)[figure] / one(step)[figure]).toFixed(1),
    );
    console.log(`${step} wikidata-large: ${text(one(step))}`);
    console.log(`${step} ${COPIES} copies: ${text(many(step))} (times ${ratios.join(", ")})`);
  }
}
