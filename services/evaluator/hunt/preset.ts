import { create } from "@bufbuild/protobuf";
import { DEFAULT_TYPES, KINDS, kindOf } from "../../../libs/kinds/index.ts";
import { JudgeSettingsSchema } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  Distractors,
  Fairness,
  QuestionSettingsSchema,
} from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import {
  type Hunt,
  type HuntSettings,
  PaperSettingsSchema,
} from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { oneOf } from "../../../libs/rpc/validate.ts";
import type { Peers } from "./peers.ts";
import { planRound } from "./planning/plan.ts";
import { domainOf, expandDomains } from "./results/topics.ts";
import { firstRound } from "./source.ts";

const PAPER = { strategy: "paper", rounds: 6, method: "sentence-transformer", threshold: 0.6, e: 0.2, a: 0.4, k: 10 };
const QUESTIONS_PER_KIND = 1000;

/** The paper asks 1,000 questions a round of each type and length of chain, in each domain. */
function paperSize({ types, hops, topics }: HuntSettings, declared: Parameters<typeof domainOf>[1]): number {
  const domains = new Set(expandDomains(topics, declared).map((topic) => domainOf(topic, declared)));
  const kinds = (new Set(types).size || DEFAULT_TYPES.length) * (new Set(hops).size || 1);
  return QUESTIONS_PER_KIND * kinds * (domains.size || 1);
}

/** `given`, with the preset's values for whatever it leaves unset. */
export async function withPreset(given: HuntSettings, peers: Pick<Peers, "graphs">): Promise<HuntSettings> {
  if (!given.preset) return given;
  if (oneOf("preset", given.preset, ["paper", "assistant"]) === "assistant") {
    const questionSettings = { ...(given.questionSettings ?? create(QuestionSettingsSchema)), customerWords: true };
    return { ...given, questionSettings, types: given.types.length > 0 ? given.types : KINDS.map(({ type }) => type) };
  }
  const { topics } = (await peers.graphs.getGraph({ graph: given.graph })).graph!;
  const judge = given.judge ?? create(JudgeSettingsSchema);
  const method = judge.method || PAPER.method;
  const threshold = judge.threshold ?? (method === PAPER.method ? PAPER.threshold : undefined);
  return {
    ...given,
    strategy: given.strategy || PAPER.strategy,
    rounds: given.rounds ?? PAPER.rounds,
    questions: given.questions ?? paperSize(given, topics),
    paper: { ...(given.paper ?? create(PaperSettingsSchema)), followDoubtful: true },
    judge: { ...judge, method, threshold, unreadableIsWrong: true },
  };
}

/** The settings without the kinds that make no question on their graph, and with the commonest reason for each. */
export async function withoutUnsupported(settings: HuntSettings, peers: Peers): Promise<HuntSettings> {
  // Near distractors would wait for an embedding, and make no difference here.
  const questionSettings = { ...settings.questionSettings!, distractors: Distractors.BALANCED };
  const [types, leftOut] = [[] as number[], {} as Record<string, string>];
  for (const type of settings.types) {
    const trial = { ...settings, questionSettings, types: [type], questions: 2 };
    const { questions, skipped } = await planRound(firstRound({ settings: trial }), peers);
    if (questions.length > 0) types.push(type);
    else
      leftOut[kindOf({ type }).name] =
        Object.entries(skipped).sort(([, a], [, b]) => b - a)[0]?.[0] ?? "the topic has no such chains";
  }
  // With none left, planning gives the reasons.
  return types.length > 0 ? { ...settings, types, leftOut } : settings;
}

/** Empty for a hunt without the paper's preset. */
export function departuresOf({ manifest, judge }: Hunt): string[] {
  const { settings, topicDomains } = manifest!;
  if (settings!.preset !== "paper") return [];
  const { strategy, rounds, questions, paper, questionSettings } = settings!;
  const changed: [string, unknown, unknown][] = [
    ["The strategy", strategy, PAPER.strategy],
    ["The number of rounds", rounds, PAPER.rounds],
    ["The number of questions in a round", questions, paperSize(settings!, topicDomains)],
    ["The judge", judge!.method, PAPER.method],
    ["The judge's threshold", judge!.threshold, PAPER.threshold],
    ["Algorithm 1's e", paper!.explore, PAPER.e],
    ["Algorithm 1's a", paper!.lowAccuracy, PAPER.a],
    ["Algorithm 1's k", paper!.similar, PAPER.k],
  ];
  return [
    ...changed.flatMap(([name, here, there]) =>
      here === there || here === undefined ? [] : `${name} is ${here}; the paper's is ${there}.`,
    ),
    ...(judge!.unreadableIsWrong ? [] : ["This revision leaves an unreadable reply ungraded."]),
    "The graph is not the paper's extract of Wikidata, which has over 500,000 facts in each domain.",
    questionSettings!.fairness === Fairness.LENIENT
      ? "Questions that are ambiguous or give their answer away are skipped."
      : "Questions that are ambiguous, give their answer away, or may have a true answer that the graph lacks are skipped.",
    ...(questionSettings!.rewriter ? [] : ["No model rewrites the questions; they are asked as the rules word them."]),
    paper!.lowAccuracyPercentile
      ? "Algorithm 1's a is a percentile, as in appendix I; the algorithm itself makes it a threshold."
      : "Algorithm 1's a is a threshold, as the algorithm has it; appendix I calls it a percentile.",
    "Algorithm 1's k counts next subjects, as the algorithm has it; appendix I uses it for distractors.",
    "A chain is asked once per question type, and a random one is asked when Algorithm 1 has no candidate left.",
    "QuatE is trained by this program, not by PyKEEN.",
    "Reasoning and markup are removed from a reply before it is judged, and an option may be named by its text.",
    "A reply that was cut off or filtered, or a call that failed, is left out rather than counted as wrong.",
  ];
}
