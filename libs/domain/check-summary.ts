// The summary.json that `halluhunter check --out` writes, and that suites and hunts read.
import type { ClaimJson } from "./claim-json.ts";
import type { FactJson } from "./question.ts";

/** A hunt pins at most this many of the facts that customers ask about, and a suite takes as many wrong ones. */
export const MAX_CHECKED_FACTS = 2000;

export interface WrongFact extends Pick<ClaimJson, "evidence" | "cause"> {
  fact: NonNullable<ClaimJson["fact"]>;
  /** How many claims had this cause, and how many gave the fact rightly. */
  contradicted: number;
  supported: number;
  examples: { line: number; span: string; stated: string; why: string }[];
}

export interface CheckSummary {
  file: string;
  graph: string;
  replies: number;
  /** The replies with a claim that the graph decided, and those with a contradicted one. */
  checkedReplies: number;
  wrongReplies: number;
  claims: Record<"supported" | "contradicted" | "unchecked", number>;
  /** Contradicted claims by cause. */
  causes: Record<string, number>;
  /** One for each fact and cause, the commonest first. */
  wrong: WrongFact[];
  /** The facts that customers asked for, the commonest first. */
  asked: (FactJson & { times: number })[];
  gate?: { state: "passed" | "failed" | "unmeasured"; reasons: string[] };
}
