// Decides, once for each relation of a graph, how many values a subject has in the world and whether to ask about it.
import { type Curated, curatedFor, isOverruled, OFTEN_SEVERAL } from "../english/wording/relations.ts";
import { Cardinality } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Skip } from "./facts.ts";
import * as words from "./relation-words.ts";
import type { GraphProfile, Study } from "./study.ts";

/** The ids of Wikidata's and DBpedia's relations. */
const PUBLIC_ID = /(^|[/:])P\d+$|^db[op]:|dbpedia\.org/;
/** A graph with this many of Wikidata's open relations is an extract of it, whatever its ids. */
const OPEN_RELATIONS_IN_EXTRACT = 3;
/** The facts and the share of subjects with several values that show an unlisted relation to have few values. */
const [FACTS_TO_SHOW_FEW, SELDOM_SEVERAL] = [100, 0.05];
/** A listed relation that has several values more often than this is used for something wider in this graph. */
const MOSTLY_SEVERAL = 0.5;
/** With fewer distinct objects, a wrong answer drawn from them is too often a true one that the graph lacks. */
const OBJECTS_TO_DRAW_FROM = 30;
/** A relation with under 30 facts, in a graph 10,000 times that size, is one that its own editors seldom use. */
const [RARE_FACTS, RARE_SHARE] = [30, 1e-4];

interface Observed {
  label: string;
  description: string;
  curated: Curated;
  facts: number;
  severalObjects: number;
  hasManyObjects: boolean;
  /** The kind of literal that its first fact has. */
  literal: string | undefined;
}

const isListed = (label: string): boolean =>
  [words.ONE_VALUE, words.ROUGHLY_ONE_VALUE, words.FEW_VALUES].some((list) => list.test(label));

/** In a graph of the user's own, the shape is believed unless the name says that the values are open. */
function cardinalityInOwnGraph(relation: Observed): Cardinality {
  const { label, curated, severalObjects } = relation;
  if (curated.unrecorded || words.matches(words.OPEN, relation)) return Cardinality.OPEN;
  if (severalObjects <= OFTEN_SEVERAL && (!curated.values || isOverruled(curated, relation)))
    return Cardinality.UNSPECIFIED;
  return isListed(label) && severalObjects <= MOSTLY_SEVERAL ? Cardinality.FEW : Cardinality.OPEN;
}

/** An extract may keep one value of many, so its shape can only count against a relation. */
function cardinalityInExtract(relation: Observed, shapeIsKept: boolean): Cardinality {
  const { label, description, curated, facts, severalObjects, hasManyObjects, literal } = relation;
  if (severalObjects > MOSTLY_SEVERAL) return Cardinality.OPEN;
  if (words.ONE_VALUE.test(label)) return Cardinality.UNSPECIFIED;
  if (words.ROUGHLY_ONE_VALUE.test(label)) return hasManyObjects ? Cardinality.ROUGHLY_ONE : Cardinality.OPEN;
  if (words.FEW_VALUES.test(label)) return hasManyObjects ? Cardinality.FEW : Cardinality.OPEN;
  if (curated.values || curated.unrecorded || curated.changes || curated.category) return Cardinality.OPEN;
  if (literal && severalObjects > OFTEN_SEVERAL) return Cardinality.OPEN;
  // A founding or a closing takes time, and sources date it by different steps.
  if (literal) return literal === "date" ? Cardinality.ROUGHLY_ONE : Cardinality.UNSPECIFIED;
  const saidOpen = words.matches(words.OPEN, relation) || words.PLURAL_DESCRIPTION.test(description);
  const shownFew = shapeIsKept && hasManyObjects && facts >= FACTS_TO_SHOW_FEW && severalObjects <= SELDOM_SEVERAL;
  return shownFew && !saidOpen ? Cardinality.FEW : Cardinality.OPEN;
}

function reasonToSkip(relation: Observed, isExtract: boolean, allFacts: number): Skip | undefined {
  const { label, curated, facts, literal } = relation;
  if (isListed(label)) return undefined;
  if (words.matches(words.IDENTIFIER, relation)) return "identifier or code";
  if (/^(instance|subclass) of$/.test(label)) return "statement about a class";
  // A company's "collection" or "list price" is a fact like any other.
  if (!isExtract) return /^(cites work|stated in|described (by|at) \w+)$/.test(label) ? "bookkeeping" : undefined;
  if (literal === "text") return "identifier or code";
  if (words.matches(words.CLASSIFYING, relation)) return "statement about a class";
  if (words.matches(words.BOOKKEEPING, relation)) return "bookkeeping";
  const isCurated = Object.keys(curated).length > 0;
  if (words.VAGUE.label.test(label) || (!isCurated && words.matches(words.VAGUE, relation))) return "vague relation";
  if (words.matches(words.MINUTIAE, relation)) return "seldom asked";
  return !isCurated && !literal && facts < Math.min(RARE_FACTS, RARE_SHARE * allFacts) ? "seldom asked" : undefined;
}

function observe(graph: Study["graph"], relation: number): Observed {
  const { relations, objects } = graph.content;
  const { label, description } = relations[relation]!;
  const facts = graph.factsWith(relation);
  const distinct = new Set<number>();
  const hasManyObjects = facts.some((fact) => distinct.add(objects[fact]!).size >= OBJECTS_TO_DRAW_FROM);
  return {
    label: label.toLowerCase(),
    // What follows the first clause is advice to editors, often about other relations.
    description: description.toLowerCase().replace(/(;|\. | [([](?!s\))).*/, ""),
    curated: curatedFor(label),
    facts: facts.length,
    severalObjects: graph.shapeOf(relation).severalObjects,
    hasManyObjects,
    literal: graph.node(objects[facts[0]!]!).literal?.kind,
  };
}

export function profileGraph(graph: Study["graph"]): GraphProfile {
  const { relations, subjects } = graph.content;
  const observed = relations.map((_, relation) => observe(graph, relation));
  const open = observed.filter(
    ({ label, curated }, i) =>
      !relations[i]!.complete && (curated.unrecorded || (curated.values && words.OPEN.label.test(label))),
  );
  const isPublic = relations.filter(({ id }) => PUBLIC_ID.test(id)).length > relations.length / 2;
  const isExtract = isPublic || open.length >= OPEN_RELATIONS_IN_EXTRACT;
  // If even casts and occupations have one value each, the graph has been thinned.
  const shapeIsKept = open.some(({ severalObjects }) => severalObjects > OFTEN_SEVERAL);
  return {
    isPublic,
    isExtract,
    relations: observed.map((relation, i) => {
      const { label, curated, literal } = relation;
      const { complete, identifying } = relations[i]!;
      const cardinality = isExtract ? cardinalityInExtract(relation, shapeIsKept) : cardinalityInOwnGraph(relation);
      const wanted = complete || (!isExtract && identifying !== undefined);
      return {
        label,
        curated,
        cardinality: complete ? Cardinality.UNSPECIFIED : cardinality,
        oneAtATime:
          curated.values === "successive" ||
          literal === "quantity" ||
          (!isExtract && !curated.values && !words.matches(words.OPEN, relation)),
        skip: wanted ? undefined : reasonToSkip(relation, isExtract, subjects.length),
      };
    }),
  };
}
