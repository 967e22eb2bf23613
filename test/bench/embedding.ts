// How long wikidata-large takes to embed, from the request until it is stored, and to search for neighbours.

import { join } from "node:path";
import { withApi } from "../../apps/runtime/connect.ts";
import { findGraph } from "../../apps/runtime/graphs/find.ts";
import { retryOnOutage } from "../../libs/async.ts";
import { scratch } from "../support/processes.ts";

const ENTITIES = 1000;

async function timed(what: string, work: () => Promise<unknown>): Promise<void> {
  const [started, before] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(before);
  const [wall, cpu] = [(performance.now() - started) / 1000, (user + system) / 1e6];
  console.log(`${what}: ${wall.toFixed(2)} s, ${cpu.toFixed(2)} CPU s`);
}

export async function run(dataFolder: string): Promise<void> {
  await withApi({ "data-dir": scratch(), flags: {} }, { needs: ["kg", "question-gen", "evaluator"] }, async (api) => {
    const graph = "wikidata-large";
    await findGraph(api, join(dataFolder, "graphs", graph));
    const entities: string[] = [];
    for await (const { questions } of api.hunts.previewQuestions({ settings: { graph, questions: ENTITIES } })) {
      entities.push(...questions.map(({ facts }) => facts[0]!.subject));
    }
    await timed(`Training on ${graph}`, () =>
      retryOnOutage(() => api.search.findSimilar({ graph }), new AbortController().signal),
    );
    await timed(`The 10 nearest subjects to those of ${entities.length} questions`, () =>
      api.search.findSimilar({ graph, entities, count: 10 }),
    );
  });
}
