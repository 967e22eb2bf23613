// The values that a fact could be confused with: those of a similar subject, or of a similar relation of its own subject.
import { getOrAdd, groupBy, oncePer } from "../../../libs/collections.ts";
import { foldName } from "../../../libs/text/names.ts";
import type { Graph } from "../graph/graph.ts";
import { type Alternative, alternativeOf } from "./former.ts";

/** With more siblings than this, some sibling has nearly any value. */
const MAX_SIBLINGS = 12;
/** A word that more subjects have, such as "University", makes none of them siblings. */
const MAX_SHARING = 500;
/** In a table of this many rows, such as a list of plans or regions, every row is a sibling. */
const FEW_ROWS = 6;
/** A sibling's value is left out if a wrong guess would hit some sibling's more often than this. */
const MAX_CHANCE = 0.25;
const FAMILY = /\b(?:family|category|series|range|line)\b/i;
const MINOR = /^(?:of|the|in|for|and|an?|per|by|to|on|at|date|place|number|has)$/;

const wordsIn = (label: string): string[] =>
  [...new Set(foldName(label).split(" "))].filter((word) => word && !MINOR.test(word));

interface RelationIndex {
  /** The subjects that have the relation, by each word of their labels. */
  byWord: Map<string, number[]>;
  /** How many different values it has. */
  values: number;
}

const indexesOf = oncePer((_: Graph) => new Map<number, RelationIndex>());

function indexOf(graph: Graph, relation: number): RelationIndex {
  return getOrAdd(indexesOf(graph), relation, () => {
    const { subjects, objects } = graph.content;
    const facts = graph.factsWith(relation);
    const byWord = new Map<string, number[]>();
    for (const subject of new Set(facts.map((fact) => subjects[fact]!))) {
      for (const word of wordsIn(graph.node(subject).label)) getOrAdd(byWord, word, () => []).push(subject);
    }
    return { byWord, values: new Set(facts.map((fact) => objects[fact]!)).size };
  });
}

/** The subjects most like this one, by their names and their family. Those that are equally alike come all or not at all. */
function siblingsOf(graph: Graph, subject: number, relation: number): number[] {
  const { subjects, predicates, objects, relations } = graph.content;
  const likeness = new Map<number, number>();
  const add = (others: Iterable<number>, amount: number): void => {
    for (const other of others) if (other !== subject) likeness.set(other, (likeness.get(other) ?? 0) + amount);
  };
  const words = wordsIn(graph.node(subject).label);
  for (const word of words) {
    const sharing = indexOf(graph, relation).byWord.get(word) ?? [];
    if (sharing.length <= MAX_SHARING) add(sharing, 1 / words.length);
  }
  if (relations[relation]!.complete) {
    const groups = [...graph.factsFrom(subject)]
      .filter((fact) => FAMILY.test(relations[predicates[fact]!]!.label))
      .map((fact) => graph.factsTo(objects[fact]!, predicates[fact]!));
    for (const facts of groups)
      if (facts.length <= MAX_SHARING)
        add(
          facts.map((fact) => subjects[fact]!),
          0.5,
        );
    const rows = graph.factsWith(relation);
    if (rows.length <= FEW_ROWS) add(new Set(rows.map((fact) => subjects[fact]!)), 0.5);
  }
  // One word of three, as in a person's given name, is too little.
  const alike = [...likeness].filter(([, score]) => score >= (relations[relation]!.complete ? 0.3 : 0.5));
  const ranks = groupBy(
    alike.sort((a, b) => b[1] - a[1] || a[0] - b[0]),
    ([, score]) => score.toFixed(2),
  );
  const siblings: number[] = [];
  for (const rank of ranks.values()) {
    if (siblings.length + rank.length > MAX_SIBLINGS) break;
    siblings.push(...rank.map(([other]) => other));
  }
  return siblings;
}

/** The subject's facts of a relation like this one: "annual price" beside "monthly price", or one region's beside another's. */
function variantsOf(graph: Graph, fact: number): number[] {
  const { subjects, predicates, objects, relations } = graph.content;
  const words = wordsIn(relations[predicates[fact]!]!.label);
  const kindOf = (each: number): string | undefined => graph.node(objects[each]!).literal?.kind;
  const variants = [...graph.factsFrom(subjects[fact]!).subarray(0, MAX_SHARING)].filter((other) => {
    if (predicates[other] === predicates[fact] || kindOf(other) !== kindOf(fact)) return false;
    const theirs = wordsIn(relations[predicates[other]!]!.label);
    return 2 * theirs.filter((word) => words.includes(word)).length >= Math.max(words.length, theirs.length - 1, 1);
  });
  return relations[predicates[fact]!]!.complete && variants.length <= MAX_SIBLINGS ? variants : [];
}

/** How often a wrong guess that is like `value` would hit one of `values`. */
function chanceOf(graph: Graph, fact: number, value: number, values: number[]): number {
  const { predicates, objects } = graph.content;
  const { label, literal } = graph.node(value);
  if (literal?.kind !== "quantity") {
    // Nobody guesses a day, a code or an address.
    if (literal?.kind === "date" ? literal.precision > 9 : /[\d@]/.test(label)) return 0;
    return values.length / (literal?.kind === "date" ? 20 : Math.max(indexOf(graph, predicates[fact]!).values - 1, 1));
  }
  // A guess lies between half and twice the size, and is as round as the value: 30 and 129 go in steps of ten.
  const numberOf = (node: number): number => Math.abs(Number(graph.node(node).literal?.value));
  const stepOf = (number: number): number =>
    number >= 20 && /^\d*[09]$/.test(String(number)) ? 10 : 10 ** -(String(number).split(".")[1]?.length ?? 0);
  const size = Math.max(numberOf(value), numberOf(objects[fact]!) || 0);
  const step = stepOf(numberOf(value));
  const near = values.map(numberOf).filter((other) => stepOf(other) >= step && other >= size / 2 && other <= 2 * size);
  return (Math.max(near.length, 1) * step) / (1.5 * size);
}

/** When the fact's subject was asked for, a sibling's name is itself the wrong value. */
export function siblingValues(graph: Graph, fact: number, backwards: boolean): Alternative[] {
  const { subjects, predicates, objects, relations } = graph.content;
  const [subject, relation] = [subjects[fact]!, predicates[fact]!];
  const siblings = siblingsOf(graph, subject, relation);
  if (backwards) {
    const isChance = siblings.length > MAX_CHANCE * (graph.factsWith(relation).length - 1);
    return isChance
      ? []
      : siblings.map((other) => ({ ...alternativeOf(graph, other), sibling: graph.node(other).label }));
  }
  const facts = [
    ...variantsOf(graph, fact),
    ...siblings.flatMap((other) => [...graph.factsFrom(other, relation).subarray(0, MAX_SIBLINGS)]),
  ];
  const wrong = facts.filter((other) => graph.factOf(subject, relation, objects[other]!) === undefined);
  const byValue = groupBy(wrong, (other) => objects[other]!);
  const values = [...byValue.keys()];
  return [...byValue].flatMap(([value, [closest, ...rest]]) => {
    // A value that many unrelated subjects have too, such as a usual warranty, points to none of them.
    const isCommon = graph.countTo(value, relation) > 2 * (rest.length + 1);
    if (isCommon || chanceOf(graph, fact, value, values) > MAX_CHANCE) return [];
    const { label } = graph.node(subjects[closest!]!);
    const sibling =
      predicates[closest!] === relation
        ? label
        : `${label}, ${relations[predicates[closest!]!]!.label.replace(/: ….*/, "")}`;
    return { ...alternativeOf(graph, value), sibling };
  });
}
