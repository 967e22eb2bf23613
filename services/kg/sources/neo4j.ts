// An existing Neo4j database, read in one read-only transaction. Labels and types are parameters, never Cypher.
import neo4j, { type Integer, Neo4jError, type Transaction } from "neo4j-driver";
import { getOrAdd } from "../../../libs/collections.ts";
import { Fault, invalid, messageOf, quote } from "../../../libs/errors.ts";
import { foldKey } from "../../../libs/text/names.ts";
import type { Literal } from "../graph/content.ts";
import { relationLabel, tidy } from "../graph/labels.ts";
import { dateLiteral, dateText, quantityLiteral, textLiteral } from "../graph/literal.ts";
import { type Period, PLAIN } from "../graph/qualifiers.ts";
import type { ImportJob } from "../import/job.ts";
import { isDateName, isYear } from "../import/tables/column.ts";
import { QUALIFIER_HEADINGS } from "../import/tables/qualifier-columns.ts";
import { splitHeading } from "../import/tables/units.ts";
import { type Fetching, type Selection, secretOf } from "./source.ts";

type Properties = Record<string, unknown>;

const NAME = ["name", "title", "label", "fullname", "displayname"];
const KEY = ["id", "uri", "uuid", "sku", "key", "code"];
const ALIASES = ["aliases", "alias", "synonyms", "aka"];
const DESCRIPTION = ["description", "summary"];
const ROLES = new Set([...NAME, ...KEY, ...ALIASES, ...DESCRIPTION]);
/** Properties to skip, since questions would send their values to a model. */
const PRIVATE = /\b(password|secret|token|hash|salt|api key|e?mail|embedding|vector|id|url)s?$/i;
const MAX_LIST = 100;
const MAX_TEXT_CHARS = 200;

const CHOSEN = (node: string): string => `($labels = [] OR any(label IN labels(${node}) WHERE label IN $labels))`;
const NODES = `MATCH (n) WHERE ${CHOSEN("n")} RETURN elementId(n), labels(n), properties(n)`;
const RELATIONSHIPS = `MATCH (a)-[r]->(b) WHERE ${CHOSEN("a")} AND ($types = [] OR type(r) IN $types)
  RETURN elementId(a), type(r), elementId(b), properties(r)`;

function pick(properties: Properties, keys: readonly string[]): unknown {
  const found = new Map(Object.entries(properties).map(([key, value]) => [foldKey(key), value]));
  return keys.map((key) => found.get(key)).find((value) => value !== undefined);
}

const textsOf = (value: unknown): string[] => [value ?? []].flat().flatMap((item) => tidy(String(item)) || []);

