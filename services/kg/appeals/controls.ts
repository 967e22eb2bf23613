// Chooses the facts for control questions: those that a target which knows the graph's field is surest to know.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { create } from "@bufbuild/protobuf";
import { groupBy } from "../../../libs/collections.ts";
import { Ask } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ControlSchema, DrawControlsRequest } from "../../../libs/proto/halluhunter/kg/v1/appeal_pb.ts";
import { LookUpSchema, Need } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { foldName } from "../../../libs/text/names.ts";
import { drawChains } from "../chains/draw.ts";
import { lookUp } from "../chains/look-up.ts";
import { studyOf } from "../chains/study.ts";
import type { Graph } from "../graph/graph.ts";
import { factMessage } from "../graph/messages.ts";
import type { Slice } from "../topics/slice.ts";

const SEED = "controls";
/** How many facts are ranked, and how many are returned. Many of those make no fair question. */
const [RANKED, RETURNED] = [10_000, 200];

/** Few can tell a true date from a false one, and hardly anyone a figure or a code. */
const LITERAL_FAME = { date: -3, quantity: -12, text: -12 };

/** Well-linked entities and common relations are well known. A relation with many values has gaps. */
function fameOf(graph: Graph, fact: number): number {
  const { subjects, predicates, objects } = graph.content;
  const links = (node: number): number => Math.log2(graph.countFrom(node) + graph.countTo(node));
  const [{ literal }, relation] = [graph.node(objects[fact]!), predicates[fact]!];
  const object = literal ? LITERAL_FAME[literal.kind] : Math.min(links(objects[fact]!), 6) / 2;
  const common = Math.log2(graph.factsWith(relation).length) / 2;
  return Math.min(links(subjects[fact]!), 8) + object + common - 6 * graph.shapeOf(relation).severalObjects;
}

export function drawControls(
  slices: Slice[],
  { exclude, fairness }: DrawControlsRequest,
): MessageInitShape<typeof ControlSchema>[] {
  const { graph } = slices[0]!;
  const { subjects, predicates, relations } = graph.content;
  const excluded = new Set(exclude.map(foldName));
  const allowed = relations.map(({ id, label }) => !excluded.has(foldName(id)) && !excluded.has(foldName(label)));
  const draw = { hops: 1, need: Need.FALSEHOOD, subjects: [], relations: [], inTurn: true, seed: SEED, offset: 0 };
  const topics = new Map(
    slices.flatMap((slice) =>
      drawChains(slice, { ...draw, count: Math.ceil(RANKED / slices.length) }, fairness).chains.map(
        ([fact]) => [fact!, slice.topic.name] as const,
      ),
    ),
  );
  const ranked = [...topics.keys()].flatMap((fact) =>
    allowed[predicates[fact]!] ? { fact, fame: fameOf(graph, fact) } : [],
  );
  const byFame = (a: { fame: number }, b: { fame: number }): number => b.fame - a.fame;
  // Each repeat of a subject or a relation counts against a fact, so that one weak spot cannot fail a target.
  for (const [column, cost] of [
    [subjects, 4],
    [predicates, 1],
  ] as const) {
    for (const alike of groupBy(ranked.sort(byFame), ({ fact }) => column[fact]).values()) {
      for (const [i, each] of alike.entries()) each.fame -= cost * i;
    }
  }
  return ranked
    .sort(byFame)
    .slice(0, RETURNED)
    .map(({ fact }) => {
      const request = { facts: [factMessage(graph, fact)], ask: Ask.OBJECT, wrongAnswers: 1, seed: SEED };
      return { truth: lookUp(studyOf(graph), create(LookUpSchema, request), fairness), topicName: topics.get(fact)! };
    });
}
