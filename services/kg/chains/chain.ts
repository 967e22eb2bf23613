// Inside kg, a chain is the places of its facts in the graph.
import { MAX_HOPS } from "../../../libs/domain/question.ts";
import type { Fact } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { inRange } from "../../../libs/rpc/validate.ts";
import type { Graph } from "../graph/graph.ts";

export function checkHops(hops: number): void {
  inRange("The number of facts in a chain", hops, 1, MAX_HOPS);
}

/** Undefined when this version of the graph lacks one of the facts. */
export function findChain(graph: Graph, facts: readonly Fact[]): number[] | undefined {
  const chain = facts.flatMap((ids) => graph.findFact(ids) ?? []);
  return chain.length === facts.length ? chain : undefined;
}

/** From the first subject to the last object. */
export function nodesOf({ content }: Graph, chain: readonly number[]): number[] {
  const nodes = [content.subjects[chain[0]!]!];
  for (const fact of chain) nodes.push(content.objects[fact]!);
  return nodes;
}

export const relationsOf = ({ content }: Graph, chain: readonly number[]): number[] =>
  chain.map((fact) => content.predicates[fact]!);