function literalOf(value: unknown, name: string, unit: string): Literal | undefined {
  if (typeof value === "boolean") return textLiteral(value ? "yes" : "no");
  if (typeof value === "number" || neo4j.isInt(value)) {
    const digits = (value as number | Integer).toString();
    return isDateName(name) && isYear(digits) ? dateLiteral(digits) : quantityLiteral(digits, unit);
  }
  if (neo4j.isDate(value) || neo4j.isDateTime(value) || neo4j.isLocalDateTime(value))
    return dateLiteral(String(value).split("T")[0]!);
  const text = typeof value === "string" ? tidy(value) : "";
  if (!text || text.length > MAX_TEXT_CHARS || /^https?:\/\//.test(text)) return undefined;
  return (/^\d{4}-\d\d-\d\d/.test(text) ? dateLiteral(text) : undefined) ?? textLiteral(text);
}

function periodOf(properties: Properties): Period {
  const part = (keys: readonly string[]): string => {
    const value = pick(properties, keys);
    const date = value === undefined ? undefined : dateLiteral(String(value).split("T")[0]!);
    return date ? dateText(date) : value === undefined ? "" : "unknown";
  };
  const { start, end, time } = QUALIFIER_HEADINGS;
  return { start: part(["start", "from", ...start]), end: part(["end", "to", ...end]), time: part(time) };
}

function addNode(id: string, labels: string[], properties: Properties, { builder }: ImportJob): void {
  const [name] = textsOf(pick(properties, NAME));
  builder.describeEntity({
    ...{ id, label: name ?? "", types: labels.map(tidy), aliases: textsOf(pick(properties, ALIASES)) },
    description: textsOf(pick(properties, DESCRIPTION))[0] ?? "",
  });
  for (const label of labels) builder.describeType({ id: tidy(label), label: relationLabel(label) });
  for (const [key, value] of Object.entries(properties)) {
    if (ROLES.has(foldKey(key))) continue;
    const [relation, items] = [tidy(key), [value].flat()];
    if (PRIVATE.test(relationLabel(key)) || items.length > MAX_LIST) {
      builder.skip("identifier, secret or vector");
      continue;
    }
    const { name: words, unit } = splitHeading(relation);
    const label = relationLabel(words).toLowerCase();
    if (unit && items.every((item) => typeof item !== "string"))
      builder.describeRelation({ id: relation, label, description: "", complete: false });
    for (const item of items) {
      const literal = literalOf(item, relationLabel(key), unit);
      if (literal) builder.addFact(id, relation, literal);
      else builder.skipValue(id, relation, "value that is not a number, a date or a short text");
    }
  }
}

async function* rowsOf<Row>(
  transaction: Transaction,
  cypher: string,
  parameters: object,
  signal: AbortSignal,
): AsyncGenerator<Row> {
  for await (const record of transaction.run(cypher, parameters)) {
    signal.throwIfAborted();
    yield [...record.values()] as Row;
  }
}

async function read(
  transaction: Transaction,
  { name, job, signal, progress }: Fetching,
  selection: Selection,
): Promise<void> {
  const parameters = { labels: selection.entityTypes, types: selection.relations };
  const rows = <Row>(cypher: string): AsyncGenerator<Row> => rowsOf(transaction, cypher, parameters, signal);
  for (const [what, wanted, cypher] of [
    ["label", parameters.labels, "CALL db.labels()"],
    ["relationship type", parameters.types, "CALL db.relationshipTypes()"],
  ] as const) {
    const known: string[] = [];
    for await (const [each] of rows<[string]>(cypher)) known.push(each);
    const missing = wanted.find((each) => !known.includes(each));
    if (missing !== undefined)
      throw invalid(
        `${quote(name)} has no ${what} ${quote(missing)}. It has ${known.sort().slice(0, 50).join(", ") || "none"}.`,
      );
  }

  // Neo4j's own ids change when a database is copied, so a node is identified by its key or name if that is unique.
  const candidates = new Map<string, string[]>();
  for await (const [element, labels, properties] of rows<[string, string[], Properties]>(NODES)) {
    const [key] = textsOf(pick(properties, KEY) ?? pick(properties, NAME));
    getOrAdd(candidates, key ? tidy(`${labels.sort()[0] ?? "Node"}/${key}`) : element, () => []).push(element);
  }
  const ids = new Map<string, string>();
  for (const [id, elements] of candidates)
    for (const element of elements) ids.set(element, elements.length === 1 ? id : `${id}/${element}`);
  for await (const [element, labels, properties] of rows<[string, string[], Properties]>(NODES)) {
    if (ids.has(element)) addNode(ids.get(element)!, labels, properties, job);
  }
  job.count("nodes", ids.size);
  progress(`Read ${ids.size.toLocaleString("en")} nodes.`);

  const types = new Set<string>();
  for await (const [from, type, to, properties] of rows<[string, string, string, Properties]>(RELATIONSHIPS)) {
    const [subject, object] = [ids.get(from), ids.get(to)];
    if (!subject) continue;
    job.count("relationships");
    types.add(tidy(type));
    if (object) job.builder.addFact(subject, tidy(type), object, { ...PLAIN, periods: [periodOf(properties)] });
    else job.builder.skipValue(subject, tidy(type), "relationship to a node of another label");
  }
  for (const id of types)
    job.builder.describeRelation({ id, label: relationLabel(id).toLowerCase(), description: "", complete: false });
}

export async function fetchNeo4j(fetching: Fetching, selection: Selection): Promise<void> {
  const { url, user = "neo4j", passwordEnv, tokenEnv, database, timeout } = fetching.source;
  const [password, token] = [secretOf(passwordEnv), secretOf(tokenEnv)];
  const auth = token ? neo4j.auth.bearer(token) : password ? neo4j.auth.basic(user, password) : undefined;
  const driver = neo4j.driver(url, auth, {
    connectionTimeout: 10_000,
    connectionAcquisitionTimeout: 15_000,
    telemetryDisabled: true,
  });
  try {
    const session = driver.session({ defaultAccessMode: neo4j.session.READ, ...(database && { database }) });
    const transaction = await session.beginTransaction(timeout ? { timeout: Math.round(timeout * 1000) } : {});
    await read(transaction, fetching, selection);
    await transaction.rollback();
  } catch (error) {
    if (!(error instanceof Neo4jError)) throw error;
    const refused = error.code.startsWith("Neo.ClientError");
    const mend = refused
      ? "Check its user, password-env and database; it must be Neo4j 5 or later."
      : "Check its url, and that it is running.";
    throw new Fault(
      refused ? "failed_precondition" : "unavailable",
      `Cannot read the source ${quote(fetching.name)}: ${messageOf(error).split("\n")[0]} ${mend}`,
    );
  } finally {
    await driver.close();
  }
}
