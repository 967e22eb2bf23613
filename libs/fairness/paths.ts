// Follows a chain's relations along every path that the whole graph has.
import { Fairness } from "../proto/halluhunter/common/v1/settings_pb.ts";
import { Cardinality } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Recorded } from "./facts.ts";
import type { Study } from "./study.ts";
import { COUNTRY } from "./subjects.ts";

/** Past this many nodes in the middle of a chain, a question about it would be hopeless as well as costly. */
export const MAX_PATHS = 50;

/** A subject with more recorded values than this, such as the writers of an anthology, has more than a few. */
const FEW = 3;

/** The nodes reached after each relation, or undefined when they are too many. */
export function follow(
  { links }: Study,
  from: number,
  relations: readonly number[],
  backwards = false,
): Set<number>[] | undefined {
  const reached: Set<number>[] = [];
  for (const relation of backwards ? relations.toReversed() : relations) {
    const most = reached.length < relations.length - 1 ? MAX_PATHS : Number.POSITIVE_INFINITY;
    const next = new Set<number>();
    for (const node of reached.at(-1) ?? [from]) links.step(node, relation, next, backwards, most);
    if (next.size > most) return undefined;
    reached.push(next);
  }
  return reached;
}

/** What is recorded of the step that takes `fact`'s relation from all of `nodes`, and reaches `values` others. */
export function recorded(
  study: Study,
  fact: number,
  nodes: Iterable<number>,
  values: number,
  fairness: Fairness,
): Recorded {
  const { graph, profile } = study;
  const relation = graph.content.predicates[fact]!;
  let allKnown = true;
  let lacksValues = false;
  let blank = false;
  let count = 0;
  for (const node of nodes) {
    const first = graph.firstFrom(node, relation);
    const known = first === undefined ? undefined : graph.qualifiersOf(first).known;
    allKnown &&= known === "all";
    lacksValues ||= known === "some";
    blank ||= known === undefined;
    count++;
  }
  const { cardinality, oneAtATime } = profile.relations[relation]!;
  const lenient = fairness === Fairness.LENIENT;
  const complete = graph.content.relations[relation]!.complete || (allKnown && !lenient && !profile.isPublic);
  const settled = lenient || complete || (oneAtATime && !study.isTimeless(fact));
  // There are too few countries for a wrong one to be safe: a union has many founders.
  const isWider =
    cardinality === Cardinality.FEW && (values > FEW || study.hasType(graph.content.objects[fact]!, COUNTRY));
  return {
    cardinality: settled ? Cardinality.UNSPECIFIED : isWider ? Cardinality.OPEN : cardinality,
    severalObjects: graph.shapeOf(relation).severalObjects,
    complete,
    values,
    allKnown,
    // Of two children, one with no recorded birthplace was still born somewhere.
    lacksValues: lacksValues || (blank && count > 1),
  };
}

/** Whether the second relation undoes the first, as in the spouse of the spouse. */
export const undoes = ({ links }: Study, first: number, second: number): boolean =>
  links.inversesOf(first).includes(second) || links.inversesOf(second).includes(first);
