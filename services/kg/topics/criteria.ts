// Criteria such as "occupation: emperor; country of citizenship: France | Austria".
import { invalid, quote } from "../../../libs/errors.ts";
import { foldName } from "../../../libs/text/names.ts";
import { didYouMean, nearest } from "../../../libs/text/nearest.ts";
import type { Literal, Node } from "../graph/content.ts";
import type { Graph } from "../graph/graph.ts";

const MAX_CRITERIA_CHARS = 2000;
const TYPE_NAMES = new Set(["type", "instance of", "p31"]);

/** As written. An entity must meet every criterion, by any of its values. */
export interface Criterion {
  relation: string;
  values: string[];
}

/** By ids. An entity meets it by having one of the types, or one of the relations to one of the objects. */
export interface Condition {
  types: string[];
  relations: string[];
  objects: string[];
}

export function parseCriteria(text: string): Criterion[] {
  if (text.length > MAX_CRITERIA_CHARS) throw invalid(`Criteria may be at most ${MAX_CRITERIA_CHARS} characters long.`);
  const parts = text.split(";").filter((part) => part.trim());
  return (parts.length > 0 ? parts : [text]).map((part) => {
    // Ids may hold colons of their own, so one followed by a space is preferred.
    const colon = part.includes(": ") ? part.indexOf(": ") : part.indexOf(":");
    const relation = part.slice(0, Math.max(colon, 0)).trim();
    const values = part
      .slice(colon + 1)
      .split("|")
      .flatMap((value) => value.trim() || []);
    if (!relation || values.length === 0) {
      throw invalid(`${quote(part.trim())} is not a criterion. Write one as "occupation: emperor".`);
    }
    return { relation, values };
  });
}

function idsNamed(items: readonly Pick<Node, "id" | "label" | "literal">[], name: string): string[] {
  const folded = foldName(name);
  // Normalising a name drops signs and decimal points, so literals are compared exactly: -5 is not 5.
  const fits = (label: string, literal: Literal | undefined): boolean =>
    literal?.kind === "quantity" ? label === name : folded !== "" && foldName(label) === folded;
  return items.filter(({ id, label, literal }) => id === name || fits(label, literal)).map(({ id }) => id);
}

/** Criteria that hold in this graph, and end in `value` if that is one of its objects. */
export function exampleCriteria(graph: Graph, value: string): string {
  const { nodes, relations, predicates, objects } = graph.content;
  const [id] = idsNamed(nodes, value);
  const named = id === undefined ? undefined : graph.findNode(id);
  const fact =
    (named === undefined ? undefined : graph.factsTo(named)[0]) ??
    objects.findIndex((node) => node < graph.entityCount);
  return fact < 0 ? "type: product" : `${relations[predicates[fact]!]!.label}: ${graph.node(objects[fact]!).label}`;
}

export function resolveCriteria(graph: Graph, criteria: Criterion[]): Condition[] {
  const { nodes, relations, types } = graph.content;
  return criteria.map(({ relation, values }) => {
    const byType = TYPE_NAMES.has(foldName(relation));
    const condition: Condition = { types: [], relations: idsNamed(relations, relation), objects: [] };
    if (condition.relations.length === 0 && !byType) {
      const mend = didYouMean(
        nearest(
          relation,
          relations.map(({ label }) => label),
        ),
      );
      throw invalid(
        `The graph has no relation ${quote(relation)}. ${mend ?? `Use a relation's label or id, or "type".`}`,
      );
    }
    for (const value of values) {
      const asTypes = byType ? idsNamed(types, value) : [];
      const asObjects = condition.relations.length > 0 ? idsNamed(nodes, value) : [];
      if (asTypes.length + asObjects.length === 0) {
        const mend = didYouMean(
          nearest(
            value,
            (byType ? types : nodes).map(({ label }) => label),
          ),
        );
        throw invalid(
          `The graph has no ${byType ? "type" : "entity"} ${quote(value)}. ${mend ?? "Use its label or id."}`,
        );
      }
      condition.types.push(...asTypes);
      condition.objects.push(...asObjects);
    }
    return condition;
  });
}

/** Whether a fact is one by which its subject meets a condition. */
export function definingTest(graph: Graph, conditions: Condition[]): (fact: number) => boolean {
  const { relations, predicates, objects } = graph.content;
  const sets = conditions.map((each) => ({ relations: new Set(each.relations), objects: new Set(each.objects) }));
  return (fact) =>
    sets.some(
      (set) => set.relations.has(relations[predicates[fact]!]!.id) && set.objects.has(graph.node(objects[fact]!).id),
    );
}
