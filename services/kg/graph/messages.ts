// Converts a graph's parts to protobuf messages.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { FactJson } from "../../../libs/domain/question.ts";
import { LiteralKind, type LiteralSchema } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Literal } from "./content.ts";
import type { Graph } from "./graph.ts";

const LITERAL_KINDS = { date: LiteralKind.DATE, quantity: LiteralKind.QUANTITY, text: LiteralKind.TEXT };

export function literalMessage(literal: Literal): MessageInitShape<typeof LiteralSchema> {
  return { ...literal, kind: LITERAL_KINDS[literal.kind] };
}

export function factMessage(graph: Graph, fact: number): FactJson {
  const { subjects, predicates, objects, relations } = graph.content;
  return {
    subject: graph.node(subjects[fact]!).id,
    relation: relations[predicates[fact]!]!.id,
    object: graph.node(objects[fact]!).id,
  };
}
