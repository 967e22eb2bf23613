// Questions made a second by the command. A run for 30 questions shows what starting and opening the graph cost.
import { join } from "node:path";
import { MAIN } from "../support/cli.ts";
import { measure } from "../support/measuring.ts";
import { scratch } from "../support/processes.ts";

const FEW = 30;
const RUNS = [
  { hops: 1, fairness: "standard", count: 30_000 },
  { hops: 1, fairness: "lenient", count: 30_000 },
  { hops: 4, fairness: "lenient", count: 6000 },
];

export async function run(dataFolder: string): Promise<void> {
  const folder = scratch();
  await measure(folder, [MAIN, "graph", "import", join(dataFolder, "graphs/wikidata-large"), "--name=large"]);
  for (const { hops, fairness, count } of RUNS) {
    const args = [MAIN, "questions", "--graph=large", "--seed=1", `--hops=${hops}`, `--fairness=${fairness}`];
    const few = await measure(folder, [...args, `--count=${FEW}`]);
    const many = await measure(folder, [...args, `--count=${count}`]);
    const made = many.stdout.split("\n").length - 1;
    const rate = Math.round((made - FEW) / (many.seconds - few.seconds));
    console.log(`${hops} hops, ${fairness}: ${FEW} in ${few.text}; ${made} in ${many.text}; ${rate} a second`);
  }
}
