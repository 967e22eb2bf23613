import { MAX_PATHS } from "../../../libs/fairness/paths.ts";
import { Ask, type Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { findChain } from "../chains/chain.ts";
import { timeOf } from "../chains/time.ts";
import type { Graph } from "../graph/graph.ts";
import { factMessage } from "../graph/messages.ts";

/** Several, because one may make no fair question, or be asked in another slot already. */
const MAX_NEW_CHAINS = 3;

/** The chains along `relations` that start at the node, or `backwards` that end at it. */
function chainsAt(graph: Graph, node: number | undefined, relations: number[], backwards: boolean): number[][] {
  const { subjects, objects } = graph.content;
  let paths = node === undefined ? [] : [{ node, chain: [] as number[] }];
  for (const relation of backwards ? relations.toReversed() : relations) {
    const longer = paths.flatMap(({ node, chain }) =>
      [...(backwards ? graph.factsTo(node, relation) : graph.factsFrom(node, relation)).subarray(0, MAX_PATHS)].map(
        (fact) =>
          backwards
            ? { node: subjects[fact]!, chain: [fact, ...chain] }
            : { node: objects[fact]!, chain: [...chain, fact] },
      ),
    );
    paths = longer.slice(0, MAX_PATHS);
  }
  return paths.map(({ chain }) => chain);
}

const timesOf = (graph: Graph, chain: number[]): string =>
  JSON.stringify(chain.map((fact) => timeOf(graph.qualifiersOf(fact))));

/**
 * The chains of `now` to ask about in the question's place, the best first: those with a new value, if its own chain is
 * gone or has other dates; then its own. There are none when a value was removed and no other took its place.
 */
export function successorsOf(then: Graph, now: Graph, { facts, ask }: Question): number[][] {
  const [before, own] = [findChain(then, facts), findChain(now, facts)];
  if (own && before && timesOf(then, before) === timesOf(now, own)) return [own];
  const relations = facts.flatMap(({ relation }) => now.findRelation(relation) ?? []);
  if (!before || relations.length < facts.length) return own ? [own] : [];
  const object = then.node(then.content.objects[before.at(-1)!]!);
  const chains = [
    ...chainsAt(now, now.findNode(facts[0]!.subject), relations, false),
    ...(ask === Ask.SUBJECT ? chainsAt(now, now.findNode(object.id, object.literal?.kind), relations, true) : []),
  ];
  const fresh = chains.filter((chain) => chain.some((fact) => then.findFact(factMessage(now, fact)) === undefined));
  return [...fresh.slice(0, MAX_NEW_CHAINS), ...(own ? [own] : [])];
}
