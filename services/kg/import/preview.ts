// Reads an upload as an import would, and stores nothing. A refusal comes with what was read before it.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { placeText } from "../../../libs/domain/evidence.ts";
import { hasCode, invalid } from "../../../libs/errors.ts";
import type { PreviewImportResponseSchema } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { versionOf } from "../graph/content.ts";
import { evidenceOf, NO_EVIDENCE } from "../graph/evidence.ts";
import { Graph } from "../graph/graph.ts";
import { sectionsWithFacts } from "../graph/sections.ts";
import { evenSample } from "../graph/sort.ts";
import type { GraphCache } from "../graph-cache.ts";
import type { GraphStore } from "../store/store.ts";
import { sliceOf } from "../topics/slice.ts";
import { ImportJob } from "./job.ts";
import { readWithReader } from "./reader/tables.ts";
import { recall } from "./reading.ts";
import { finishedContent, reportOf } from "./report.ts";
import { questionMaker, sampleQuestions } from "./sample-questions.ts";
import type { Upload } from "./upload.ts";

const SAMPLES = 8;
/** Each column's question is sought among this many of its facts. */
const FACTS_TRIED = 8;
const NOWHERE = { file: "", place: "" };

type Preview = MessageInitShape<typeof PreviewImportResponseSchema>;
type Found = Pick<Exclude<Preview, { $typeName: string }>, "report" | "refusal" | "sections">;

async function withQuestions(job: ImportJob, origin: string, store: GraphStore): Promise<Found> {
  const content = finishedContent(job, origin);
  const graph = new Graph(versionOf(content), content);
  const evidence = content.evidence ?? NO_EVIDENCE;
  const ask = await questionMaker(graph);
  for (const { columns, scope = "" } of job.tables) {
    // Several tables may share a relation.
    const isOwn = (fact: number): boolean => !scope || placeText(evidenceOf(evidence, fact) ?? NOWHERE).includes(scope);
    for (const column of columns) {
      const relation = graph.findRelation(column.relationId);
      if (relation === undefined) continue;
      const own = graph.factsWith(relation).filter(isOwn);
      const tried = evenSample(own.length > 0 ? own : graph.factsWith(relation), FACTS_TRIED);
      const question = [...tried].map(ask).find(Boolean);
      if (question) column.question = question;
    }
  }
  return {
    report: {
      ...reportOf(job),
      graph: { version: graph.version, facts: graph.facts.length },
      sampleQuestions: await sampleQuestions(await sliceOf(graph, "", store), SAMPLES),
    },
    sections: sectionsWithFacts(graph, evidence),
  };
}

export async function previewUpload(graphs: GraphCache, store: GraphStore, upload: Upload): Promise<Preview> {
  if (upload.reader) throw invalid("A preview calls no reader. Leave it out, or import with it.");
  let job = new ImportJob();
  let preview: Found;
  try {
    const options = await recall(upload, store, graphs);
    job = (await readWithReader(upload.files, { ...options, onStart: (started) => (job = started) }))!;
    preview = await withQuestions(job, upload.files.map(({ name }) => name).join(", "), store);
  } catch (error) {
    if (!hasCode(error, "invalid_argument")) throw error;
    preview = { report: reportOf(job), refusal: error.message };
  }
  const { sheet = "", layout = "", encoding = "", decimal = "", dateOrder = "" } = job.options;
  return {
    ...preview,
    mappingJson: JSON.stringify(job.screen.mapping),
    options: { sheet, layout, encoding, decimal, dateOrder },
    sheets: job.sheets,
    titles: [...job.titles].map(([name, reason]) => ({ name, reason })),
  };
}
