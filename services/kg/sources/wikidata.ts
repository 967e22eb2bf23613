// Topics from Wikidata's query service. Every query is flat and names its subjects, so that each can be halved.

import { chunks } from "../../../libs/collections.ts";
import { invalid, quote } from "../../../libs/errors.ts";
import { number } from "../../../libs/text/prose.ts";
import { type Row, tripleOf } from "../import/rdf/results.ts";
import { rdfTriplesOf } from "../import/rdf/triples.ts";
import { ASKED_TYPES, HOUSEKEEPING, INSTANCE_OF, PERIOD_PARTS, PROP, WD } from "../import/wikibase/vocabulary.ts";
import { PRESETS, type Preset, presetsNamed } from "./presets.ts";
import type { Fetching } from "./source.ts";
import { isIri, QueryTooLarge, type SparqlClient, sparqlIri } from "./sparql-client.ts";
import { type IdCriterion, PROLOGUE, resolveIds } from "./wikidata-names.ts";

export const MAX_ENTITIES = 100_000;
const DEFAULT_CAP = 1000;
/** For each entity of the topics. */
const NEIGHBOURS_EACH = 10;
const MEMBERS_PER_PAGE = 2000;
const ENTITIES_PER_QUERY = 50;
const NODES_PER_QUERY = 400;
const SCHOLARLY = "Scholarly articles have a service of their own: see the Wikidata section of docs/graphs.md.";

export interface WikidataRequest {
  /** Criteria, presets or domains. */
  topics: string[];
  neighbours: boolean;
  maxEntities: number | undefined;
}

const idOf = (iri: string | undefined): string | undefined =>
  iri?.startsWith(WD) ? /^[QP]\d+$/.exec(iri.slice(WD.length))?.[0] : undefined;
const entities = (ids: string[]): string => ids.map((id) => `wd:${id}`).join(" ");

const statementsQuery = (ids: string[]): string => `${PROLOGUE}SELECT ?s ?claim ?statement ?p ?o WHERE {
  VALUES ?s { ${entities(ids)} }
  ?s ?claim ?statement .
  ?property wikibase:claim ?claim ; wikibase:propertyType ?type .
  FILTER(?type IN (${ASKED_TYPES.map((type) => `wikibase:${type}`).join(", ")}))
  ?statement ?p ?o .
  FILTER(?p != <http://www.w3.org/ns/prov#wasDerivedFrom>)
}`;

const valuesQuery = (nodes: string[]): string =>
  `SELECT ?s ?p ?o WHERE { VALUES ?s { ${nodes.map(sparqlIri).join(" ")} } ?s ?p ?o }`;

const namesQuery = (ids: string[]): string => `${PROLOGUE}SELECT ?s ?p ?o WHERE {
  VALUES ?s { ${entities(ids)} }
  VALUES ?p { rdfs:label skos:altLabel schema:description wikibase:propertyType wdt:${INSTANCE_OF} }
  ?s ?p ?o .
  FILTER(!isLiteral(?o) || LANG(?o) IN ("en", "mul"))
}`;

/**
 * The ids of up to `cap` entities that meet the criteria, those with the most Wikipedia articles first. The query
 * service keeps that count on the entity, and a mirror that was loaded from a dump keeps it on a node about the entity.
 */
