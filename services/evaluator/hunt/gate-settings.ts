import { create } from "@bufbuild/protobuf";
import { byCodeUnit } from "../../../libs/collections.ts";
import { hasChecks } from "../../../libs/domain/regression.ts";
import { invalid, quote } from "../../../libs/errors.ts";
import type { Manifest } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type GateSettings, GateSettingsSchema } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { inRange } from "../../../libs/rpc/validate.ts";
import { expandDomains } from "./results/topics.ts";

export const DEFAULT_MAX_UNGRADED = 0.2;
export const DEFAULT_MIN_DROP = 0.02;
const EVERY_TOPIC = "*";
const MAX_TOPIC_MINIMUMS = 200;
const MAX_RULES = 50;

const share = (field: string, value: number | undefined): number | undefined =>
  value === undefined ? undefined : inRange(field, value, 0, 1);

/** The gate with its defaults filled in, or undefined if it has no check. */
export function resolveGate(given: GateSettings | undefined): GateSettings | undefined {
  if (!given) return undefined;
  const minimums = Object.values(given.minTopicAccuracy);
  inRange("The number of topics in min-topic-accuracy", minimums.length, 0, MAX_TOPIC_MINIMUMS);
  for (const minimum of minimums) share("min-topic-accuracy", minimum);
  const neverWrong = [...new Set(given.neverWrong)];
  inRange("The number of rules in never-wrong", neverWrong.length, 0, MAX_RULES);
  const gate = create(GateSettingsSchema, {
    minAccuracy: share("min-accuracy", given.minAccuracy),
    minTopicAccuracy: given.minTopicAccuracy,
    maxWrong: share("max-wrong", given.maxWrong),
    neverWrong,
    baseline: given.baseline,
    minDrop: share("min-drop", given.minDrop ?? DEFAULT_MIN_DROP),
    significance: inRange("significance", given.significance ?? 0.01, 1e-9, 0.5),
    maxUngraded: share("max-ungraded", given.maxUngraded ?? DEFAULT_MAX_UNGRADED),
  });
  return hasChecks(gate) ? gate : undefined;
}

export interface TopicMinimum {
  name: string;
  /** The topic itself, or those of the domain. */
  topics: string[];
  limit: number;
}

/** Refuses a topic that the hunt does not ask about, whose check could never fail. */
export function topicMinimums({ minTopicAccuracy }: GateSettings, manifest: Manifest): TopicMinimum[] {
  const asked = manifest.settings!.topics;
  const { [EVERY_TOPIC]: others, ...named } = minTopicAccuracy;
  if (asked.length === 0 && Object.keys(minTopicAccuracy).length > 0) {
    throw invalid(
      "min-topic-accuracy needs a hunt or a suite with topics. Name them with --topic, or use min-accuracy.",
    );
  }
  const declared = [...manifest.topicDomains, ...asked.map((name) => ({ name, domain: "" }))];
  const minimums = Object.entries(named).map(([name, limit]) => {
    const topics = expandDomains([name], declared);
    if (asked.includes(topics[0]!)) return { name, topics, limit };
    throw invalid(`min-topic-accuracy names ${quote(name)}, but the topics asked are ${asked.map(quote).join(", ")}.`);
  });
  const covered = new Set(minimums.flatMap(({ topics }) => topics));
  for (const name of asked) {
    if (others !== undefined && !covered.has(name)) minimums.push({ name, topics: [name], limit: others });
  }
  return minimums.sort((a, b) => byCodeUnit(a.name, b.name));
}
