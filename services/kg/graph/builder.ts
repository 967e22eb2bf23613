import { addCount, byCodeUnit, getOrAdd } from "../../../libs/collections.ts";
import { today } from "../../../libs/days.ts";
import { type Place, placeText } from "../../../libs/domain/evidence.ts";
import { invalid } from "../../../libs/errors.ts";
import {
  type EntityType,
  type GraphContent,
  type Literal,
  type Node,
  nodeKey,
  type Relation,
  type Topic,
} from "./content.ts";
import type { Evidence, GraphEvidence } from "./evidence.ts";
import { entityLabel, relationLabel } from "./labels.ts";
import { literalNode } from "./literal.ts";
import {
  type FactQualifiers,
  PLAIN,
  type Qualifiers,
  QualifierTable,
  qualifiersKey,
  settlePair,
} from "./qualifiers.ts";
import { count, groupByKey } from "./sort.ts";
import { type DatedRow, holdsOn, inTimeOrder, timelineOn } from "./timeline.ts";

const MAX_FACTS = 20_000_000;
/** Just under what a JavaScript Map can hold. */
export const MAX_NODES = 16_000_000;

const tooLarge = (): Error =>
  invalid(`A graph holds at most ${MAX_FACTS} facts and ${MAX_NODES} entities. Split it by topic.`);

const NONE: readonly string[] = [];

/** Subject, relation, object, qualifiers and evidence. */
const FIELDS = 5;

const canonical = (list: readonly string[]): readonly string[] =>
  list.length === 0 ? NONE : list.length === 1 ? [list[0]!] : [...new Set(list)].sort(byCodeUnit);

/** Assigns a number to each key, in order of first use. Each group has keys of its own. */
class Register<T> {
  readonly #groups: Map<string, number>[];
  readonly items: T[] = [];

  constructor(groups = 1) {
    this.#groups = Array.from({ length: groups }, () => new Map());
  }

  find(key: string, group = 0): number | undefined {
    return this.#groups[group]!.get(key);
  }

  add(key: string, item: T, group = 0): number {
    if (this.items.length >= MAX_NODES) throw tooLarge();
    this.#groups[group]!.set(key, this.items.length);
    return this.items.push(item) - 1;
  }

  /** The items that are in use, sorted by group and key, and where each old number went. */
  sorted(...uses: Uint32Array[]): { items: T[]; moved: Uint32Array } {
    const used = new Uint8Array(this.items.length);
    for (const column of uses) for (let i = 0; i < column.length; i++) used[column[i]!] = 1;
    const items: T[] = [];
    const moved = new Uint32Array(this.items.length);
    for (const places of this.#groups) {
      for (const key of [...places.keys()].sort()) {
        const place = places.get(key)!;
        if (used[place]) moved[place] = items.push(this.items[place]!) - 1;
      }
    }
    return { items, moved };
  }
}

/** The group of the literals among the nodes. The entities come first, under their bare ids. */
const LITERALS = 1;

/** Gathers facts and names in any order, and gives the same content for the same graph. */
export class GraphBuilder {
  /** What was left out, by reason. */
  readonly skipped: Record<string, number> = {};
  readonly #nodes = new Register<Node>(2);
  readonly #relations = new Register<Relation>();
  readonly #typeLabels = new Map<string, string>();
  /** The wording that each relation was first given, as JSON. Empty once another has been given. */
  readonly #wordings = new Map<string, string>();
  readonly #closedTypes = new Set<string>();
  readonly #evidence: (Evidence | null)[] = [null];
  readonly #sections = new Map<string, Place>();
  readonly #topics = new Map<string, Topic>();
  readonly #qualifiers = new QualifierTable();
  readonly #plain = this.#qualifiers.place(PLAIN);
  /** For each subject, the relations that lack a value. */
  readonly #partial = new Map<number, Set<number>>();
  #facts = new Uint32Array(FIELDS * 1024);
  #count = 0;
  /** A table gives a subject's facts together, and one object for all cells with the same text. */
  #last: { subject?: string; place: number } = { place: 0 };
  readonly #literalPlaces = new WeakMap<Literal, number>();

  get factCount(): number {
    return this.#count;
  }