async function findMembers(
  client: SparqlClient,
  criteria: IdCriterion[],
  cap: number,
  note: (text: string) => void,
): Promise<string[]> {
  const pattern = criteria
    .map(({ property, items }, i) => `VALUES ?v${i} { ${entities(items)} } ?s wdt:${property} ?v${i} .`)
    .join("\n  ");
  const rows: Row[] = [];
  try {
    // One more than the cap shows whether it cut the topic.
    for (let more = true; more && rows.length <= cap; ) {
      const page = await client.selectPage(
        Math.min(MEMBERS_PER_PAGE, cap + 1 - rows.length),
        (limit) => `${PROLOGUE}SELECT DISTINCT ?s ?links WHERE {
  ${pattern}
  OPTIONAL { ?s wikibase:sitelinks ?own }
  OPTIONAL { ?data schema:about ?s ; wikibase:sitelinks ?dumped }
  BIND(COALESCE(?own, ?dumped) AS ?links)
} ORDER BY DESC(?links) ?s LIMIT ${limit} OFFSET ${rows.length}`,
      );
      rows.push(...page.rows);
      more = page.rows.length === page.limit;
    }
    const taken = rows[0]?.links ? "the best known were taken" : "some were taken: the source does not rank them";
    if (rows.length > cap) note(`has more than ${number(cap)} entities, so ${taken}. Raise --max-entities for more.`);
  } catch (error) {
    if (!(error instanceof QueryTooLarge)) throw error;
    // Without the ranking, the service can stop at the limit.
    for (const row of await client.select(`${PROLOGUE}SELECT DISTINCT ?s WHERE {\n  ${pattern}\n} LIMIT ${cap}`))
      rows.push(row);
    note("could not be ranked in time, so its entities may not be the best known. Narrow its criteria.");
  }
  return [...new Set(rows.flatMap(({ s }) => idOf(s?.value) ?? []))].slice(0, cap);
}

class Gatherer {
  readonly read = new Set<string>();
  /** How often each item is a value. */
  readonly values = new Map<string, number>();
  /** "P106 Q39018" for each value seen. */
  readonly pairs = new Set<string>();
  readonly #client: SparqlClient;
  readonly #fetching: Fetching;
  readonly #mentioned = new Set<string>();
  readonly #nodes = new Set<string>();

  constructor(client: SparqlClient, fetching: Fetching) {
    this.#client = client;
    this.#fetching = fetching;
  }

