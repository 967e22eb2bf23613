import type { Application } from "../../libs/domain/question.ts";
import type { KindName } from "../../libs/kinds/index.ts";
import type { Hunt } from "../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";

/** Where there is no comment, an option is the flag of that name. */
export interface ResumeOptions {
  /** A YAML file, as for `--config`, for every setting that is not here. These options win over it. */
  config?: string;
  dataDir?: string;
  out?: string;

  /** A target that the config declares, or a function that replies. */
  target?: string | Application;
  provider?: string;
  baseUrl?: string;
  model?: string;
  apiKeyEnv?: string;
  concurrency?: number;
  budgetCalls?: number;
  budgetTokens?: number;
  budgetCost?: number;

  /** Called whenever the hunt's counts or state change. */
  onProgress?: (hunt: Hunt) => void;
  /** Pauses the hunt. */
  signal?: AbortSignal;
}

export interface HuntOptions extends ResumeOptions {
  id?: string;
  graph?: string;
  /** The encoding of the graph's files, such as "windows-1252". Default: UTF-8. */
  encoding?: string;
  /** A target that the config declares, which reads the graph's documents and words its tables. */
  reader?: string;
  /** The path of a mapping for the graph's file. */
  mapping?: string;
  topic?: string | string[];
  suite?: string;
  types?: KindName[];
  hops?: number[];
  ask?: "object" | "subject" | "both";
  strategy?: "learned" | "paper" | "random";
  rounds?: number;
  questions?: number;
  seed?: number;
  judge?: "cascade" | "levenshtein" | "ngram" | "word-embedding" | "sentence-transformer" | "llm";
  minAccuracy?: number;
  maxWrong?: number;
  baseline?: string;
}
