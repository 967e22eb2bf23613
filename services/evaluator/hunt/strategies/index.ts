import { paper } from "./paper.ts";
import type { Strategy } from "./strategy.ts";

const random: Strategy = {
  needsEmbedding: false,
  ranks: false,
  wish: (parents) => parents.map(() => ({ from: "anywhere" })),
};

const learned: Strategy = { ...random, ranks: true };

export const STRATEGIES = { random, paper, learned } satisfies Record<string, Strategy>;

export type StrategyName = keyof typeof STRATEGIES;