  async statements(ids: string[], what: string): Promise<void> {
    const { job, progress } = this.#fetching;
    let done = 0;
    for (const batch of chunks(ids, ENTITIES_PER_QUERY)) {
      for (const row of await this.#client.selectFor(batch, statementsQuery)) this.#addStatement(row);
      for (const id of batch) this.read.add(id);
      done += batch.length;
      progress(`Read the statements of ${number(done)} of ${number(ids.length)} ${what}.`);
    }
    job.count(`Wikidata ${what}`, ids.length);
  }

  /** Precisions and units; then the names and types of all that was mentioned; then the names of those types. */
  async details(alsoNamed: string[]): Promise<void> {
    const { job, progress } = this.#fetching;
    for (const batch of chunks([...this.#nodes].sort(), NODES_PER_QUERY)) {
      for (const row of await this.#client.selectFor(batch, valuesQuery)) {
        this.#add(row);
        if (row.p?.value.endsWith("quantityUnit") && idOf(row.o?.value)) this.#mentioned.add(idOf(row.o?.value)!);
      }
    }
    const named = new Set([...this.read, ...this.values.keys(), ...this.#mentioned, ...alsoNamed]);
    const types = new Set<string>();
    const name = async (ids: string[], onType: (id: string, type: string) => void): Promise<void> => {
      for (const batch of chunks(ids.sort(), NODES_PER_QUERY)) {
        for (const row of await this.#client.selectFor(batch, namesQuery)) {
          const [id, type] = [idOf(row.s?.value), idOf(row.o?.value)];
          if (row.p?.value !== `${PROP}direct/${INSTANCE_OF}`) this.#add(row);
          else if (id && type) onType(id, type);
        }
      }
    };
    progress(`Reading the names of ${number(named.size)} entities.`);
    await name([...named], (id, type) => {
      job.names.addType(id, type);
      if (!named.has(type)) types.add(type);
    });
    await name([...types], () => {});
  }

  #add(row: Row): void {
    const triple = tripleOf(row);
    if (triple) rdfTriplesOf(this.#fetching.job).add(triple);
  }

  #addStatement({ s, claim, statement, p, o }: Row): void {
    const property = /\/(P\d+)$/.exec(claim?.value ?? "")?.[1];
    if (!property || !p || !o) return;
    this.#add({ s: statement, p, o });
    if (p.value.endsWith("#rank")) this.#add({ s, p: claim, o: statement });
    if (HOUSEKEEPING.has(property)) return;
    this.#mentioned.add(property);
    const item = p.value === `${PROP}statement/${property}` ? idOf(o.value) : undefined;
    if (item) {
      this.values.set(item, (this.values.get(item) ?? 0) + 1);
      this.pairs.add(`${property} ${item}`);
    }
    const qualifier =
      p.value.startsWith(`${PROP}qualifier/value/`) && PERIOD_PARTS[p.value.slice(p.value.lastIndexOf("/") + 1)];
    if ((qualifier || p.value === `${PROP}statement/value/${property}`) && isIri(o.value)) this.#nodes.add(o.value);
  }
}

function topicsOf(text: string): Preset[] {
  const presets = presetsNamed(text);
  if (presets.length > 0) return presets;
  if (text.includes(":")) return [{ name: "", domain: "", criteria: text, cap: DEFAULT_CAP }];
  const names = [...new Set(PRESETS.flatMap(({ name, domain }) => [domain, name]))].join(", ");
  throw invalid(`${quote(text)} is neither criteria, such as "occupation: emperor", nor a preset (all, ${names}).`);
}

export async function fetchWikidata(client: SparqlClient, fetching: Fetching, request: WikidataRequest): Promise<void> {
  const { job, progress, source } = fetching;
  if (new URL(source.url).hostname.endsWith(".wikidata.org") && !source.contact)
    throw invalid(
      "Wikimedia blocks tools that give it no way to reach their user. Pass your email or web address as --contact.",
    );
  const topics: (Preset & { ids: IdCriterion[] })[] = [];
  for (const topic of new Set(request.topics.flatMap(topicsOf)))
    topics.push({ ...topic, ids: await resolveIds(client, topic.criteria) });

  const members = new Set<string>();
  for (const { name, criteria, ids, cap } of topics) {
    const title = quote(name || criteria);
    const found = await findMembers(client, ids, request.maxEntities ?? cap, (text) =>
      job.notes.push(`${title} ${text}`),
    );
    if (found.length === 0 && topics.length === 1)
      throw invalid(`No entity in Wikidata meets ${title}. Loosen the criteria. ${SCHOLARLY}`);
    if (found.length === 0) job.notes.push(`No entity meets ${title}.`);
    progress(`Found ${number(found.length)} entities for ${title}.`);
    for (const id of found) members.add(id);
  }
  const gatherer = new Gatherer(client, fetching);
  await gatherer.statements([...members].sort(), "entities");
  if (request.neighbours) {
    const all = [...gatherer.values]
      .filter(([id]) => !members.has(id))
      .sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1));
    const taken = all
      .slice(0, Math.min(Math.max(NEIGHBOURS_EACH * members.size, DEFAULT_CAP), MAX_ENTITIES))
      .map(([id]) => id);
    if (taken.length < all.length)
      job.notes.push(
        `Of ${number(all.length)} neighbours, the ${number(taken.length)} most often mentioned were read.`,
      );
    await gatherer.statements(taken.sort(), "neighbours");
  }
  await gatherer.details(topics.flatMap(({ ids }) => ids.flatMap(({ items }) => items)));

  for (const { name, domain, ids } of topics) {
    // The stored criteria list only ids that are in the graph.
    const held = ids.map(({ property, items }) => ({
      property,
      items: items.filter((item) => gatherer.pairs.has(`${property} ${item}`)),
    }));
    if (held.some(({ items }) => items.length === 0)) continue;
    job.builder.addTopic({
      name: name || held.map(({ items }) => items.map((id) => job.names.labelOf(id) ?? id).join(" or ")).join(", "),
      domain,
      criteria: held.map(({ property, items }) => `${property}: ${items.join(" | ")}`).join("; "),
    });
  }
}
