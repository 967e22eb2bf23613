import { getOrAdd, oncePer } from "../../../../libs/collections.ts";
import { detach, tidy } from "../../graph/labels.ts";
import type { ImportJob } from "../job.ts";
import { languageRank } from "../names.ts";
import { wikibaseRdfOf } from "../wikibase/rdf.ts";
import { inDublinCore, inSchemaOrg, literalOf, namingOf, OWL, RDF, RDFS, SKOS, type Triple, XSD } from "./terms.ts";

const FOAF = "http://xmlns.com/foaf/0.1/";
const LINKS = new Set([
  ...inSchemaOrg("url", "image", "logo", "sameAs", "identifier", "mainEntityOfPage"),
  ...["homepage", "page", "depiction", "img", "mbox", "isPrimaryTopicOf"].map((name) => FOAF + name),
  ...["exactMatch", "closeMatch", "hiddenLabel", "inScheme"].map((name) => SKOS + name),
  ...inDublinCore("identifier"),
]);
const TRAITS: Record<string, "complete" | "identifying" | undefined> = {
  [`${OWL}FunctionalProperty`]: "complete",
  [`${OWL}InverseFunctionalProperty`]: "identifying",
};

/** Standard predicates whose own names do not make a sentence. */
const LABELS = new Map([
  ...["broader", "narrower", "related"].map((name) => [SKOS + name, `${name} concept`] as const),
  [`${RDFS}subClassOf`, "subclass of"],
]);

const isVocabulary = (iri: string): boolean =>
  [RDF, RDFS, OWL].some((namespace) => iri.startsWith(namespace)) &&
  iri !== `${RDFS}subClassOf` &&
  iri !== `${RDF}value`;

/** What a predicate is for, worked out once. */
interface Role {
  id: string;
  naming: ReturnType<typeof namingOf>;
  skipped: string | undefined;
}

class RdfTriples {
  readonly #job: ImportJob;
  readonly #roles = new Map<string, Role>();
  readonly #ids = new Map<string, string>();
  /** Blank nodes have no lasting id. One with a name serves as a value, under that name. */
  #blankValues: [subject: string, relation: string, node: string][] = [];
  readonly #blankNames = new Map<string, string>();

  constructor(job: ImportJob) {
    this.#job = job;
  }

  add(triple: Triple): void {
    const { builder, names } = this.#job;
    this.#job.count("RDF triples");
    if (wikibaseRdfOf(this.#job).take(triple)) return;
    const { subject, predicate, object } = triple;
    const { id: relation, naming, skipped } = this.#roleOf(predicate.value);
    const language = languageRank(object.language ?? "");
    if (subject.termType !== "NamedNode") {
      const name =
        naming?.kind === "label" && object.termType === "Literal" && language !== undefined ? tidy(object.value) : "";
      const earlier = this.#blankNames.get(subject.value) ?? name;
      if (name) this.#blankNames.set(subject.value, [name, earlier].sort()[0]!);
      else builder.skip("about a blank node or a quoted triple");
      return;
    }
    const id = this.#id(subject.value);
    if (naming && object.termType === "Literal") {
      if (language === undefined) builder.skip("in another language");
      else names.add(id, naming.kind, object.value, language * 100 + naming.trust);
    } else if (predicate.value === `${RDF}type` && object.termType === "NamedNode") {
      if (TRAITS[object.value]) names.addRelation(id, TRAITS[object.value]);
      else if (!isVocabulary(object.value)) names.addType(id, this.#id(object.value));
    } else if (skipped) builder.skip(skipped);
    else if (object.termType === "NamedNode") builder.addFact(id, relation, this.#id(object.value));
    else if (object.termType === "BlankNode") this.#blankValues.push([id, relation, object.value]);
    else if (language === undefined) builder.skipValue(id, relation, "in another language");
    else if (object.datatype?.value === `${XSD}anyURI` || /^https?:\/\/\S+$/.test(object.value))
      builder.skip("identifier, URL or media");
    else {
      const literal = object.termType === "Literal" ? literalOf(object) : undefined;
      if (literal) builder.addFact(id, relation, literal);
      else builder.skipValue(id, relation, "unreadable value");
    }
  }

  /** Ends a file or a page of results. A blank node's label means nothing outside it. */
  endDocument(): void {
    const { builder, names } = this.#job;
    for (const [subject, relation, node] of this.#blankValues) {
      const name = this.#blankNames.get(node);
      if (name) {
        builder.addFact(subject, relation, name);
        names.add(name, "label", name, 0);
      } else builder.skipValue(subject, relation, "blank node without a name");
    }
    this.#blankValues = [];
    this.#blankNames.clear();
  }

  #id(iri: string): string {
    let id = this.#ids.get(iri);
    if (id === undefined) {
      id = detach(tidy(iri).replace(/^http:\/\/www\.wikidata\.org\/entity\//, "")) || "#";
      if (this.#ids.size >= 2 ** 20) this.#ids.clear();
      this.#ids.set(detach(iri), id);
    }
    return id;
  }

  #roleOf(predicate: string): Role {
    return getOrAdd(this.#roles, predicate, () => {
      const id = this.#id(predicate);
      this.#job.names.addRelation(id);
      this.#job.names.add(id, "label", LABELS.get(predicate) ?? "", -1);
      const skipped = LINKS.has(predicate)
        ? "identifier, URL or media"
        : isVocabulary(predicate)
          ? "about the vocabulary"
          : undefined;
      return { id, naming: namingOf(predicate), skipped };
    });
  }
}

export const rdfTriplesOf: (job: ImportJob) => RdfTriples = oncePer((job) => new RdfTriples(job));
