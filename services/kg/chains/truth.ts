// What is true of a fact, and what is false of it, on the whole graph.
import { foldName, mentions } from "../../../libs/domain/names.ts";
import { permutation, type Random } from "../../../libs/random.ts";
import type { Literal, Node } from "../graph/content.ts";
import type { Graph } from "../graph/graph.ts";

/** How many of a relation's facts are tried for wrong answers. */
const MAX_TRIES = 60;
/** Relations by which one thing lies within another: born in Paris, and so in France. */
const WITHIN = /^(country|continent|part of|subclass of|capital of|located (in|on)\b.*)$/;

export type End = "subject" | "object";

/** Every node that answers the question made from `fact`. */
export function trueAnswers(graph: Graph, fact: number, end: End): Uint32Array {
  const { subjects, predicates, objects } = graph.content;
  return end === "object"
    ? graph.factsFrom(subjects[fact]!, predicates[fact]!).map((other) => objects[other]!)
    : graph.factsTo(objects[fact]!, predicates[fact]!).map((other) => subjects[other]!);
}

function sameKind(a: Node, b: Node): boolean {
  if (a.literal || b.literal) {
    const [x, y] = [a.literal, b.literal];
    return x?.kind === y?.kind && x?.unit === y?.unit && x?.precision === y?.precision;
  }
  return a.types.length === 0 || b.types.length === 0 || a.types.some((type) => b.types.includes(type));
}

/** Whether a reader could take one value for the other. */
function tooClose(a: Literal, b: Literal): boolean {
  if (a.kind !== b.kind || a.kind === "text") return false;
  const [x, y] = [Number.parseFloat(a.value), Number.parseFloat(b.value)];
  if (a.kind === "date") return Math.abs(x - y) <= 10 ** Math.max(9 - Math.min(a.precision, b.precision), 0);
  return a.unit !== b.unit || Math.abs(x - y) <= 0.05 * Math.max(Math.abs(x), Math.abs(y));
}

function confusable(a: Node, b: Node): boolean {
  if (a.literal && b.literal && tooClose(a.literal, b.literal)) return true;
  const [x, y] = [foldName(a.label), foldName(b.label)];
  return (
    mentions(x, y) ||
    mentions(y, x) ||
    a.aliases.some((alias) => alias === b.label || b.aliases.includes(alias)) ||
    b.aliases.includes(a.label)
  );
}

function liesWithin(graph: Graph, inner: number, outer: number, depth = 3): boolean {
  const { relations, predicates, objects } = graph.content;
  return graph.factsFrom(inner).some((fact) => {
    if (!WITHIN.test(relations[predicates[fact]!]!.label)) return false;
    return objects[fact] === outer || (depth > 1 && liesWithin(graph, objects[fact]!, outer, depth - 1));
  });
}

/** Up to `wanted` answers that other facts of the relation have, and that are false here. */
export function wrongAnswers(graph: Graph, fact: number, end: End, wanted: number, random: Random): number[] {
  const { subjects, predicates, objects } = graph.content;
  const [answers, givens] = end === "object" ? [objects, subjects] : [subjects, objects];
  const relation = predicates[fact]!;
  const given = givens[fact]!;
  const truths = [...trueAnswers(graph, fact, end)];
  const fits = (candidate: number): boolean =>
    graph.node(candidate).label !== "" &&
    sameKind(graph.node(candidate), graph.node(answers[fact]!)) &&
    candidate !== given &&
    // The relation may be symmetric, so neither direction may hold.
    graph.factOf(given, relation, candidate) === undefined &&
    graph.factOf(candidate, relation, given) === undefined &&
    !truths.some(
      (truth) =>
        confusable(graph.node(truth), graph.node(candidate)) ||
        (end === "object" && (liesWithin(graph, truth, candidate) || liesWithin(graph, candidate, truth))),
    );

  // Drawing facts, not entities, makes each answer wrong about as often as it is right.
  const others = graph.factsWith(relation);
  const shuffled = permutation(others.length, random);
  const found: number[] = [];
  for (let place = 0; place < Math.min(others.length, MAX_TRIES) && found.length < wanted; place++) {
    const candidate = answers[others[shuffled(place)]!]!;
    if (!found.some((other) => confusable(graph.node(other), graph.node(candidate))) && fits(candidate)) {
      found.push(candidate);
    }
  }
  return found;
}
