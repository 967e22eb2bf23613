import { ignoring } from "../../../../libs/errors.ts";
import type { Peers } from "../peers.ts";

/** How a prompt names each topic. One that the graph lacks is refused. */
export async function topicNames(
  { graphs }: Peers,
  graph: string,
  topics: Iterable<string>,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for (const topic of topics) names.set(topic, (await graphs.getTopic({ graph, topic }, { signal })).topic!.name);
  return names;
}

/** For questions that may come from a suite, which outlives its topics: those that the graph lacks are left out. */
export async function survivingTopicNames(
  peers: Peers,
  graph: string,
  topics: Iterable<string>,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for (const topic of new Set(topics)) {
    if (!topic) continue;
    const found = await topicNames(peers, graph, [topic], signal).catch(ignoring("not_found", "invalid_argument"));
    if (found) names.set(topic, found.get(topic)!);
  }
  return names;
}
