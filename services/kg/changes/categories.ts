import type { Graph } from "../graph/graph.ts";

const MAX_CATEGORIES = 12;
const MAX_FACTS_READ = 200;
const YES_OR_NO = /: (yes|no|true|false)$/i;

/** An entity's types, and the names that it shares with others as a value, as in "family: Camera". Commonest first. */
export function categoriesOf(graph: Graph, id: string): string[] {
  const place = graph.findNode(id);
  if (place === undefined) return [];
  const { predicates, objects, relations } = graph.content;
  const shared = [...graph.factsFrom(place).subarray(0, MAX_FACTS_READ)].flatMap((fact) => {
    const [relation, object] = [predicates[fact]!, objects[fact]!];
    const { label, literal } = graph.node(object);
    const members = graph.countTo(object, relation);
    const isName = label && (!literal || literal.kind === "text");
    return isName && members > 1 ? { name: `${relations[relation]!.label}: ${label}`, members } : [];
  });
  // A table may have dozens of yes/no columns, which must not crowd out its real categories.
  const values = shared
    .sort((a, b) => b.members - a.members)
    .map(({ name }) => name)
    .sort((a, b) => Number(YES_OR_NO.test(a)) - Number(YES_OR_NO.test(b)));
  const types = graph.node(place).types.map((type) => `type: ${graph.typeLabel(type) || type}`);
  return [...new Set([...types, ...values])].slice(0, MAX_CATEGORIES);
}
