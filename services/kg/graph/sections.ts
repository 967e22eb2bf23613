// The sections of a graph's documents, each with the facts that it states.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { sectionFinder } from "../../../libs/domain/evidence.ts";
import type { SectionSchema } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { evidenceOf, type GraphEvidence, sectionsOf } from "./evidence.ts";
import type { Graph } from "./graph.ts";

export const MAX_SECTIONS = 20_000;
const MAX_STATED = 2000;
const MAX_QUOTE_CHARS = 600;

export function sectionsWithFacts(graph: Graph, evidence: GraphEvidence): MessageInitShape<typeof SectionSchema>[] {
  const { subjects, predicates, objects, relations } = graph.content;
  const sections = sectionsOf(evidence)
    .slice(0, MAX_SECTIONS)
    .map((section) => ({ ...section, stated: [] as Record<"subject" | "relation" | "value" | "quote", string>[] }));
  const find = sectionFinder(sections);
  for (let fact = 0, count = 0; sections.length > 0 && fact < subjects.length && count < MAX_STATED; fact++) {
    const source = evidenceOf(evidence, fact);
    const section = source && find(source);
    if (!section) continue;
    count++;
    section.stated.push({
      subject: graph.node(subjects[fact]!).label,
      relation: relations[predicates[fact]!]!.label,
      value: graph.node(objects[fact]!).label,
      quote: source.quote.slice(0, MAX_QUOTE_CHARS).toWellFormed(),
    });
  }
  return sections;
}
