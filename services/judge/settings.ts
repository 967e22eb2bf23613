import { create } from "@bufbuild/protobuf";
import type { Tolerances } from "../../libs/english/values/compare.ts";
import { invalid, quote } from "../../libs/errors.ts";
import {
  type AppealSettings,
  type EarlierVersion,
  type JudgeSettings,
  JudgeSettingsSchema,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { inRange, oneOf } from "../../libs/rpc/validate.ts";
import { foldName } from "../../libs/text/names.ts";

/** The sentence transformer's is from appendix I of the paper. The others are from `npm run bench -- judge-methods`. */
const THRESHOLDS = {
  cascade: 0.6,
  levenshtein: 0.45,
  ngram: 0.25,
  "word-embedding": 0.65,
  "sentence-transformer": 0.6,
  llm: undefined,
};

export type Method = keyof typeof THRESHOLDS;

/** Names the rules in a hunt's manifest. Raise it when a verdict can change; test/golden holds it to that. */
export const JUDGE_VERSION = "rules-2";

const DEFAULT_TOLERANCE = 0.02;
const MAX_TOLERANCES = 1000;

/** Checks settings and fills in their defaults. */
export function completeSettings(given: JudgeSettings = create(JudgeSettingsSchema)): JudgeSettings {
  const method = oneOf("judge", given.method || "cascade", Object.keys(THRESHOLDS) as Method[]);
  if (method === "llm" && !given.model)
    throw invalid("The method llm needs a judge model. Name a declared target with --judge-model.");
  if (given.model && method !== "llm" && method !== "cascade") {
    throw invalid(`The method ${method} asks no judge model. Leave out --judge-model, or choose cascade or llm.`);
  }
  const tolerances = Object.entries(given.relationTolerances);
  inRange("The number of tolerances", tolerances.length, 0, MAX_TOLERANCES);
  for (const [relation, share] of tolerances) inRange(`The tolerance of ${quote(relation)}`, share, 0, 1);
  const threshold = given.threshold ?? THRESHOLDS[method];
  return {
    ...given,
    method,
    version: JUDGE_VERSION,
    threshold: threshold === undefined ? undefined : inRange("threshold", threshold, 0, 1),
    tolerance: inRange("tolerance", given.tolerance ?? DEFAULT_TOLERANCE, 0, 1),
  };
}

export interface Settings extends Tolerances {
  method: Method;
  threshold: number;
  model: string;
  graph: string;
  earlierVersions: EarlierVersion[];
  unreadableIsWrong: boolean;
  /** Undefined when suspected errors get no appeal. */
  appeal: AppealSettings | undefined;
  /** Set when stored replies are judged again. The target may have changed since, so it is asked nothing new. */
  rejudging: boolean;
}

export function readSettings(given: JudgeSettings | undefined, rejudging = false): Settings {
  const {
    method,
    threshold = 0,
    model,
    graph,
    earlierVersions,
    tolerance,
    relationTolerances,
    unreadableIsWrong,
    appeal,
  } = completeSettings(given);
  return {
    ...{
      method: method as Method,
      threshold,
      model,
      graph,
      earlierVersions,
      tolerance: tolerance!,
      unreadableIsWrong,
      appeal,
      rejudging,
    },
    relationTolerances: new Map(Object.entries(relationTolerances).map(([name, share]) => [foldName(name), share])),
  };
}
