// What a graph implies beyond its facts as written: relations read backwards, and places within places.
import { getOrAdd } from "../../../libs/collections.ts";
import type { Graph } from "../graph/graph.ts";
import { evenSample } from "../graph/sort.ts";
import { Containment, WITHIN } from "./containment.ts";

/** A relation implies another backwards when this share of its facts have that other one in return. */
const MIRRORED = 0.3;
const FACTS_SAMPLED = 100;

/** The first of each, read backwards, implies the second. A graph may record one direction only. */
const KNOWN_INVERSES = [
  ..."spouse,sibling,married to,unmarried partner,relative,shares border with,borders,diplomatic relation,twinned administrative body,connects with,adjacent to,opposite of,related to"
    .split(",")
    .map((label) => [label, label]),
  ...["father", "mother"].map((label) => [label, "child"]),
  ...[
    "parent/child",
    "part of/has part",
    "follows/followed by",
    "replaces/replaced by",
    "owned by/owner of",
    "parent organization/subsidiary",
    "broader/narrower",
  ]
    .map((pair) => pair.split("/"))
    .flatMap((pair) => [pair, pair.toReversed()]),
];

/** Whether someone was born in Russia or in the Soviet Union is a matter of words. */
const SUCCEEDS = /^(replaces|replaced by|follows|followed by)$/;

export class Links {
  readonly #graph: Graph;
  readonly #labels: string[];
  readonly #outwards: boolean[];
  readonly #containment: Containment;
  readonly #successions = new Map<number, number[]>();
  #inverses: number[][] | undefined;

  constructor(graph: Graph) {
    this.#graph = graph;
    this.#labels = graph.content.relations.map(({ label }) => label.toLowerCase());
    this.#outwards = this.#labels.map((label) => WITHIN.test(label));
    this.#containment = new Containment(graph);
    const { subjects, objects } = graph.content;
    for (const [relation, label] of this.#labels.entries()) {
      if (!SUCCEEDS.test(label)) continue;
      for (const fact of graph.factsWith(relation))
        getOrAdd(this.#successions, subjects[fact]!, () => []).push(objects[fact]!);
    }
  }

  /** The relations that imply `relation` when read backwards. A symmetric relation is its own. */
  inversesOf(relation: number): readonly number[] {
    this.#inverses ??= this.#findInverses();
    return this.#inverses[relation]!;
  }

  /** Adds the nodes that `node` has the relation to or, `backwards`, that have it to `node`. Stops past `most`. */
  step(node: number, relation: number, into: Set<number>, backwards = false, most: number = Infinity): Set<number> {
    this.#graph.addEnds(node, relation, backwards, into, most);
    for (const inverse of this.inversesOf(relation)) this.#graph.addEnds(node, inverse, !backwards, into, most);
    return into;
  }

  leadsOutwards(relation: number): boolean {
    return this.#outwards[relation]!;
  }

  /** Whether any fact joins the two, in either direction. */
  joined(a: number, b: number): boolean {
    return this.#graph.factsBetween(a, b).length > 0 || this.#graph.factsBetween(b, a).length > 0;
  }

  /** Whether one contains the other, or took its place. */
  nested(a: number, b: number): boolean {
    const succeeds = this.#successions.get(a)?.includes(b) || this.#successions.get(b)?.includes(a);
    return succeeds || this.liesWithin(a, b) || this.liesWithin(b, a);
  }

  liesWithin(inner: number, outer: number): boolean {
    return this.#containment.liesWithin(inner, outer);
  }

  #findInverses(): number[][] {
    const { subjects, predicates, objects } = this.#graph.content;
    const inverses = this.#labels.map((): number[] => []);
    const byLabel = new Map(this.#labels.map((label, relation) => [label, relation]));
    for (const [relation, label] of this.#labels.entries()) {
      const named = KNOWN_INVERSES.flatMap(([from, to]) => (from === label ? to! : []));
      named.push(
        `${label} of`,
        `is ${label} of`,
        ...(/^(?:is )?(.+) of$/
          .exec(label)
          ?.slice(1)
          .flatMap((noun) => [noun, `has ${noun}`]) ?? []),
      );
      if (label.startsWith("has ")) named.push(`${label.slice(4)} of`);
      const implied = new Set(named.flatMap((each) => byLabel.get(each) ?? []));

      const facts = evenSample(this.#graph.factsWith(relation), FACTS_SAMPLED);
      const returns = new Map<number, number>();
      for (const fact of facts) {
        if (subjects[fact] === objects[fact]) continue;
        for (const back of this.#graph.factsBetween(objects[fact]!, subjects[fact]!))
          returns.set(predicates[back]!, (returns.get(predicates[back]!) ?? 0) + 1);
      }
      for (const [other, times] of returns) if (times >= 2 && times >= MIRRORED * facts.length) implied.add(other);
      for (const other of implied) inverses[other]!.push(relation);
    }
    return inverses;
  }
}
