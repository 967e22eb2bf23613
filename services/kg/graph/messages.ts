// Converts a graph's parts to protobuf messages.
import {
  type Fact,
  LiteralKind,
  type Literal as LiteralMessage,
} from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Literal } from "./content.ts";
import type { Graph } from "./graph.ts";

const LITERAL_KINDS = { date: LiteralKind.DATE, quantity: LiteralKind.QUANTITY, text: LiteralKind.TEXT };

export function literalMessage({ kind, value, precision, unit, lower, upper }: Literal): LiteralMessage {
  return {
    $typeName: "halluhunter.common.v1.Literal",
    kind: LITERAL_KINDS[kind],
    value,
    precision,
    unit,
    lower,
    upper,
  };
}

export function factMessage(graph: Graph, fact: number): Fact {
  const { subjects, predicates, objects, relations } = graph.content;
  return {
    $typeName: "halluhunter.common.v1.Fact",
    subject: graph.node(subjects[fact]!).id,
    relation: relations[predicates[fact]!]!.id,
    object: graph.node(objects[fact]!).id,
    ...{ subjectLabel: "", relationLabel: "", objectLabel: "", evidence: undefined },
  };
}
