import type { MessageInitShape } from "@bufbuild/protobuf";
import { groupBy } from "../../../../libs/collections.ts";
import type { TopicTallySchema } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { Topic } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import type { Outcome } from "./outcome.ts";
import { tallyOf } from "./statistics.ts";

type TopicTally = MessageInitShape<typeof TopicTallySchema>;
type Declared = Pick<Topic, "name" | "domain">;

const sameName = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();

/** Replaces each domain in `topics` with its topics. */
export function expandDomains(topics: string[], declared: Declared[]): string[] {
  const expanded = topics.flatMap((text) => {
    const topic = declared.find(({ name }) => sameName(name, text));
    const inDomain = declared.filter(({ domain }) => domain && sameName(domain, text));
    return topic ? [topic.name] : inDomain.length > 0 ? inDomain.map(({ name }) => name) : [text];
  });
  return [...new Set(expanded)];
}

/** The domain that a topic is in, or "". */
export const domainOf = (topic: string, declared: Declared[]): string =>
  declared.find(({ name }) => sameName(name, topic))?.domain ?? "";

export function tallyTopics(
  topics: string[],
  declared: Declared[],
  outcomes: Outcome[],
  rounds: number,
): { topics: TopicTally[]; domains: TopicTally[] } {
  const byTopic = groupBy(outcomes, ({ topic }) => topic);
  const tallies = (members: string[]): Pick<TopicTally, "firstRound" | "total" | "rounds"> => {
    const own = members.flatMap((topic) => byTopic.get(topic) ?? []);
    const byRound = groupBy(own, ({ round }) => round);
    const each = Array.from({ length: rounds }, (_, round) => tallyOf(byRound.get(round) ?? []));
    return { firstRound: each[0] ?? tallyOf([]), total: tallyOf(own), rounds: each };
  };
  const byDomain = groupBy(topics, (topic) => domainOf(topic, declared));
  byDomain.delete("");
  return {
    topics: topics.map((name) => ({ name, domain: domainOf(name, declared), ...tallies([name]) })),
    domains: [...byDomain].map(([name, members]) => ({ name, ...tallies(members) })),
  };
}
