import { groupBy, sum } from "../../../libs/collections.ts";
import { authorities } from "../../../libs/domain/words.ts";
import { disclosureText } from "../../../libs/graph-files.ts";
import { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Graph, ImportGraphResponse, Section } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { counted, number } from "../../../libs/text/prose.ts";
import { graphReference } from "../../console/format.ts";
import { readerLines } from "../../runtime/graphs/reader.ts";
import { oneLine, table } from "../../runtime/terminal.ts";
import { guessLines } from "./table-guess.ts";

export function graphJson({
  name,
  version,
  facts,
  entities,
  relations,
  literalFacts,
  topics,
  authority,
}: Graph): object {
  const declared = topics.map(({ name, domain, criteria }) => ({ name, domain, criteria }));
  return {
    name,
    version,
    authority: authorities.word(authority),
    facts,
    entities,
    relations,
    literalFacts,
    topics: declared,
  };
}

export function statsText(graph: Graph): string {
  const { facts, entities, relations, literalFacts, topics } = graph;
  const counts = Object.entries({ facts, "  with a literal": literalFacts, entities, relations });
  const declared = topics.map(
    ({ name, domain, criteria }) => `  ${oneLine(`${name}${domain && ` (${domain})`}: ${criteria}`, 200)}\n`,
  );
  return `${graphReference(graph)}\n${table([...counts.map(([what, count]) => [what, number(count)]), ["authority", authorities.word(graph.authority)]])}${topics.length > 0 ? "topics\n" : ""}${declared.join("")}`;
}

const AUTHORITY_NOTES: Partial<Record<Authority, string>> = {
  [Authority.OWN]: "Its authority is own: its facts are never doubted. Change that with --authority public.",
  [Authority.PUBLIC]: "Its authority is public: a target may dispute its facts. Change that with --authority own.",
};

function countsText(title: string, counts: Record<string, number>): string {
  const rows = Object.entries(counts).sort(([a, x], [b, y]) => y - x || a.localeCompare(b, "en"));
  return rows.length > 0
    ? `${title}\n${table(rows.map(([what, count]) => [`  ${what}`, number(count)]))}`
    : `${title} nothing.\n`;
}

export function importText(result: ImportGraphResponse): string {
  const { graph, created, read, skipped, notes } = result;
  const { facts, entities, relations, topics } = graph!;
  return [
    `${created ? "Stored" : "This content was stored before. It is"} ${graphReference(graph!)}, with ${counted(facts, "fact")}, `,
    `${counted(entities, "entity", "entities")} and ${counted(relations, "relation")}.\n`,
    topics.length > 0 ? `${oneLine(`Topics: ${topics.map(({ name }) => name).join("; ")}`, 500)}\n` : "",
    countsText("Read", read),
    countsText("Skipped", skipped),
    ...(result.reader ? readerLines(result.reader) : []).map((line) => `${line}\n`),
    `${AUTHORITY_NOTES[graph!.authority]}\n`,
    ...(result.tables.length > 0 ? guessLines(result) : disclosureText(result)).map(
      (line) => `${line.replace(/\S.*/s, (text) => oneLine(text, 100_000))}\n`,
    ),
    ...notes.map((note) => `${oneLine(note, 1000)}\n`),
  ].join("");
}

/** Empty unless the graph was read from documents. */
export function sectionsText(sections: Section[]): string {
  const rows = [...groupBy(sections, ({ file }) => file)].map(([file, own]) => [
    oneLine(file, 60),
    ...[sum(own.map(({ facts }) => facts)), own.length, own.filter(({ facts }) => facts > 0).length].map(number),
  ]);
  return rows.length > 0 ? `\n${table([["page", "facts", "sections", "with facts"], ...rows])}` : "";
}
