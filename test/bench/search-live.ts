// The strategies on a live model and CoDEx-S, across types and hops. It prints the last findings of `learned`, to be read.

import { join } from "node:path";
import { findGraph } from "../../apps/runtime/graphs/find.ts";
import { questionJson } from "../../libs/domain/question.ts";
import { figuresOf, isFinding, laterRecords, type Rounds, runHunt, withTargets } from "../support/hunting.ts";

const FINDINGS = 200;

function printFindings(rounds: Rounds): void {
  for (const { question, reply, verdict } of laterRecords(rounds).filter(isFinding).slice(-FINDINGS)) {
    const { type, hops, text, options, expected, labels } = questionJson(question!);
    const path = labels.map(({ object }) => object);
    console.log(
      JSON.stringify({ type, hops, text, options, expected, path, reply: reply!.text, doubtful: verdict!.doubtful }),
    );
  }
}

export async function run(dataFolder: string): Promise<void> {
  const { BENCH_BASE_URL: baseUrl, BENCH_MODEL: model } = process.env;
  if (!baseUrl || !model) return console.log("Skipped: name a model's server with BENCH_BASE_URL and BENCH_MODEL.");
  await withTargets({ live: { kind: "endpoint", baseUrl, model, maxTokens: 24, concurrency: 4 } }, async (api) => {
    await findGraph(api, join(dataFolder, "graphs", "codex-s"));
    const settings = { graph: "codex-s", target: "live", hops: [1, 2, 3], rounds: 5, questions: 90, seed: 1 };
    for (const strategy of ["learned", "paper", "random"]) {
      const { rounds } = await runHunt(api, { ...settings, strategy });
      if (strategy === "learned") printFindings(rounds);
      console.table({ [strategy]: figuresOf([rounds]) });
    }
  });
}
