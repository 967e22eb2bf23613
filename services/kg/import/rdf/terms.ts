import type { Literal } from "../../graph/content.ts";
import { detach, localName, tidy } from "../../graph/labels.ts";
import { dateLiteral, quantityLiteral, textLiteral } from "../../graph/literal.ts";
import type { NameKind } from "../names.ts";
import { shortest } from "../tables/spelling.ts";
import { knownUnit } from "../tables/units.ts";

export const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
export const RDFS = "http://www.w3.org/2000/01/rdf-schema#";
export const OWL = "http://www.w3.org/2002/07/owl#";
export const XSD = "http://www.w3.org/2001/XMLSchema#";
export const SKOS = "http://www.w3.org/2004/02/skos/core#";

/** As in RDF/JS. */
export interface Term {
  termType: string;
  value: string;
  language?: string;
  datatype?: { value: string };
}

export interface Triple {
  subject: Term;
  predicate: Term;
  object: Term;
}

export const inSchemaOrg = (...names: string[]): string[] =>
  names.flatMap((name) => [`http://schema.org/${name}`, `https://schema.org/${name}`]);
export const inDublinCore = (name: string): string[] => [
  `http://purl.org/dc/terms/${name}`,
  `http://purl.org/dc/elements/1.1/${name}`,
];

/** The predicates that name things, the most trusted of each kind first. */
const NAMING: Record<NameKind, string[]> = {
  label: [
    `${SKOS}prefLabel`,
    `${RDFS}label`,
    ...inSchemaOrg("name"),
    "http://xmlns.com/foaf/0.1/name",
    ...inDublinCore("title"),
  ],
  alias: [`${SKOS}altLabel`, ...inSchemaOrg("alternateName"), "http://xmlns.com/foaf/0.1/nick"],
  description: [
    ...inSchemaOrg("description"),
    `${SKOS}definition`,
    `${RDFS}comment`,
    ...inDublinCore("description"),
    `${SKOS}scopeNote`,
  ],
};

export const NAMING_PREDICATES: string[] = Object.values(NAMING).flat();

export function namingOf(predicate: string): { kind: NameKind; trust: number } | undefined {
  for (const [kind, predicates] of Object.entries(NAMING) as [NameKind, string[]][]) {
    if (predicates.includes(predicate)) return { kind, trust: predicates.indexOf(predicate) };
  }
  // Vocabularies often have a label property of their own.
  return /[/#](prefLabel|label)$/.test(predicate) ? { kind: "label", trust: NAMING.label.length } : undefined;
}

const NUMBER = /^(decimal|double|float|\w*integer|(unsigned)?(long|int|short|byte))$/i;
const DATE = /^(date|dateTime|dateTimeStamp|gYear|gYearMonth)$/;

/** Undefined when the value does not fit its datatype, or is blank. */
export function literalOf({ value, datatype }: Term): Literal | undefined {
  const text = detach(tidy(value));
  const iri = datatype?.value ?? "";
  const type = localName(iri);
  if (iri.startsWith(XSD) && DATE.test(type)) return dateLiteral(text.replace(/(?<!T.*)(Z|[+-]\d\d:\d\d)$/, ""));
  // DBpedia gives a quantity's unit as its datatype.
  const unit = iri.startsWith(XSD) ? (NUMBER.test(type) ? "" : undefined) : knownUnit(type);
  if (unit !== undefined)
    return quantityLiteral(text) && quantityLiteral(shortest(text.replace(/^([+-]?)0+(?=\d)/, "$1")), unit);
  if (iri === `${XSD}boolean`) return textLiteral(/^(true|1)$/.test(text) ? "yes" : "no");
  return text ? textLiteral(text) : undefined;
}
