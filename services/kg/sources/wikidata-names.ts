import { groupBy } from "../../../libs/collections.ts";
import { invalid, quote } from "../../../libs/errors.ts";
import { capitalise } from "../../../libs/text/prose.ts";
import { tidy } from "../graph/labels.ts";
import { RDFS, SKOS } from "../import/rdf/terms.ts";
import { INSTANCE_OF, PROP, WD, WIKIBASE } from "../import/wikibase/vocabulary.ts";
import { parseCriteria } from "../topics/criteria.ts";
import { type SparqlClient, sparqlString } from "./sparql-client.ts";

const MAX_CANDIDATES = 200;
const CANDIDATES_SHOWN = 10;

const PREFIXES = {
  wd: WD,
  wdt: `${PROP}direct/`,
  wikibase: WIKIBASE,
  rdfs: RDFS,
  skos: SKOS,
  schema: "http://schema.org/",
};

export const PROLOGUE = Object.entries(PREFIXES)
  .map(([prefix, iri]) => `PREFIX ${prefix}: <${iri}>\n`)
  .join("");

export interface IdCriterion {
  property: string;
  items: string[];
}

/** The query service matches labels exactly, so the likely spellings are all asked for. */
function spellings(name: string): string {
  const lower = name.toLowerCase();
  const forms = new Set([name, lower, capitalise(lower), lower.split(" ").map(capitalise).join(" ")]);
  return [...forms].flatMap((form) => ["en", "mul"].map((language) => `${sparqlString(form)}@${language}`)).join(" ");
}

/** The one entity of this name that fits `pattern`. A label counts before an alias. */
async function findId(client: SparqlClient, name: string, pattern: string, what: string): Promise<string> {
  for (const naming of ["rdfs:label", "skos:altLabel"]) {
    const rows = await client.select(`${PROLOGUE}SELECT DISTINCT ?entity ?description WHERE {
  VALUES ?name { ${spellings(tidy(name))} }
  ?entity ${naming} ?name .
  FILTER EXISTS { ${pattern} }
  OPTIONAL { ?entity schema:description ?description FILTER(LANG(?description) = "en") }
} LIMIT ${MAX_CANDIDATES}`);
    const found = [...groupBy(rows, ({ entity }) => entity?.value.slice(WD.length) ?? "")]
      .filter(([id]) => /^[PQ]\d+$/.test(id))
      .sort(([a], [b]) => Number(a.slice(1)) - Number(b.slice(1)));
    if (found.length === 1) return found[0]![0];
    if (found.length === 0) continue;
    const shown = found
      .slice(0, CANDIDATES_SHOWN)
      .map(([id, [row]]) => `\n  ${id}  ${tidy(row!.description?.value ?? "(no description)")}`);
    const more = found.length > shown.length ? `\n  and ${found.length - shown.length} more` : "";
    throw invalid(
      `${quote(name)} fits several entities in Wikidata. Write the id of the one you mean:${shown.join("")}${more}`,
    );
  }
  throw invalid(`Wikidata has no ${what} named ${quote(name)}. Check the English spelling, or write its id.`);
}

export async function resolveIds(client: SparqlClient, text: string): Promise<IdCriterion[]> {
  const resolved: IdCriterion[] = [];
  for (const { relation, values } of parseCriteria(text)) {
    const property = /^P\d+$/i.test(relation)
      ? relation.toUpperCase()
      : relation.toLowerCase() === "type"
        ? INSTANCE_OF
        : await findId(client, relation, "?entity wikibase:directClaim []", "property");
    const items: string[] = [];
    // Of all the things called "emperor", only those that are somebody's occupation can be meant.
    const used = `[] wdt:${property} ?entity`;
    for (const value of values) {
      items.push(
        /^Q\d+$/i.test(value) ? value.toUpperCase() : await findId(client, value, used, `value of ${quote(relation)}`),
      );
    }
    resolved.push({ property, items });
  }
  return resolved;
}
