// Computes the features of chains for the search. The cost does not grow for a hub or a large relation.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { getOrAdd, oncePer, sum } from "../../../libs/collections.ts";
import { LiteralKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type {
  ChainProfile,
  NodeProfile,
  ProfileChainsRequest,
  ProfileChainsResponseSchema,
} from "../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { findChain, nodesOf } from "../chains/chain.ts";
import { type Literal, weightOf } from "../graph/content.ts";
import type { Graph } from "../graph/graph.ts";
import { literalMessage } from "../graph/messages.ts";
import { evenSample } from "../graph/sort.ts";
import type { Visit } from "../topics/coverage.ts";

const TYPES = 3;
const TIES = 12;
const FACTS_SAMPLED = 32;
const LABEL_CHARS = 100;
const DAY = 11;

const sameObject = (graph: Graph, fact: number): number =>
  graph.countTo(graph.content.objects[fact]!, graph.content.predicates[fact]!);

function usualSameObject(graph: Graph, relation: number): number {
  const logs = evenSample(graph.factsWith(relation), FACTS_SAMPLED).map((fact) => Math.log(sameObject(graph, fact)));
  return Math.exp(sum(logs) / logs.length);
}

const usualOf = oncePer((_: Graph) => new Map<number, number>());

const isExact = ({ kind, precision, value }: Literal): boolean =>
  kind === "date" ? precision >= DAY : kind === "quantity" && /[1-9]\d+[1-9]/.test(value.replace(".", ""));

function profileNode(visit: Visit, node: number, withoutFrontiers: boolean): NodeProfile {
  const { graph } = visit;
  const { label, literal, aliases, description, types } = graph.node(node);
  const from = graph.factsFrom(node);
  return {
    $typeName: "halluhunter.kg.v1.NodeProfile",
    number: node,
    label: label.slice(0, LABEL_CHARS).toWellFormed(),
    literal: literal !== undefined,
    literalKind: literal ? literalMessage(literal).kind : LiteralKind.UNSPECIFIED,
    exact: literal !== undefined && isExact(literal),
    factsFrom: from.length,
    factsTo: graph.countTo(node),
    aliases: aliases.length,
    described: description !== "",
    types: types.slice(0, TYPES),
    ties: evenSample(from, TIES).map((fact) => graph.content.objects[fact]!),
    directed: withoutFrontiers ? undefined : visit.frontierOf(node, "directed"),
    undirected: withoutFrontiers ? undefined : visit.frontierOf(node, "undirected"),
  };
}

export function profileChains(
  visit: Visit,
  { chains, withoutFrontiers }: ProfileChainsRequest,
): MessageInitShape<typeof ProfileChainsResponseSchema> {
  const { graph } = visit;
  const { subjects, predicates, relations } = graph.content;
  const nodes: NodeProfile[] = [];
  const places = new Map<number, number>();
  const usual = usualOf(graph);
  const placeOf = (node: number): number =>
    getOrAdd(places, node, () => nodes.push(profileNode(visit, node, withoutFrontiers)) - 1);

  const profiles = chains.map(({ facts, numbers }): ChainProfile | Record<string, never> => {
    const chain = numbers.length > 0 ? numbers : findChain(graph, facts);
    // An earlier hunt may have asked a fact that this version no longer has.
    if (!chain || chain.some((fact) => fact >= subjects.length)) return {};
    const last = chain.at(-1)!;
    const relation = predicates[last]!;
    return {
      $typeName: "halluhunter.kg.v1.ChainProfile",
      nodes: nodesOf(graph, chain).map(placeOf),
      relationLabel: relations[relation]!.label,
      weight: weightOf(relations[relation]!),
      relationFacts: graph.factsWith(relation).length,
      sameObject: sameObject(graph, last),
      sameSubject: graph.countFrom(subjects[last]!, relation),
      usualSameObject: getOrAdd(usual, relation, () => usualSameObject(graph, relation)),
    };
  });
  return { chains: profiles, nodes };
}
