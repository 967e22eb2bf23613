// How long a large graph takes to import and to open again, embedded, and how that grows with its size.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { builtFile } from "../../libs/paths.ts";
import { MAIN, REPORT_USAGE } from "../support/cli.ts";
import { COPIES, multiply } from "../support/larger-graph.ts";
import { scratch } from "../support/processes.ts";

const TRIES = 3;

interface Cost {
  wall: number;
  cpu: number;
  megabytes: number;
}

/** A new process loads and indexes the graph, and selects a topic of it. */
const OPEN = `
  import { withApi } from "../../apps/runtime/connect.ts";
  await withApi({ "data-dir": process.argv[2], flags: {} }, { needs: ["kg"] }, (api) => api.graphs.getTopic({ graph: "g", topic: "type: human" }));`;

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

/** The median of each figure. */
function costsOf(folder: string): (step: Step) => Cost {
  const opener = builtFile("scripts/bench-open.js");
  const stdin = { contents: OPEN, resolveDir: import.meta.dirname };
  const outdir = builtFile("scripts");
  buildSync({
    stdin,
    outdir,
    entryNames: "bench-open",
    bundle: true,
    splitting: true,
    packages: "external",
    format: "esm",
    platform: "node",
  });
  const runs = Array.from({ length: TRIES }, (): Record<Step, Cost> => {
    const dataDir = scratch();
    return {
      import: measure(MAIN, "graph", "import", folder, "--name", "g", "--data-dir", dataDir),
      open: measure(opener, dataDir),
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
