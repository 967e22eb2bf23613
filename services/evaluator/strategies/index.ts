import { paper } from "./paper.ts";
import type { Strategy } from "./strategy.ts";

const random: Strategy = { needsEmbedding: false, wish: (parents) => parents.map(() => ({ from: "anywhere" })) };

export const STRATEGIES = { random, paper } satisfies Record<string, Strategy>;

export type StrategyName = keyof typeof STRATEGIES;
