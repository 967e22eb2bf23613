// Which entities a name may stand for, and what tells them apart.
import { getOrAdd } from "../../../libs/collections.ts";
import { foldName } from "../../../libs/text/names.ts";
import type { Graph } from "../graph/graph.ts";

/** A name that fits more entities than this is no use, with any qualifier. */
const MAX_NAMESAKES = 50;
/** An entity in this many facts is taken to be the one that its name brings to mind. */
const WELL_KNOWN = 15;

const NONE: readonly number[] = [];

export class Names {
  readonly #graph: Graph;
  readonly #folded: (readonly string[] | undefined)[];
  #bearers: Map<number, number[]> | undefined;

  constructor(graph: Graph) {
    this.#graph = graph;
    this.#folded = new Array(graph.content.nodes.length);
  }

  /** A node's label and then its aliases, folded. */
  of(node: number): readonly string[] {
    let names = this.#folded[node];
    if (!names) {
      const { label, aliases } = this.#graph.node(node);
      names = [foldName(label), ...aliases.flatMap((alias) => foldName(alias) || [])];
      this.#folded[node] = names;
    }
    return names;
  }

  /** How many facts a node is in, which stands for how well known it is. */
  #degreeOf(node: number): number {
    return this.#graph.countFrom(node) + this.#graph.countTo(node);
  }

  /** Whether an entity is in few facts, both outright and for this graph: under its mean. */
  isObscure(node: number): boolean {
    const { entityCount, facts } = this.#graph;
    const mean = (2 * facts.length) / entityCount;
    return node < entityCount && this.#degreeOf(node) < Math.min(WELL_KNOWN, mean);
  }

  /** The other entities that have this one's label: as their label, or as an alias if they are the better known. */
  namesakesOf(node: number): readonly number[] {
    this.#bearers ??= this.#index();
    const bearers = this.#bearers.get(node);
    if (!bearers) return NONE;
    const rivals = (other: number): boolean =>
      other !== node && (this.of(other)[0] === this.of(node)[0] || this.#degreeOf(other) >= this.#degreeOf(node));
    return bearers.filter(rivals);
  }

  /** The description, if it is the entity's own, and then the types that no namesake has, the plainest first. */
  qualifiersOf(node: number, namesakes: readonly number[]): string[] {
    if (namesakes.length > MAX_NAMESAKES) return [];
    const graph = this.#graph;
    const { types, description } = graph.node(node);
    const others = namesakes.map((other) => graph.node(other));
    // "city" does not tell it from a "big city", nor from an entity whose type is not known.
    const lastWord = (type: string): string =>
      foldName(graph.typeLabel(type))
        .replace(/ (of|in) .*/, "")
        .replace(/.* /, "");
    const taken = new Set(others.flatMap((other) => other.types.map(lastWord)));
    const own = others.every((other) => other.types.length > 0)
      ? types.filter((type) => !taken.has(lastWord(type)))
      : [];
    const alike = (other: string): boolean => foldName(other).includes(foldName(description));
    const distinct = description !== "" && !others.some((other) => alike(other.description));
    // "Paul (human)" names nobody in particular.
    const labels = own.map((type) => graph.typeLabel(type)).filter((label) => label && label !== "human");
    labels.sort((a, b) => a.length - b.length);
    // A description is the surer of the two: a town and a commune differ only on paper.
    return [...(distinct ? [description] : []), ...labels];
  }

  /** For each entity whose label several entities bear, all of those. */
  #index(): Map<number, number[]> {
    const graph = this.#graph;
    const first = new Map<string, number>();
    const shared = new Map<number, number[]>();
    const share = (owner: number, entity: number): number[] => {
      const bearers = getOrAdd(shared, owner, () => [owner]);
      bearers.push(entity);
      return bearers;
    };
    for (let entity = 0; entity < graph.entityCount; entity++) {
      const name = foldName(graph.node(entity).label);
      const owner = first.get(name);
      if (owner !== undefined) shared.set(entity, share(owner, entity));
      else if (name) first.set(name, entity);
    }
    // Lower case alone is quick, and finds the aliases that are spelled like a label.
    for (let entity = 0; entity < graph.entityCount; entity++) {
      for (const alias of graph.node(entity).aliases) {
        const owner = first.get(alias.toLowerCase());
        if (owner !== undefined && owner !== entity) share(owner, entity);
      }
    }
    return shared;
  }
}
