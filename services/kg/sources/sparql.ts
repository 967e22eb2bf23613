// Imports from any SPARQL 1.1 endpoint. Subjects are listed in pages, then read in full so that no value is missed.
import { chunks } from "../../../libs/collections.ts";
import { type Row, tripleOf } from "../import/rdf/results.ts";
import { NAMING_PREDICATES, RDF } from "../import/rdf/terms.ts";
import { rdfTriplesOf } from "../import/rdf/triples.ts";
import type { Fetching, Selection } from "./source.ts";
import { isIri, type SparqlClient, sparqlIri, sparqlString } from "./sparql-client.ts";

const SUBJECTS_PER_PAGE = 5000;
const SUBJECTS_PER_QUERY = 200;

const values = (variable: string, iris: string[]): string =>
  iris.length > 0 ? `VALUES ?${variable} { ${iris.map(sparqlIri).join(" ")} }` : "";

export async function fetchSparql(
  client: SparqlClient,
  { job, progress }: Fetching,
  selection: Selection,
): Promise<void> {
  const { entityTypes, relations } = selection;
  const describing = [...NAMING_PREDICATES, `${RDF}type`];
  const subjectPattern = `${values("type", entityTypes)} ${values("p", relations)} ?s ${entityTypes.length > 0 ? "a ?type ; " : ""}?p ?o`;
  const triples = rdfTriplesOf(job);
  const read = new Set<string>();
  const mentioned = new Set<string>();

  async function describe(subjects: string[], predicates: string[], follow: (row: Row) => boolean): Promise<void> {
    const pattern = (some: string[]): string => `${values("s", some)} ${values("p", predicates)} ?s ?p ?o`;
    const query = (some: string[]): string => `SELECT ?s ?p ?o WHERE { ${pattern(some)} }`;
    const count = (some: string[]): string => `SELECT (COUNT(*) AS ?n) WHERE { ${pattern(some)} }`;
    for (const batch of chunks(subjects, SUBJECTS_PER_QUERY)) {
      const rows = await client.selectFor(batch, query, count);
      for (const row of rows) {
        const triple = tripleOf(row);
        if (!triple) continue;
        triples.add(triple);
        if (!follow(row)) continue;
        mentioned.add(triple.predicate.value);
        if (triple.object.termType === "NamedNode") mentioned.add(triple.object.value);
      }
      triples.endDocument();
    }
    for (const subject of subjects) read.add(subject);
  }

  // Pages go on from the last subject, not from an offset, and end only with an empty one: a short page may be a cap.
  for (let last = ""; ; ) {
    const { rows } = await client.selectPage(
      SUBJECTS_PER_PAGE,
      (limit) =>
        `SELECT DISTINCT ?s WHERE { ${subjectPattern} FILTER(isIRI(?s) && STR(?s) > ${sparqlString(last)}) } ORDER BY STR(?s) LIMIT ${limit}`,
    );
    const subjects = rows.flatMap(({ s }) => (s && !read.has(s.value) ? s.value : []));
    if (subjects.length === 0) break;
    last = subjects.at(-1)!;
    for (const subject of subjects.filter((each) => !isIri(each))) {
      job.builder.skip("subject with a malformed IRI");
      read.add(subject);
    }
    await describe(
      subjects.filter(isIri),
      relations.length > 0 ? [...new Set([...relations, ...describing])] : [],
      () => true,
    );
    progress(`Read ${read.size.toLocaleString("en")} subjects.`);
  }
  // The names and types of what those facts mention, and then the names of those types.
  const unread = (): string[] => [...mentioned].filter((iri) => !read.has(iri) && isIri(iri)).sort();
  await describe(unread(), describing, ({ p }) => p!.value === `${RDF}type`);
  await describe(unread(), describing, () => false);
}
