import type { MessageInitShape } from "@bufbuild/protobuf";
import { countsByReason } from "../../../libs/collections.ts";
import { invalid } from "../../../libs/errors.ts";
import type { ImportGraphResponseSchema } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import type { Library } from "../library.ts";
import type { GraphEntry } from "../store/store.ts";
import type { Intake } from "./intake.ts";

export type ImportReport = Omit<MessageInitShape<typeof ImportGraphResponseSchema>, "graph" | "$typeName"> & {
  entry: GraphEntry;
};

/** Stores what was read from `origin`, and gives the account of it. */
export async function storeIntake(
  library: Library,
  name: string,
  origin: string,
  intake: Intake,
): Promise<ImportReport> {
  const { builder, read, notes, guessedMapping } = intake;
  if (builder.factCount === 0) {
    const reasons = countsByReason(builder.skipped);
    const skipped = reasons.length > 0 ? ` (skipped: ${reasons.join("; ")})` : "";
    throw invalid(`There are no facts in ${origin}${skipped}. A fact needs a subject, a relation and an object.`);
  }
  const content = builder.finish();
  const entities = content.nodes.reduce((total, { label, literal }) => total + (label || literal ? 0 : 1), 0);
  const relations = content.relations.filter(({ label }) => !label).length;
  if (entities + relations > 0) {
    notes.push(
      `No English name for ${entities.toLocaleString("en")} of the entities and ${relations.toLocaleString("en")} of the relations. ` +
        "Their facts count as true, but are not asked. To name them, import a folder that also holds their labels.",
    );
  }
  return { ...(await library.add(name, content)), read, skipped: builder.skipped, notes, mapping: guessedMapping };
}
