// Coverage of a graph's documents: which pages and sections have facts, which were asked, and where the errors are.
import { create } from "@bufbuild/protobuf";
import { groupBy, sum } from "../../../../libs/collections.ts";
import { sectionFinder } from "../../../../libs/domain/evidence.ts";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Coverage, CoverageSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { Section } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import type { Outcome } from "./outcome.ts";

export function pagesOf(sections: Section[], outcomes: Outcome[]): Coverage[] {
  const rows = sections.map(({ file, place, facts }) => ({ file, place, name: place, facts, questions: 0, errors: 0 }));
  const find = sectionFinder(rows);
  for (const { source, verdict } of outcomes) {
    const row = source && find(source);
    if (!row) continue;
    row.questions++;
    if (verdict === VerdictKind.INCORRECT) row.errors++;
  }
  const pages = [...groupBy(rows, ({ file }) => file)].map(([name, own]) => {
    const total = (field: "facts" | "questions" | "errors"): number => sum(own.map((row) => row[field]));
    return create(CoverageSchema, {
      name,
      facts: total("facts"),
      questions: total("questions"),
      errors: total("errors"),
      sections: own,
    });
  });
  return pages.sort((a, b) => b.errors - a.errors);
}