  /** Facts that follow one another and have one source should share one `evidence` object, which is then stored once. */
  addFact(
    subject: string,
    relation: string,
    object: string | Literal,
    qualifiers?: Qualifiers,
    evidence?: Evidence,
  ): void {
    if (this.#count >= MAX_FACTS) throw tooLarge();
    if (this.#facts.length === FIELDS * this.#count) {
      const larger = new Uint32Array(this.#facts.length * 2);
      larger.set(this.#facts);
      this.#facts = larger;
    }
    const at = FIELDS * this.#count++;
    if (subject !== this.#last.subject) this.#last = { subject, place: this.#entity(subject) };
    this.#facts[at] = this.#last.place;
    this.#facts[at + 1] = this.#relation(relation);
    this.#facts[at + 2] = typeof object === "string" ? this.#entity(object) : this.#literal(object);
    this.#facts[at + 3] = qualifiers ? this.#qualifiers.place(qualifiers) : this.#plain;
    if (evidence && evidence !== this.#evidence.at(-1)) this.#evidence.push(evidence);
    this.#facts[at + 4] = evidence ? this.#evidence.length - 1 : 0;
  }

  /** Skips a true value, and marks its (subject, relation) pair as incomplete. */
  skipValue(subject: string, relation: string, reason: string): void {
    getOrAdd(this.#partial, this.#entity(subject), () => new Set()).add(this.#relation(relation));
    this.skip(reason);
  }

  eachFact(visit: (subject: Node, relation: Relation, object: Node, at: number) => void): void {
    const [facts, nodes, relations] = [this.#facts, this.#nodes.items, this.#relations.items];
    for (let at = 0; at < FIELDS * this.#count; at += FIELDS) {
      visit(nodes[facts[at]!]!, relations[facts[at + 1]!]!, nodes[facts[at + 2]!]!, at);
    }
  }

  /** Removes each fact for which `reasonFor` gives a reason, with the same effect as `skipValue`. */
  dropFacts(reasonFor: (subject: Node, relation: Relation, object: Node) => string | undefined): void {
    let kept = 0;
    this.eachFact((subject, relation, object, at) => {
      const reason = reasonFor(subject, relation, object);
      if (reason) return this.skipValue(subject.id, relation.id, reason);
      if (FIELDS * kept < at) this.#facts.copyWithin(FIELDS * kept, at, at + FIELDS);
      kept++;
    });
    this.#count = kept;
  }

  describeEntity({ id, label, description, aliases, types }: Node): void {
    this.#nodes.items[this.#entity(id)] = {
      id,
      label,
      description,
      aliases: canonical(aliases.filter((alias) => alias !== label)),
      types: canonical(types),
    };
  }

  describeRelation(relation: Relation): void {
    const place = this.#relation(relation.id);
    // Wording that was written for one table may be false of another's rows, so the rules word such a relation.
    const wording = JSON.stringify(relation.wording ?? {});
    if (getOrAdd(this.#wordings, relation.id, () => wording) !== wording) this.#wordings.set(relation.id, "");
    this.#relations.items[place] = {
      ...relation,
      wording: this.#wordings.get(relation.id) ? relation.wording : undefined,
      label: relation.label || relationLabel(relation.id),
    };
  }

  /** Empty for a relation that has no name so far. */
  relationLabelOf(id: string): string {
    return this.#relations.items[this.#relations.find(id) ?? -1]?.label ?? relationLabel(id);
  }

  /** A type that was called closed stays so. */
  describeType({ id, label, closed }: EntityType): void {
    this.#typeLabels.set(id, label);
    if (closed) this.#closedTypes.add(id);
  }

  /** Notes a section of a document, so that coverage can show it even if it gives no fact. */
  addSection(section: Place): void {
    this.#sections.set(placeText(section), section);
  }

  addTopic(topic: Topic): void {
    this.#topics.set(topic.name, topic);
  }

  skip(reason: string, times = 1): void {
    addCount(this.skipped, reason, times);
  }

  /** Of dated rows, those that hold on `day` become facts. */
  finish(day: string = today()): GraphContent {
    const all = count(this.#count);
    const column = (offset: number): Uint32Array => all.map((fact) => this.#facts[FIELDS * fact + offset]!);
    const [rawSubjects, rawPredicates, rawObjects] = [column(0), column(1), column(2)];
    const nodes = this.#nodes.sorted(rawSubjects, rawObjects);
    const relations = this.#relations.sorted(rawPredicates);
    const s = rawSubjects.map((place) => nodes.moved[place]!);
    const p = rawPredicates.map((place) => relations.moved[place]!);
    const o = rawObjects.map((place) => nodes.moved[place]!);

    const dated = this.#datedRows(s, p, o);
    const lapsed = new Set(dated.flatMap((row) => (holdsOn(row, day) ? [] : row.at)));
    const held = lapsed.size > 0 ? all.filter((fact) => !lapsed.has(fact)) : all;
    const byObject = groupByKey(held, o, nodes.items.length).order;
    const byRelation = groupByKey(byObject, p, relations.items.length).order;
    const sorted = groupByKey(byRelation, s, nodes.items.length).order;
    const facts = sorted.filter((fact, i) => {
      const last = sorted[i - 1];
      return last === undefined || s[fact] !== s[last] || p[fact] !== p[last] || o[fact] !== o[last];
    });
    if (facts.length < sorted.length) addCount(this.skipped, "repeated fact", sorted.length - facts.length);

    const qualifiers = this.#settle(sorted, facts.length);

    const typeIds = new Set<string>();
    for (const node of nodes.items) for (const id of node.types) typeIds.add(id);
    return {
      nodes: nodes.items,
      relations: relations.items,
      types: [...typeIds]
        .sort()
        .map((id) => ({ id, label: this.#typeLabel(id), ...(this.#closedTypes.has(id) && { closed: true }) })),
      topics: [...this.#topics.values()].sort((a, b) => byCodeUnit(a.name, b.name)),
      subjects: facts.map((fact) => s[fact]!),
      predicates: facts.map((fact) => p[fact]!),
      objects: facts.map((fact) => o[fact]!),
      ...(qualifiers && { qualifiers }),
      ...(dated.length > 0 && {
        timeline: timelineOn(
          dated.map(({ at, ...row }) => row),
          day,
        ),
      }),
      ...(this.#evidence.length > 1 && {
        evidence: this.#evidenceOf(
          facts,
          dated.map(({ at }) => at),
        ),
      }),
    };
  }

  /** `at` is a row's number in the order of `addFact`. */
  #datedRows(s: Uint32Array, p: Uint32Array, o: Uint32Array): (DatedRow & { at: number })[] {
    const rows: (DatedRow & { at: number })[] = [];
    const facts = this.#facts;
    for (let at = 0; at < this.#count; at++) {
      const { valid, known } = this.#qualifiers.items[facts[FIELDS * at + 3]!]!;
      if (!valid) continue;
      const partial = known === "some" || this.#partial.get(facts[FIELDS * at]!)?.has(facts[FIELDS * at + 1]!);
      rows.push({ subject: s[at]!, relation: p[at]!, object: o[at]!, ...valid, ...(partial && { partial }), at });
    }
    return inTimeOrder(rows);
  }

  /** Keeps only the evidence in use, so that no quote outlives a fact that was dropped as private. */
  #evidenceOf(facts: Uint32Array, dated: number[]): GraphEvidence {
    const table: GraphEvidence["table"] = [null];
    const moved = new Uint32Array(this.#evidence.length);
    const placeOf = (fact: number): number => {
      const place = this.#facts[FIELDS * fact + 4]!;
      if (place > 0) moved[place] ||= table.push(this.#evidence[place]!) - 1;
      return moved[place]!;
    };
    return {
      facts: Array.from(facts, placeOf),
      dated: dated.map(placeOf),
      table,
      sections: [...this.#sections.values()],
    };
  }

  /** Merges the qualifiers of duplicate facts. `sorted` still has the duplicates; `distinct` counts unique facts. */
  #settle(sorted: Uint32Array, distinct: number): FactQualifiers | undefined {
    if (this.#qualifiers.items.length === 1 && this.#partial.size === 0) return undefined;
    const field = (at: number, offset: number): number => this.#facts[FIELDS * sorted[at]! + offset]!;
    const table = new QualifierTable();
    const places = new Uint32Array(distinct);
    for (let at = 0, fact = 0; at < sorted.length; ) {
      const [subject, relation] = [field(at, 0), field(at, 1)];
      const said = new Map<number, Qualifiers[]>();
      for (; at < sorted.length && field(at, 0) === subject && field(at, 1) === relation; at++) {
        getOrAdd(said, field(at, 2), () => []).push(this.#qualifiers.items[field(at, 3)]!);
      }
      const partial = this.#partial.get(subject)?.has(relation) ?? false;
      for (const each of settlePair([...said.values()], partial)) places[fact++] = table.place(each);
    }
    return table.items.every((each) => qualifiersKey(each) === qualifiersKey(PLAIN))
      ? undefined
      : { table: table.items, places };
  }

  #typeLabel(id: string): string {
    const entity = this.#nodes.items[this.#nodes.find(id) ?? -1];
    return this.#typeLabels.get(id) || entity?.label || entityLabel(id);
  }

  #entity(id: string): number {
    return (
      this.#nodes.find(id) ??
      this.#nodes.add(id, { id, label: entityLabel(id), description: "", aliases: NONE, types: NONE })
    );
  }

  #relation(id: string): number {
    return (
      this.#relations.find(id) ??
      this.#relations.add(id, { id, label: relationLabel(id), description: "", complete: false })
    );
  }

  #literal(literal: Literal): number {
    const known = this.#literalPlaces.get(literal);
    if (known !== undefined) return known;
    const node = literalNode(literal);
    const key = nodeKey(node.id, literal.kind);
    const place = this.#nodes.find(key, LITERALS) ?? this.#nodes.add(key, node, LITERALS);
    // Equal values share a node. Which of their spellings it keeps must not depend on the order of the rows.
    const rank = ({ value, lower, upper }: Literal): string => `${value} ${lower} ${upper}`;
    if (rank(literal) > rank(this.#nodes.items[place]!.literal!)) this.#nodes.items[place] = node;
    this.#literalPlaces.set(literal, place);
    return place;
  }
}
