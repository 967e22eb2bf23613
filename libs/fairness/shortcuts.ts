// A chain is worth asking only if answering it takes its first subject and every hop.

import { PART_OF_CITY, SETTLEMENT } from "../english/wording/places.ts";
import { Cardinality } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Study } from "./study.ts";
import { COUNTRY } from "./subjects.ts";

/** An object that has this share of a relation's facts, out of at least so many, can be guessed without the subject. */
const [GUESSABLE, FACTS_TO_GUESS] = [0.2, 100];
const PLACE_RELATION = /\b(place|location|venue|capital)\b|^(born|died|based|headquartered) in$/;

/** Whether a fact is of no use in a chain: its object is the usual one, or is not what a reader would take it for. */
export function isPoorStep(study: Study, fact: number, isLast: boolean, showsWrongAnswers: boolean): boolean {
  const { graph, profile, hasType } = study;
  const { subjects, predicates, objects, relations } = graph.content;
  const [relation, object] = [predicates[fact]!, objects[fact]!];
  if (relations[relation]!.complete) return false;
  const [sharing, all] = [graph.countTo(object, relation), graph.factsWith(relation).length];
  if (all >= FACTS_TO_GUESS && sharing > GUESSABLE * all) return true;
  if (!profile.isExtract) return false;
  const { label, cardinality } = profile.relations[relation]!;
  // What a place is named after shows in its name.
  if (label === "named after") return true;
  if (isLast) {
    // An open relation gives only true statements.
    if (cardinality === Cardinality.OPEN) return true;
    // A false country is told from the subject's origin alone.
    if (showsWrongAnswers && study.links.leadsOutwards(relation) && hasType(object, COUNTRY)) return true;
    // Whichever country it is, it is a member of the United Nations, and its capital is no provincial town.
    return hasType(subjects[fact]!, COUNTRY) && (showsWrongAnswers || sharing >= GUESSABLE * FACTS_TO_GUESS);
  }
  // There are so few continents that one is guessed from almost any subject.
  if (label === "continent") return true;
  // A reader takes "the birthplace of Ann" for a town, and not for its state or one of its districts.
  const isTown = hasType(object, SETTLEMENT) && !hasType(object, PART_OF_CITY) && !hasType(object, COUNTRY);
  return !isTown && PLACE_RELATION.test(label);
}

/** Whether the graph ties a node to some country, and not to this one. */
function isAbroad({ graph, links, hasType }: Study, node: number, country: number): boolean {
  const isCountry = (fact: number): boolean => hasType(graph.content.objects[fact]!, COUNTRY);
  return hasType(country, COUNTRY) && !links.joined(node, country) && graph.factsFrom(node).some(isCountry);
}

/** Whether a hop can be skipped: one knows the continent of a town without its country. */
export function hasShortcut(study: Study, nodes: readonly number[], relations: readonly number[]): boolean {
  const { links, profile, hasType } = study;
  const onlyWidens = (relation: number, i: number): boolean => {
    const before = relations[i - 1];
    if (before === undefined || !links.leadsOutwards(relation)) return false;
    if (links.leadsOutwards(before)) return true;
    if (!profile.isExtract) return false;
    if (hasType(nodes[i]!, COUNTRY)) return true;
    // The country of a birthplace is guessed from a nationality, unless the two differ.
    return PLACE_RELATION.test(profile.relations[before]!.label) && !isAbroad(study, nodes[i - 1]!, nodes[i + 1]!);
  };
  if (relations.some(onlyWidens)) return true;
  // "The country of citizenship of the director of a French film" is guessed from the film's own country.
  return profile.isExtract && nodes.some((node, i) => nodes.slice(i + 2).some((later) => links.joined(node, later)));
}
