import { create } from "@bufbuild/protobuf";
import { today } from "../../../libs/days.ts";
import { MAX_HOPS } from "../../../libs/domain/question.ts";
import { MAX_ROUNDS, MAX_SLOTS } from "../../../libs/domain/record.ts";
import { checkShared } from "../../../libs/domain/shares.ts";
import { asks, questionTypes, type Words } from "../../../libs/domain/words.ts";
import { invalid } from "../../../libs/errors.ts";
import { DEFAULT_TYPES } from "../../../libs/kinds/index.ts";
import { Ask, JudgeSettingsSchema } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Distractors } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import {
  type HuntSettings,
  HuntSettingsSchema,
  type Manifest,
  ManifestSchema,
} from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Target } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { inRange, oneOf } from "../../../libs/rpc/validate.ts";
import { appealSettings } from "./appeal-settings.ts";
import type { Context } from "./context.ts";
import { resolveGate } from "./gate-settings.ts";
import type { Peers } from "./peers.ts";
import { checkConfirm } from "./planning/confirmation.ts";
import { checkLeaning } from "./planning/leaning.ts";
import { withoutUnsupported, withPreset } from "./preset.ts";
import { resolveStoppingRule } from "./results/stopping.ts";
import { expandDomains } from "./results/topics.ts";
import type { RunSetup } from "./source.ts";
import { STRATEGIES, type StrategyName } from "./strategies/index.ts";

const MAX_TOPICS = 100;

/** The order in which values were given must not change a hunt. */
const distinct = <T extends number>(values: T[], fallback: T[]): T[] =>
  [...new Set(values.length > 0 ? values : fallback)].sort((a, b) => a - b);

function checkWords<E extends number>(field: string, values: E[], words: Words<E>): E[] {
  for (const value of values) oneOf(field, words.word(value), words.values.map(words.word));
  return values;
}

/** The settings with every default filled in, and the graph pinned to its newest version. */
export async function resolveSettings(asked: HuntSettings | undefined, peers: Peers): Promise<HuntSettings> {
  if (!asked) throw invalid("settings is required.");
  const given = await withPreset(asked, peers);
  inRange("The number of topics", given.topics.length, 0, MAX_TOPICS);
  const settings = create(HuntSettingsSchema, {
    target: given.target,
    suite: given.suite,
    gate: resolveGate(given.gate),
    topics: [...new Set(given.topics)],
    types: distinct(checkWords("types", given.types, questionTypes), DEFAULT_TYPES),
    hops: distinct(given.hops, [1]).map((hops) => inRange("hops", hops, 1, MAX_HOPS)),
    ask: distinct(checkWords("ask", given.ask, asks), [Ask.OBJECT]),
    strategy: oneOf("strategy", given.strategy || "learned", Object.keys(STRATEGIES)),
    rounds: inRange("rounds", given.rounds ?? 6, 1, MAX_ROUNDS),
    questions: inRange("questions", given.questions ?? 60, 1, MAX_SLOTS),
    // With an explicit seed, earlier hunts are ignored by default, so that the questions are reproducible.
    earlierHunts: inRange("earlier-hunts", given.earlierHunts ?? (given.seed ? 0 : 30), 0, 1000),
    seed: given.seed,
    preset: given.preset,
    confirm: checkConfirm(given),
    leanTowards: checkLeaning(given),
    stopping: resolveStoppingRule(given.stopping),
    judge: given.judge,
    questionSettings: (await peers.questions.getTemplates({ settings: given.questionSettings })).settings,
    paper: {
      explore: inRange("explore", given.paper?.explore ?? 0.2, 0, 1),
      lowAccuracy: inRange("low-accuracy", given.paper?.lowAccuracy ?? 0.4, 0, 1),
      lowAccuracyPercentile: given.paper?.lowAccuracyPercentile ?? false,
      similar: inRange("similar", given.paper?.similar ?? 10, 1, 1000),
      followDoubtful: given.paper?.followDoubtful ?? false,
    },
  });
  // A suite or a schedule may name a graph that is no longer shared.
  await checkShared(peers.projects, given.graph);
  const { graph } = await peers.graphs.getGraph({ graph: given.graph });
  settings.graph = `${graph!.name}@${graph!.version}`;
  const corrections = await peers.reviews.listCorrections({ graph: graph!.name, reviews: given.reviews, pageSize: 1 });
  settings.reviews = corrections.reviews;
  settings.topics = expandDomains(settings.topics, graph!.topics);
  inRange("The number of topics", settings.topics.length, 0, MAX_TOPICS);
  const isChosenByPreset = asked.types.length === 0 && given.types.length > 0;
  return isChosenByPreset ? withoutUnsupported(settings, peers) : settings;
}

export async function pinManifest(settings: HuntSettings, target: Target, peers: Peers): Promise<Manifest> {
  const { topics, authority } = (await peers.graphs.getGraph({ graph: settings.graph })).graph!;
  const appeal = appealSettings(settings, target, authority);
  const { versions: earlierVersions } = await peers.answers.listEarlierVersions({ graph: settings.graph });
  const judge = await peers.judge.prepareJudge({
    settings: { ...(settings.judge ?? create(JudgeSettingsSchema)), graph: settings.graph, earlierVersions, appeal },
  });
  const templates = await peers.questions.getTemplates({});
  const { rewriter, distractors } = settings.questionSettings!;
  if (rewriter) await peers.targets.getTarget({ name: rewriter });
  const searches = STRATEGIES[settings.strategy as StrategyName].needsEmbedding && settings.rounds! > 1;
  const embeds = searches || distractors === Distractors.NEAR;
  const embedding = embeds ? await peers.search.prepareEmbedding({ graph: settings.graph }) : undefined;
  const asked = topics.filter(({ name, domain }) => domain && settings.topics.includes(name));
  return create(ManifestSchema, {
    topicDomains: asked.map(({ name, domain }) => ({ name, domain })),
    settings: { ...settings, judge: judge.settings },
    embeddingVersion: embedding?.embeddingVersion ?? "",
    templatesVersion: templates.version,
    sentenceModel: judge.sentenceModel,
    targetModel: target.model,
    date: today(),
  });
}

/** Resolves the settings. A question source that they name, such as a suite, supplies its own settings first. */
export async function resolveRun({ sources, peers }: Context, given: HuntSettings | undefined): Promise<RunSetup> {
  for (const source of sources) {
    const run = given && (await source.adopt?.(given));
    if (run) return { ...run, settings: await resolveSettings(run.settings, peers) };
  }
  return { settings: await resolveSettings(given, peers) };
}
