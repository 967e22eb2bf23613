import { decimal, flag, type Option, serviceWord, whole } from "./option.ts";

export const SEARCH = {
  rounds: { value: "N", help: "rounds, counting round 0 (default: 6)", schema: whole(1, 1000) },
  questions: { value: "N", help: "questions in each round (default: 60)", schema: whole(1, 1_000_000) },
  strategy: {
    value: "NAME",
    help: "how later rounds are chosen: learned, paper or random (default: learned)",
    schema: serviceWord("learned", "paper", "random"),
  },
  "earlier-hunts": {
    value: "N",
    help: "how many earlier hunts of this target to learn from (default: 30, or 0 with --seed)",
    schema: whole(0, 1000),
  },
  explore: {
    value: "X",
    help: "Algorithm 1's e: the share of slots for weak relations (default: 0.2)",
    schema: decimal(0, 1),
  },
  "low-accuracy": {
    value: "X",
    help: "Algorithm 1's a: a relation is weak below it (default: 0.4)",
    schema: decimal(0, 1),
  },
  "low-accuracy-percentile": { help: "read --low-accuracy as a percentile of the relations", schema: flag },
  "follow-doubtful": { help: "let doubtful findings steer Algorithm 1 in full, as in the paper", schema: flag },
  similar: {
    value: "N",
    help: "Algorithm 1's k: similar subjects to follow an error to (default: 10)",
    schema: whole(1, 1000),
  },
} satisfies Record<string, Option>;
