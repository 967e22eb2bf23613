// A graph as JSON Lines. It holds all that a version is made of, so it imports again as the same version.

import { authorities } from "../../../libs/domain/words.ts";
import type { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ImportRecord } from "../import/options.ts";
import type { Literal } from "./content.ts";
import type { GraphEvidence } from "./evidence.ts";
import type { Graph } from "./graph.ts";
import { PLAIN } from "./qualifiers.ts";
import { statementsOf } from "./statements.ts";

/** The key of an export's first line. Its value is the format. */
export const EXPORT_MARK = "halluhunterGraph";
export const EXPORT_FORMAT = 1;

function literalRecord({ kind, value, precision, unit, lower, upper }: Literal): object {
  return {
    kind,
    value,
    ...(kind === "date" && { precision }),
    ...(unit && { unit }),
    ...(lower && { lower }),
    ...(upper && { upper }),
  };
}

export function* exportRecords(
  graph: Graph,
  sources: GraphEvidence,
  reading?: ImportRecord,
  authority?: Authority,
): Generator<object> {
  const { nodes, relations, types, topics } = graph.content;
  const matters = reading && (reading.mapping !== undefined || reading.leftOut.length > 0);
  yield {
    [EXPORT_MARK]: EXPORT_FORMAT,
    version: graph.version,
    ...(authority && { authority: authorities.word(authority) }),
    ...(matters && { reading: { ...reading, digest: undefined, spelling: undefined, read: undefined } }),
  };
  for (const { name, domain, criteria } of topics) yield { topic: name, domain, criteria };
  for (const { file, place } of sources.sections ?? []) yield { section: place, file };
  for (const { id, ...type } of types) yield { type: id, ...type };
  for (const { id, ...relation } of relations) yield { relation: id, ...relation };
  for (let place = 0; place < graph.entityCount; place++) {
    const { id, label, description, aliases, types } = nodes[place]!;
    yield { entity: id, label, description, aliases, types };
  }
  for (const { subject, relation, object, qualifiers, evidence } of statementsOf(graph, sources)) {
    const { id, literal } = object;
    const { rank, known, periods, valid } = qualifiers;
    yield {
      subject: subject.id,
      relation: relation.id,
      object: literal ? literalRecord(literal) : id,
      ...(rank !== PLAIN.rank && { rank }),
      ...(known !== PLAIN.known && { known }),
      ...(periods.length > 0 && { periods }),
      ...{ valid, evidence },
    };
  }
  yield { end: true };
}
