// Follows a chain's relations along every path that the whole graph has.
import type { Recorded } from "./facts.ts";
import type { Study } from "./study.ts";

/** Past this many nodes in the middle of a chain, a question about it would be hopeless as well as costly. */
export const MAX_PATHS = 50;

/** The nodes reached after each relation, or undefined when they are too many. */
export function follow(
  { links }: Study,
  from: number,
  relations: readonly number[],
  backwards = false,
): Set<number>[] | undefined {
  const reached: Set<number>[] = [];
  let nodes = new Set([from]);
  for (const relation of backwards ? relations.toReversed() : relations) {
    if (nodes.size > MAX_PATHS) return undefined;
    const next = new Set<number>();
    for (const node of nodes) links.step(node, relation, next, backwards);
    reached.push(next);
    nodes = next;
  }
  return reached;
}

/** What is recorded of one step, from all of `nodes`, that reaches `values` others. */
export function recorded({ graph }: Study, nodes: Iterable<number>, relation: number, values: number): Recorded {
  let [allKnown, lacksValues, count, blank] = [true, false, 0, false];
  for (const node of nodes) {
    const first = graph.factsFrom(node, relation)[0];
    const known = first === undefined ? undefined : graph.qualifiersOf(first).known;
    allKnown &&= known === "all";
    lacksValues ||= known === "some";
    blank ||= known === undefined;
    count++;
  }
  return {
    severalObjects: graph.shapeOf(relation).severalObjects,
    complete: graph.content.relations[relation]!.complete,
    values,
    allKnown,
    // Of two children, one with no recorded birthplace was still born somewhere.
    lacksValues: lacksValues || (blank && count > 1),
  };
}

/** Whether the second relation undoes the first, as in the spouse of the spouse. */
export const undoes = ({ links }: Study, first: number, second: number): boolean =>
  links.inversesOf(first).includes(second) || links.inversesOf(second).includes(first);
