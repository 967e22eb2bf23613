import { Readable } from "node:stream";
import type { TextFile } from "../../libs/text/source.ts";
import { type GraphContent, versionOf } from "../../services/kg/graph/content.ts";
import { NO_EVIDENCE } from "../../services/kg/graph/evidence.ts";
import { exportRecords } from "../../services/kg/graph/export.ts";
import { Graph } from "../../services/kg/graph/graph.ts";
import { readGraph } from "../../services/kg/import/files.ts";
import type { ImportJob, ImportOptions } from "../../services/kg/import/job.ts";

export type Files = Record<string, string | Uint8Array>;

/** In chunks of the size that a file is read in. */
export function sourceOf(name: string, data: string | Uint8Array): TextFile {
  const bytes = Buffer.from(data as string);
  const chunks = Array.from({ length: Math.ceil(bytes.length / 2 ** 16) }, (_, i) =>
    bytes.subarray(i * 2 ** 16, (i + 1) * 2 ** 16),
  );
  return { name, open: () => Readable.from(chunks) };
}

/** Each fact as "subject | relation | object", with a literal's kind and any qualifiers after it. */
export function factsOf(content: GraphContent, by: "label" | "id" = "label"): string[] {
  const graph = new Graph("", content);
  return [...graph.facts]
    .map((fact) => {
      const object = graph.node(content.objects[fact]!);
      const { rank, known, periods } = graph.qualifiersOf(fact);
      const parts = [graph.node(content.subjects[fact]!), content.relations[content.predicates[fact]!]!, object];
      const marks = [
        object.literal?.kind,
        rank !== "normal" && rank,
        known === "some" && "partial",
        ...periods.map((each) => Object.values(each).join("~")),
      ];
      return [parts.map((part) => part[by]).join(" | "), ...marks.filter(Boolean).map((mark) => `[${mark}]`)].join(" ");
    })
    .sort();
}

export interface Imported {
  job: ImportJob;
  content: GraphContent;
  version: string;
  facts: string[];
}

export async function read(files: Files, options: ImportOptions = {}): Promise<Imported> {
  const job = await readGraph(
    Object.entries(files).map(([name, data]) => sourceOf(name, data)),
    options,
  );
  const content = job.builder.finish();
  return { job, content, version: versionOf(content), facts: factsOf(content) };
}

export const exportText = (content: GraphContent): string =>
  [...exportRecords(new Graph(versionOf(content), content), content.evidence ?? NO_EVIDENCE)]
    .map((record) => `${JSON.stringify(record)}\n`)
    .join("");
