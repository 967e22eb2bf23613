// Wikidata's RDF spreads a statement over several nodes, in any order. They are collected here and joined at the end.
import { getOrAdd, oncePer } from "../../../../libs/collections.ts";
import { detach } from "../../graph/labels.ts";
import { quantityLiteral } from "../../graph/literal.ts";
import type { Period } from "../../graph/qualifiers.ts";
import type { ImportJob } from "../job.ts";
import { namingOf, RDF, type Term, type Triple, XSD } from "../rdf/terms.ts";
import { type Claims, type Statement, statementsOf, textValue, type Value } from "./statements.ts";
import { rdfDate } from "./time.ts";
import { JULIAN, PERIOD_PARTS, PROP, WD, WIKIBASE } from "./vocabulary.ts";

/** Statements, values, references, properties' own vocabulary, and the pages that are about an entity. */
const WIKIMEDIA_NODE =
  /^https?:\/\/(www\.wikidata\.org|wikiba\.se|[\w.-]+\.(wiki(pedia|media|quote|source|books|news|voyage|versity|functions)|wiktionary|mediawiki)\.org)\//;
const PAGE_PREDICATE = /^http:\/\/schema\.org\/(about|inLanguage|isPartOf|name)$|#type$|^http:\/\/wikiba\.se\//;
const ENTITY = /^http:\/\/www\.wikidata\.org\/entity\/([QPL]\d+)$/;

/** A value as RDF gives it twice: simple, and as a node with its precision or unit. */
interface Snaks {
  simple: Term[];
  nodes: string[];
}

interface StatementNode extends Partial<Record<keyof Period | "main", Snaks>> {
  rank?: Statement["rank"];
  noValue?: true;
}

/** Its fields by their names in the Wikibase ontology. */
type ValueNode = Record<string, string | undefined>;

interface Pair {
  statements: Set<string>;
  /** The best values, without their statements. */
  truthy: Term[];
}

const kept = ({ termType, value, language = "", datatype }: Term): Term => ({
  ...{ termType, value: detach(value), language },
  ...(datatype && { datatype: { value: datatype.value } }),
});

function simpleValue({ termType, value, language = "", datatype }: Term): Value {
  if (termType !== "Literal") return ENTITY.exec(value)?.[1] ?? { missing: "unknown value" };
  if (datatype?.value === `${XSD}dateTime`) return rdfDate(value, undefined, false) ?? { missing: "unreadable value" };
  // A number without its node may have had a unit.
  if (datatype?.value === `${XSD}decimal`) return { missing: "unreadable value" };
  return textValue(value, language);
}

/** For a property that the source does not describe. A plain string is most often an identifier, so it gets no type. */
function datatypeOf({ termType, value, language, datatype }: Term): string {
  if (termType !== "Literal") return ENTITY.exec(value)?.[1]?.startsWith("Q") ? "WikibaseItem" : "";
  if (language) return "Monolingualtext";
  return datatype?.value === `${XSD}dateTime` ? "Time" : datatype?.value === `${XSD}decimal` ? "Quantity" : "";
}

class WikibaseRdf {
  readonly #entities = new Map<string, Map<string, Pair>>();
  readonly #statements = new Map<string, StatementNode>();
  readonly #values = new Map<string, ValueNode>();
  readonly #datatypes = new Map<string, string>();

