import { type Entity, type Fact, slug } from "./graph.ts";

type Row = (string | number)[];

const TOPICS: Row[] = [
  ["geography", "world", "type: country | city"],
  ["chemistry", "science", "type: chemical element"],
  ["computing", "science", "type: computer language | character"],
  ["prime factors", "mathematics", "type: number"],
];

export function graphTables(facts: Fact[]): Record<string, string> {
  const entities = distinctEntities(facts);
  const relations = [...new Set(facts.map(({ relation }) => relation))];
  const types = [...new Set(entities.map(({ type }) => type))];
  const [triples, literals]: [Row[], Row[]] = [[], []];
  for (const { subject, relation, object } of facts) {
    const start = [subject.id, slug(relation.label)];
    if (typeof object === "object") triples.push([...start, object.id]);
    else literals.push([...start, typeof object === "number" ? "quantity" : "string", object, "", "", "", "", ""]);
  }
  const yesNo = (flag: boolean): string => (flag ? "yes" : "no");

  return {
    "triples.tsv": tsv("subject relation object", triples),
    "literals.tsv": tsv("subject relation kind value precision unit unit_label lower upper", literals),
    "entities.tsv": tsv(
      "id label description aliases types",
      entities.map(({ id, label, description, aliases, type }) => [
        id,
        label,
        description,
        aliases.join("|"),
        slug(type),
      ]),
    ),
    "relations.tsv": tsv(
      "id label description complete identifying",
      relations.map((r) => [slug(r.label), r.label, r.description, yesNo(r.complete), yesNo(r.identifying)]),
    ),
    "types.tsv": tsv(
      "id label",
      types.map((type) => [slug(type), type]),
    ),
    "topics.tsv": tsv("name domain criteria", TOPICS),
  };
}

function distinctEntities(facts: Fact[]): Entity[] {
  const byId = new Map<string, Entity>();
  for (const value of facts.flatMap(({ subject, object }) => [subject, object])) {
    if (typeof value !== "object") continue;
    const known = byId.get(value.id) ?? value;
    if (known.label !== value.label || known.description !== value.description) {
      throw new Error(`Two different entities have the id ${value.id}.`);
    }
    byId.set(value.id, known);
  }
  return [...byId.values()];
}

const tsv = (columns: string, rows: Row[]): string =>
  [columns.split(" "), ...rows].map((row) => `${row.join("\t")}\n`).join("");
