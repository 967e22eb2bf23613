import type { MessageInitShape } from "@bufbuild/protobuf";
import { sum } from "../../../libs/collections.ts";
import { MAX_HOPS } from "../../../libs/domain/question.ts";
import { Fault, quote } from "../../../libs/errors.ts";
import { Ask, type Fact, type FactSchema, LiteralKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  ChainService,
  type ChainTruthSchema,
  type LookUp,
  type NodeSchema,
} from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { Random } from "../../../libs/random.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, inRange, MAX_BATCH } from "../../../libs/rpc/validate.ts";
import type { Graph } from "../graph/graph.ts";
import type { Library } from "../library.ts";
import { drawChains } from "./draw.ts";
import { trueAnswers, wrongAnswers } from "./truth.ts";

const LITERAL_KINDS = { date: LiteralKind.DATE, quantity: LiteralKind.QUANTITY, text: LiteralKind.TEXT };
const MAX_WRONG_ANSWERS = 10;

function factMessage(graph: Graph, fact: number): MessageInitShape<typeof FactSchema> {
  const { subjects, predicates, objects, relations } = graph.content;
  return {
    subject: graph.node(subjects[fact]!).id,
    relation: relations[predicates[fact]!]!.id,
    object: graph.node(objects[fact]!).id,
  };
}

function nodeMessage(graph: Graph, place: number): MessageInitShape<typeof NodeSchema> {
  const { id, label, description, aliases, types, literal } = graph.node(place);
  return {
    id,
    label,
    description,
    aliases: [...aliases],
    types: types.flatMap((type) => graph.typeLabel(type) || []),
    hasNamesake: graph.hasNamesake(place),
    ...(literal && { literal: { ...literal, kind: LITERAL_KINDS[literal.kind] } }),
  };
}

function findFact(graph: Graph, ids: Fact): number {
  const fact = graph.findFact(ids);
  if (fact !== undefined) return fact;
  const named = [ids.subject, ids.relation, ids.object].map(quote).join(", ");
  throw new Fault("not_found", `The graph has no fact (${named}). Name its parts by their ids.`);
}

function lookUp(
  graph: Graph,
  { facts, ask, wrongAnswers: wanted, seed }: LookUp,
): MessageInitShape<typeof ChainTruthSchema> {
  inRange("The number of facts in a chain", facts.length, 1, MAX_HOPS);
  inRange("wrong_answers", wanted, 0, MAX_WRONG_ANSWERS);
  const { subjects, predicates, objects, relations } = graph.content;
  const fact = findFact(graph, facts[0]!);
  const end = ask === Ask.SUBJECT ? "subject" : "object";
  const { id, label, complete, identifying } = relations[predicates[fact]!]!;
  const wrong = wanted > 0 ? wrongAnswers(graph, fact, end, wanted, new Random(seed, fact)) : [];
  const { rank, known, periods } = graph.qualifiersOf(fact);
  return {
    timeBound: rank === "outranked" || periods.length > 0,
    lacksObjects: known === "some",
    nodes: [nodeMessage(graph, subjects[fact]!), nodeMessage(graph, objects[fact]!)],
    relations: [{ id, label, complete, identifying, ...graph.shapeOf(predicates[fact]!) }],
    trueAnswers: trueAnswers(graph, fact, end).length,
    wrongAnswers: wrong.map((place) => nodeMessage(graph, place)),
  };
}

export function chainRoute(library: Library): Route {
  return implement(ChainService, {
    async drawChains(request) {
      checkBatch("draws", request.draws);
      inRange("The count of all draws together", sum(request.draws.map(({ count }) => count)), 0, MAX_BATCH);
      const graph = await library.graph(request.graph);
      const pages = [];
      for (const draw of request.draws) {
        inRange("hops", draw.hops || 1, 1, MAX_HOPS);
        const { chains, more } = drawChains(await library.slice(graph, draw.topic), draw);
        pages.push({ chains: chains.map((chain) => ({ facts: chain.map((fact) => factMessage(graph, fact)) })), more });
      }
      return { pages };
    },

    async lookUpChains(request) {
      checkBatch("look_ups", request.lookUps);
      const graph = await library.graph(request.graph);
      return { truths: request.lookUps.map((each) => lookUp(graph, each)) };
    },
  });
}
