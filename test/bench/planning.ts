// How long a round of 1,000 questions takes to plan, and whether that grows with the graph.
import { join } from "node:path";
import { Random } from "../../libs/random.ts";
import { multiply } from "../support/larger-graph.ts";
import { openPlanner, type PlayedRound, verdictOf } from "../support/planner.ts";

const KINDS = [
  { strategy: "learned", hops: [1] },
  { strategy: "learned", hops: [1, 2, 3, 4] },
  { strategy: "random", hops: [1] },
  { strategy: "paper", hops: [1] },
];

const seconds = ({ wallMs, cpuMs }: PlayedRound): string =>
  `${(wallMs / 1000).toFixed(2)} (${(cpuMs / 1000).toFixed(2)})`;

export async function run(dataFolder: string): Promise<void> {
  const large = join(dataFolder, "graphs", "wikidata-large");
  const rows = [];
  for (const [graph, folder] of [
    ["wikidata-large", large],
    ["ten-times", await multiply(large)],
  ] as const) {
    const planner = await openPlanner();
    await planner.importFolder(graph, folder);
    for (const { strategy, hops } of KINDS) {
      const settings = { graph, strategy, hops, rounds: 6, questions: 1000, seed: rows.length + 1 };
      const [first, second, ...rest] = await planner.play(settings, ({ id }) => verdictOf(new Random(id).next() < 0.5));
      const slowest = rest.reduce((a, b) => (b.wallMs > a.wallMs ? b : a));
      rows.push({
        graph,
        strategy,
        hops: hops.join(),
        "round 0": seconds(first!),
        "round 1": seconds(second!),
        "slowest of 2 to 5": seconds(slowest),
      });
    }
    await planner.close();
  }
  console.log(
    "Seconds (of CPU). A graph's first round 0 builds its indexes, and paper's round 1 waits for the embedding.",
  );
  console.table(rows);
}
