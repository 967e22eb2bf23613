// The tables of a graph folder. A single file is a table of triples.
import { GRAPH_TABLES, type GraphTable, graphTableOf } from "../../../libs/domain/graph-files.ts";
import { invalid, messageOf, quote } from "../../../libs/errors.ts";
import type { Source } from "../../../libs/text/source.ts";
import { GraphBuilder } from "../graph/builder.ts";
import type { Literal } from "../graph/content.ts";
import { dateLiteral, quantityLiteral, textLiteral } from "../graph/literal.ts";
import { parseCriteria } from "../topics/criteria.ts";
import { type Layout, readTable } from "./table.ts";

const SUBJECT = ["subjectid", "head", "headentity", "source", "from", "entity", "entity1", "node1", "subj", "s", "h"];
const RELATION = ["relationid", "predicate", "relationship", "property", "attribute", "edge", "rel", "pred", "p", "r"];
const OBJECT = ["objectid", "tail", "tailentity", "target", "to", "value", "entity2", "node2", "obj", "o", "t"];
const NAMED = { id: ["identifier", "key", "qid"], label: ["name", "title"], description: ["desc"] };

type Reader = (source: Source, builder: GraphBuilder) => Promise<void>;

function reader<Column extends string>(
  layout: Layout<Column>,
  add: (cells: Record<Column, string>, builder: GraphBuilder) => void,
): Reader {
  return async (source, builder) => {
    for await (const rows of readTable(source, layout)) {
      for (const { line, cells } of rows) {
        try {
          add(cells, builder);
        } catch (error) {
          throw invalid(`${source.name}, line ${line}: ${messageOf(error)}`);
        }
      }
    }
  };
}

const list = (cell: string): string[] => cell.split("|").flatMap((item) => item.trim() || []);

function flag(cell: string): boolean | undefined {
  if (!/^(yes|true|y|1|no|false|n|0|)$/i.test(cell)) throw invalid(`${quote(cell)} must be yes, no or blank.`);
  return cell ? /^[yt1]/i.test(cell) : undefined;
}

function literalOf(
  cells: Record<"kind" | "value" | "precision" | "unit" | "unitLabel" | "lower" | "upper", string>,
): Literal {
  const { value } = cells;
  const kind = cells.kind.toLowerCase().replace(/@.*/, "");
  if (kind === "string" || kind === "text") return textLiteral(value);
  if (kind === "time" || kind === "date") {
    if (!/^(\d\d?)?$/.test(cells.precision)) throw invalid("the precision must be 11 (day), 10 (month) or 9 (year).");
    const date = dateLiteral(value, cells.precision ? Number(cells.precision) : undefined);
    if (!date) throw invalid(`${quote(value)} is not a date. Write it as 1969-07-20.`);
    return date;
  }
  if (kind === "quantity" || kind === "number") {
    const quantity = quantityLiteral(value, cells.unitLabel || cells.unit, cells.lower, cells.upper);
    if (!quantity) throw invalid(`${quote(value)} is not a number. Write it as 1234.5.`);
    return quantity;
  }
  throw invalid(`the kind must be time, quantity or string, not ${quote(cells.kind)}.`);
}

const READERS: Record<GraphTable, Reader> = {
  triples: reader(
    {
      headings: { subject: SUBJECT, relation: RELATION, object: OBJECT },
      required: ["subject", "relation", "object"],
      headerOptional: true,
    },
    ({ subject, relation, object }, builder) => builder.addFact(subject, relation, object),
  ),
  literals: reader(
    {
      headings: {
        subject: SUBJECT,
        relation: RELATION,
        kind: ["type", "datatype"],
        value: ["object"],
        precision: [],
        unit: [],
        unitLabel: [],
        lower: [],
        upper: [],
      },
      required: ["subject", "relation", "kind", "value"],
    },
    (cells, builder) => builder.addFact(cells.subject, cells.relation, literalOf(cells)),
  ),
  entities: reader(
    { headings: { ...NAMED, aliases: ["alias"], types: ["type"] }, required: ["id"] },
    (cells, builder) => builder.describeEntity({ ...cells, aliases: list(cells.aliases), types: list(cells.types) }),
  ),
  relations: reader({ headings: { ...NAMED, complete: [], identifying: [] }, required: ["id"] }, (cells, builder) =>
    builder.describeRelation({
      ...cells,
      complete: flag(cells.complete) ?? false,
      identifying: flag(cells.identifying),
    }),
  ),
  types: reader({ headings: NAMED, required: ["id"] }, (cells, builder) => builder.describeType(cells)),
  topics: reader(
    { headings: { name: ["topic"], domain: [], criteria: [] }, required: ["name", "criteria"] },
    (topic, builder) => {
      parseCriteria(topic.criteria);
      builder.addTopic(topic);
    },
  ),
};

const baseName = (source: Source): string => source.name.replace(/^.*[\\/]/, "");

export async function readGraph(sources: Source[]): Promise<GraphBuilder> {
  const builder = new GraphBuilder();
  const tableOf = (source: Source): GraphTable => graphTableOf(baseName(source)) ?? "triples";
  for (const table of GRAPH_TABLES) {
    for (const source of sources) if (tableOf(source) === table) await READERS[table](source, builder);
  }
  if (builder.factCount === 0) {
    const names = sources.map(({ name }) => name).join(", ");
    throw invalid(`There are no facts in ${names}. Add rows of subject, relation and object.`);
  }
  return builder;
}