  constructor(job: ImportJob) {
    const statements = statementsOf(job);
    job.atEnd(() => {
      for (const [id, pairs] of this.#entities)
        statements.add(
          id,
          [...pairs].map(([property, pair]) => this.#claims(property, pair)),
        );
    });
  }

  /** Whether the triple is Wikidata's own. An entity's names are not: they are read as in any RDF. */
  take({ subject, predicate, object }: Triple): boolean {
    const [node, iri] = [subject.value, predicate.value];
    if (subject.termType !== "NamedNode" || !WIKIMEDIA_NODE.test(node)) return false;
    if (!node.includes("wikidata.org/") && !node.includes("wikiba.se/")) return PAGE_PREDICATE.test(iri);
    const [, role, property] = iri.startsWith(PROP) ? (/^(.*?)\/?(P\d+)$/.exec(iri.slice(PROP.length)) ?? []) : [];
    const id = ENTITY.exec(node)?.[1];
    if (id) {
      if (role === "") this.#pair(id, property!).statements.add(detach(object.value));
      else if (role === "direct") this.#pair(id, property!).truthy.push(kept(object));
      else if (iri === `${WIKIBASE}propertyType`) this.#datatypes.set(id, object.value.slice(WIKIBASE.length));
      // A company's own graph may say things about Wikidata's entities.
      else return !namingOf(iri) && (WIKIMEDIA_NODE.test(iri) || /^http:\/\/(schema\.org|www\.w3\.org)\//.test(iri));
    } else if (node.includes("/statement/")) this.#aboutStatement(node, iri, role, property, object);
    else if (node.includes("/value/") && iri.startsWith(WIKIBASE)) {
      getOrAdd(this.#values, detach(node), (): ValueNode => ({}))[detach(iri.slice(WIKIBASE.length))] = detach(
        object.value,
      );
    }
    return true;
  }

  #pair(id: string, property: string): Pair {
    const pairs = getOrAdd(this.#entities, id, () => new Map());
    return getOrAdd(pairs, property, () => ({ statements: new Set(), truthy: [] }));
  }

  #aboutStatement(
    node: string,
    iri: string,
    role: string | undefined,
    property: string | undefined,
    object: Term,
  ): void {
    const statement = this.#statements.get(node) ?? {};
    if (!this.#statements.has(node)) this.#statements.set(detach(node), statement);
    if (iri === `${WIKIBASE}rank`) {
      statement.rank = object.value.endsWith("PreferredRank")
        ? "preferred"
        : object.value.endsWith("DeprecatedRank")
          ? "deprecated"
          : "normal";
    } else if (iri === `${RDF}type` && object.value.startsWith(`${PROP}novalue/`)) statement.noValue = true;
    const [, kind, full] = /^(statement|qualifier)(\/value)?$/.exec(role ?? "") ?? [];
    const part = kind === "statement" ? "main" : kind ? PERIOD_PARTS[property!] : undefined;
    if (!part) return;
    statement[part] ??= { simple: [], nodes: [] };
    if (full) statement[part].nodes.push(detach(object.value));
    else statement[part].simple.push(kept(object));
  }

  #valuesOf(snaks: Snaks | undefined): Value[] {
    const { simple = [], nodes = [] } = snaks ?? {};
    const full = [...new Set(nodes)].flatMap((node): Value[] => {
      const {
        timeValue,
        timePrecision,
        timeCalendarModel,
        quantityAmount = "",
        quantityUnit = "",
        ...bounds
      } = this.#values.get(node) ?? {};
      const literal = timeValue
        ? rdfDate(timeValue, timePrecision ? Number(timePrecision) : undefined, timeCalendarModel === WD + JULIAN)
        : quantityLiteral(
            quantityAmount,
            quantityUnit.slice(WD.length),
            bounds.quantityLowerBound,
            bounds.quantityUpperBound,
          );
      return literal ? [literal] : [];
    });
    return full.length > 0
      ? [...full, ...simple.filter(({ termType }) => termType !== "Literal").map(simpleValue)]
      : simple.map(simpleValue);
  }

  #claims(property: string, { statements: nodes, truthy }: Pair): Claims {
    const described = [...nodes]
      .map((node) => this.#statements.get(node))
      .filter((node) => node?.rank) as StatementNode[];
    const whole = described.length === nodes.size && nodes.size > 0;
    const statements = described.map(
      (node): Statement => ({
        rank: node.rank!,
        value: this.#valuesOf(node.main)[0] ?? { missing: node.noValue ? "no value" : "unknown value" },
        when: { start: this.#valuesOf(node.start), end: this.#valuesOf(node.end), time: this.#valuesOf(node.time) },
      }),
    );
    const terms = described.flatMap((node) => node.main?.simple ?? []);
    const stated = new Set(terms.map(({ value }) => value));
    for (const term of whole ? [] : truthy.filter(({ value }) => !stated.has(value))) {
      statements.push({ rank: "normal", value: simpleValue(term), when: { start: [], end: [], time: [] } });
    }
    const datatype = this.#datatypes.get(property) ?? [...terms, ...truthy].map(datatypeOf).find(Boolean) ?? "";
    return { property, datatype, statements, whole };
  }
}

export const wikibaseRdfOf: (job: ImportJob) => WikibaseRdf = oncePer((job) => new WikibaseRdf(job));
