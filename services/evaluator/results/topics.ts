import type { MessageInitShape } from "@bufbuild/protobuf";
import { groupBy } from "../../../libs/collections.ts";
import type { TopicTallySchema } from "../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { Topic } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import type { VerdictCount } from "../store/rounds.ts";
import { tallyOf } from "./statistics.ts";

type TopicTally = MessageInitShape<typeof TopicTallySchema>;
type Declared = Pick<Topic, "name" | "domain">;

const sameName = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();

/** Puts its topics in the place of each domain that `topics` names. */
export function expandDomains(topics: string[], declared: Declared[]): string[] {
  const expanded = topics.flatMap((text) => {
    const topic = declared.find(({ name }) => sameName(name, text));
    const inDomain = declared.filter(({ domain }) => domain && sameName(domain, text));
    return topic ? [topic.name] : inDomain.length > 0 ? inDomain.map(({ name }) => name) : [text];
  });
  return [...new Set(expanded)];
}

/** The figures of each of a hunt's topics, and of each domain that they are in. */
export function tallyTopics(
  topics: string[],
  declared: Declared[],
  counts: VerdictCount[],
): { topics: TopicTally[]; domains: TopicTally[] } {
  const domainOf = (topic: string): string => declared.find(({ name }) => sameName(name, topic))?.domain ?? "";
  const tallies = (members: string[]): Pick<TopicTally, "firstRound" | "total"> => {
    const own = counts.filter(({ topic }) => members.includes(topic));
    return { firstRound: tallyOf(own.filter(({ round }) => round === 0)), total: tallyOf(own) };
  };
  return {
    topics: topics.map((name) => ({ name, domain: domainOf(name), ...tallies([name]) })),
    domains: [...groupBy(topics.filter(domainOf), domainOf)].map(([name, members]) => ({ name, ...tallies(members) })),
  };
}
