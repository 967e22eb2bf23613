import type { MessageInitShape } from "@bufbuild/protobuf";
import { countsByReason, getOrAdd } from "../../../libs/collections.ts";
import { invalid, quote } from "../../../libs/errors.ts";
import { leftOutText } from "../../../libs/graph-files.ts";
import type { ImportGraphResponseSchema } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import type { GraphContent } from "../graph/content.ts";
import type { GraphCache } from "../graph-cache.ts";
import type { GraphEntry } from "../store/store.ts";
import type { ImportJob } from "./job.ts";
import type { ImportRecord } from "./options.ts";

/** As many as a table has columns. */
const MAX_LISTED = 2000;

export type ImportReport = Omit<MessageInitShape<typeof ImportGraphResponseSchema>, "graph" | "$typeName"> & {
  entry: GraphEntry;
};

/** Ids that differ only in case are never merged (Turkey, turkey). This note warns in case one entity was meant. */
export function caseNote({ nodes }: GraphContent): string | undefined {
  const first = new Map<string, string>();
  let [count, example] = [0, ""];
  for (const { id, literal } of nodes) {
    if (literal) break;
    const twin = getOrAdd(first, id.toLowerCase(), () => id);
    if (twin !== id && count++ === 0) example = `${quote(twin)} and ${quote(id)}`;
  }
  if (count === 0) return undefined;
  const more = count > 1 ? `, as do ${(count - 1).toLocaleString("en")} more` : "";
  return `The ids ${example} differ only by letter case${more}. They are separate entities; to join them, spell them alike.`;
}

const leftOutBy = ({ screen }: ImportJob): { name: string; reason: string }[] =>
  [...screen.leftOut].map(([name, reason]) => ({ name, reason }));

/** The graph that was read from `origin`, which is refused if it has no facts. Adds the last notes to the job. */
export function finishedContent(job: ImportJob, origin: string): GraphContent {
  const { builder, read, notes, options } = job;
  if (builder.factCount === 0) {
    const reasons = countsByReason(builder.skipped);
    const skipped = reasons.length > 0 ? ` (skipped: ${reasons.join("; ")})` : "";
    const needs = read.documents
      ? "Rules find only values such as prices, limits and spans of time. For other facts, pass --reader."
      : "A fact needs a subject, a relation and an object.";
    const hasCause = job.disagreements.length > 0 || "bad statement" in builder.skipped;
    const mend = [leftOutText(leftOutBy(job)).join(" ") || needs, ...(hasCause ? notes : [])].join("\n");
    throw invalid(`There are no facts in ${origin}${skipped}. ${mend}`);
  }
  const content = builder.finish();
  if (content.subjects.length === 0)
    throw invalid(`No row of ${origin} holds today: each has expired or is yet to begin. Check its date columns.`);
  const entities = content.nodes.reduce((total, { label, literal }) => total + (label || literal ? 0 : 1), 0);
  const relations = content.relations.filter(({ label }) => !label).length;
  if (entities + relations > 0) {
    notes.push(
      `No English name for ${entities.toLocaleString("en")} of the entities and ${relations.toLocaleString("en")} of the relations. ` +
        "Their facts count as true, but are not asked. To name them, import a folder that also holds their labels.",
    );
  }
  const twins = caseNote(content);
  if (twins) notes.push(twins);
  if (options.mapping?.stored && !options.mapping.edited)
    notes.push(`${options.mapping.name} was used. To change it, give a new mapping.`);
  return content;
}

export function reportOf(job: ImportJob): Omit<ImportReport, "entry"> {
  const { builder, read, notes, guessedMapping, screen, options, disagreements } = job;
  return {
    tables: job.tables.map(({ mapping, sampleRows, scope = "", ...table }) => ({ ...table, scope })),
    ...{ read, skipped: builder.skipped, notes, sent: screen.sent.slice(0, MAX_LISTED), leftOut: leftOutBy(job) },
    disagreements,
    wide: job.headings.length > 0,
    ...{ mapping: guessedMapping, storedMapping: options.mapping?.text ?? "" },
  };
}

/** Stores the graph that was read from `origin`, and returns the import's report. */
export async function storeImport(
  graphs: GraphCache,
  name: string,
  origin: string,
  job: ImportJob,
  reading?: ImportRecord,
): Promise<ImportReport> {
  const stored = await graphs.add(name, finishedContent(job, origin), reading, job.authority);
  const graph = job.tables.length > 0 && (await graphs.graph(`${name}@${stored.entry.version}`));
  return {
    ...stored,
    ...reportOf(job),
    sampleQuestions: graph
      ? await (await import("./sample-questions.ts")).sampleQuestions(await graphs.slice(graph, ""))
      : [],
    storedMapping: job.options.mapping?.text ?? reading?.mapping ?? "",
  };
}
