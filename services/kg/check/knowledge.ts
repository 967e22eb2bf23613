// Indexes one version of a graph for checks: its names, its values in words, and the sentences of its documents.
import { LRUCache } from "lru-cache";
import {
  type Attribute,
  attributeOf,
  conceptFor,
  conceptsIn,
  type Knowledge,
  type KnownFact,
  type KnownValue,
  knownValue,
  type Passage,
  type Thing,
} from "../../../libs/check/knowledge.ts";
import { getOrAdd, oncePer } from "../../../libs/collections.ts";
import { onlyIn } from "../../../libs/english/claims/variants.ts";
import { isCommonWord } from "../../../libs/english/names/vocabulary.ts";
import { contentOf, textOf, type Word, wordsOf } from "../../../libs/english/names/words.ts";
import { isTimeless } from "../chains/time.ts";
import { VARIANT_OF } from "../graph/content.ts";
import type { Graph } from "../graph/graph.ts";

const MAX_NAME_WORDS = 16;
const MAX_VALUE_WORDS = 5;
/** A name that more subjects share stands for none of them. */
const MAX_SHARING = 12;
/** A part of a name is looked up by its rarest word, if no more subjects than this have that word. */
const MAX_WITH_WORD = 500;
const MAX_FACTS = 1000;
/** A verb, a number or a word such as "plan", which shows that the word before it is a name. */
const AFTER_NAME =
  /s$|^\d|ly$|^(?:plan|tier|doesnt|isnt|will|would|can|also|still|and|or|at|for|with|in|on|itself|too)$/;
/** Few enough that most are dropped before the garbage collector has to move them. */
const CACHED_THINGS = 500;
const CACHED_VALUES = 20_000;

/** Names by their words, however those are spaced. */
class Phrases<T> {
  readonly #items = new Map<string, T[]>();
  /** For each first word, the most words that a phrase with it has. */
  readonly #longest = new Map<string, number>();

  get size(): number {
    return this.#items.size;
  }

  add(words: Word[], item: T): void {
    if (words.length === 0) return;
    const items = getOrAdd(this.#items, keysOf(words).at(-1)!, () => []);
    if (items.length <= MAX_SHARING && !items.includes(item)) items.push(item);
    this.#longest.set(words[0]!.stem, Math.max(this.#longest.get(words[0]!.stem) ?? 0, words.length));
  }

  at(words: Word[], from: number): { to: number; items: T[] } | undefined {
    const longest = this.#longest.get(words[from]!.stem);
    if (!longest) return undefined;
    const keys = keysOf(words.slice(from, from + longest + 1));
    for (let to = from + keys.length; to > from; to--) {
      const key = keys[to - from - 1]!;
      const items =
        this.#items.get(key) ??
        (key.endsWith("s") && to - from + key.length > 5 ? this.#items.get(key.slice(0, -1)) : undefined);
      if (!items) continue;
      // "Orbit 5" is not named in "Orbit, 5 of them" or "Orbit 5.5".
      const isCut = words[to]?.after === "." && isNumber(words[to]!) && isNumber(words[to - 1]!);
      if (!isCut && !words.slice(from + 1, to).some(({ after }) => /[$€£:;]/.test(after))) return { to, items };
    }
    return undefined;
  }
}

/** The key of each run of words from the first. */
function keysOf(words: Word[]): string[] {
  let key = "";
  return words.map((word, i) => {
    key += i > 0 && isNumber(word) && isNumber(words[i - 1]!) ? `.${word.text}` : word.text;
    return key;
  });
}

const isNumber = ({ text }: Word): boolean => text[0]! >= "0" && text[0]! <= "9";
const anyDigits = (word: Word): Word => (isNumber(word) ? { ...word, text: "#", stem: "#" } : word);

class GraphKnowledge implements Knowledge {
  readonly #graph: Graph;
  readonly #attributes: Attribute[];
  readonly #variantOf: number | undefined;
  readonly #names = new Phrases<number>();
  readonly #values = new Phrases<Attribute>();
  /** The values that have letters and digits, such as "IP67", with any digits. */
  readonly #codes = new Phrases<Attribute>();
  readonly #byWord = new Map<string, number[]>();
  readonly #terms: Set<string>;
  readonly #passages = new Map<string, Passage[]>();
  readonly #passageNames = new Set<string>();
  readonly #everywhere = new Set<string>();
  readonly #knownValues = new LRUCache<number, KnownValue>({
    max: CACHED_VALUES,
    memoMethod: (node) => knownValue(this.#graph.node(node).label, this.#graph.node(node).literal),
  });
  readonly #things = new LRUCache<string, Thing>({ max: CACHED_THINGS });

  constructor(graph: Graph) {
    const { relations, types, predicates } = graph.content;
    this.#graph = graph;
    this.#variantOf = graph.findRelation(VARIANT_OF);
    this.#attributes = relations.map(({ label, complete }) => attributeOf(label, complete));
    const isStated = relations.map(({ label }) => label.includes("…"));
    this.#terms = new Set([
      ...this.#attributes.flatMap(({ concepts }, i) => (isStated[i] ? [] : concepts)),
      ...types.flatMap(({ label }) => conceptsIn(label)),
    ]);
    this.#addPassages([...relations.keys()].filter((relation) => isStated[relation]));
    for (let node = 0; node < graph.content.nodes.length; node++) {
      const { id, label, aliases, literal } = graph.node(node);
      if (literal && literal.kind !== "text") continue;
      const [own, uses] = [graph.factsFrom(node), graph.factsTo(node)];
      const isVariant = this.#variantOf !== undefined && graph.countFrom(node, this.#variantOf) > 0;
      const words = wordsOf(label.slice(0, 200));
      if (!isVariant && (own.some((fact) => !isStated[predicates[fact]!]) || this.#variantsOf(node).length > 0)) {
        const code = /^(?=.*\d)(?=.*\p{L})\S{4,30}$/u.test(id) ? [id] : [];
        for (const name of [words, ...[...aliases, ...code].map(wordsOf)])
          if (name.length <= MAX_NAME_WORDS && name.some(({ minor, text }) => !minor && /\D/.test(text)))
            this.#names.add(name, node);
        for (const text of new Set(words.map((word) => word.text))) {
          const sharing = getOrAdd(this.#byWord, text, () => []);
          if (sharing.length <= MAX_WITH_WORD) sharing.push(node);
        }
      }
      if (uses.length === 0 || words.length > MAX_VALUE_WORDS || words.every(({ minor }) => minor)) continue;
      const { amount, flag } = knownValue(label, literal);
      if (amount || flag) continue;
      for (const relation of new Set(uses.map((fact) => predicates[fact]!)))
        if (relation !== this.#variantOf && !isStated[relation]) {
          this.#values.add(words, this.#attributes[relation]!);
          if (words.some(isNumber) && (!isNumber(words[0]!) || /^\d+[A-Z]+$/.test(label)))
            this.#codes.add(words.map(anyDigits), this.#attributes[relation]!);
        }
    }
  }

  #addPassages(relations: number[]): void {
    const graph = this.#graph;
    const passages = relations.flatMap((relation) => {
      const [, sentence = "", headings = ""] = /^(.*?)(?: \(([^…]*)\))?$/s.exec(
        graph.content.relations[relation]!.label,
      )!;
      return [...graph.factsWith(relation)].map((id) => ({
        fact: this.#fact(id, []),
        concepts: new Set(conceptsIn(sentence)),
        names: contentOf(wordsOf(sentence).slice(1)).flatMap((word) =>
          /^\p{Lu}\p{Ll}/u.test(word.written) && word.after === "" ? conceptFor(word) : [],
        ),
        context: new Set(conceptsIn(`${headings} ${graph.node(graph.content.subjects[id]!).label}`)),
      }));
    });
    for (const name of passages.flatMap(({ names }) => names)) this.#passageNames.add(name);
    for (const passage of passages.filter(({ fact }) => fact.value.amount))
      for (const concept of passage.concepts) getOrAdd(this.#passages, concept, () => []).push(passage);
    for (const [concept, sharing] of this.#passages) {
      const others = sharing.filter(({ concepts }) => concepts.size > 2);
      if (others.length < Math.min(Math.max(4, passages.length / 5), MAX_WITH_WORD)) continue;
      this.#everywhere.add(concept);
      for (const { concepts } of others) concepts.delete(concept);
      this.#passages.set(
        concept,
        sharing.filter(({ concepts }) => concepts.has(concept)),
      );
    }
  }

  #variantsOf(node: number): number[] {
    if (this.#variantOf === undefined) return [];
    return [...this.#graph.factsTo(node, this.#variantOf).subarray(0, MAX_FACTS)].map(
      (fact) => this.#graph.content.subjects[fact]!,
    );
  }

  #fact(id: number, variant: string[]): KnownFact {
    const { predicates, objects } = this.#graph.content;
    return {
      id,
      variant,
      attribute: this.#attributes[predicates[id]!]!,
      value: this.#knownValues.memo(objects[id]!),
      decides: isTimeless(this.#graph.qualifiersOf(id)),
    };
  }

  #thing(subjects: number[]): Thing {
    const graph = this.#graph;
    const cached = this.#things.get(subjects.join());
    if (cached) return cached;
    const wordsFor = (node: number): Word[] => wordsOf(graph.node(node).label);
    const names = subjects.map(wordsFor);
    const name = names.reduce((shared, words) => shared.filter(({ text }) => words.some((word) => word.text === text)));
    const variants = new Map<string, Word[]>();
    const facts: KnownFact[] = [];
    let isWhole = true;
    for (const member of subjects.flatMap((subject) => [subject, ...this.#variantsOf(subject)])) {
      const own = names[subjects.indexOf(member)] ?? wordsFor(member);
      const phrases = (own === name ? [] : onlyIn(own, name)).filter(
        (phrase, i, all) => !all[i - 1]?.includes(phrase[0]!),
      );
      for (const phrase of phrases) variants.set(textOf(phrase), phrase);
      const variant = phrases.map(textOf);
      for (const fact of graph.factsFrom(member)) {
        isWhole &&= facts.length < MAX_FACTS;
        if (isWhole && graph.content.predicates[fact] !== this.#variantOf) facts.push(this.#fact(fact, variant));
      }
    }
    if (!isWhole) for (const fact of facts) fact.decides = false;
    const describes = (concept: string): boolean =>
      [name, ...facts.flatMap(({ value }) => (value.amount ? [] : [value.words]))].some((words) =>
        words.some((word) => conceptFor(word) === concept),
      );
    const thing = {
      subjects,
      name,
      facts,
      describes,
      variants: [...variants.values()].sort((a, b) => b.length - a.length),
    };
    this.#things.set(subjects.join(), thing);
    return thing;
  }

  nameAt(words: Word[], at: number): { to: number; thing: Thing } | undefined {
    const found = this.#names.at(words, at);
    if (!found || found.items.length > MAX_SHARING) return undefined;
    const { capital, text } = words[at]!;
    // A plan may be called Basic, and not every "basic" means it.
    if (
      found.to === at + 1 &&
      !capital &&
      isCommonWord(text) &&
      !/^(?:the|an?|our)$/.test(words[at - 1]?.text ?? "") &&
      this.#variantsOf(found.items[0]!).length === 0
    )
      return undefined;
    // Nor does the capital of "Plus, you can" or "Free shipping".
    const next = words[at + 1];
    const isOpening = at === 0 && found.to === 1 && next && (isCommonWord(text) || text.length <= 4);
    if (
      isOpening &&
      (next.after === "" ? !next.capital && !AFTER_NAME.test(next.text) : next.after === "," && next.minor)
    )
      return undefined;
    return { to: found.to, thing: this.#thing(found.items) };
  }

  partlyNamed(part: Word[], inPlay: Thing[]): Thing | undefined {
    const hasPart = (name: Word[]): boolean => part.every(({ text }) => name.some((word) => word.text === text));
    const met = inPlay.filter(({ name }) => hasPart(name));
    // Beside the X200 Pro, "the X200" is the plain one.
    const ending = met.filter(({ name }) => name.at(-1)!.text === part.at(-1)!.text);
    if (ending.length === 1) return ending[0];
    const withPart = (words: Word[]): number[] => {
      const [rarest = []] = words.map(({ text }) => this.#byWord.get(text) ?? []).sort((a, b) => a.length - b.length);
      if (rarest.length > MAX_WITH_WORD) return [];
      return rarest.filter((node) => {
        const name = wordsOf(this.#graph.node(node).label);
        return words.every(({ text }) => name.some((word) => word.text === text));
      });
    };
    const all = withPart(part);
    const plainest = all.filter((node) => wordsOf(this.#graph.node(node).label).at(-1)!.text === part.at(-1)!.text);
    if (plainest.length === 1 && part.length > 1) return this.#thing(plainest);
    if (met.length > 0) return met.length === 1 ? met[0] : undefined;
    // "the Pro", after the X200
    const [longer] = inPlay.map(({ name }) => withPart([...name, ...part])).filter(({ length }) => length === 1);
    if (longer) return this.#thing(longer);
    if (all.length === 1) return this.#thing(all);
    return all.length > 0 && all.length <= MAX_SHARING && part.length > 1 ? this.#thing(all) : undefined;
  }

  valueAt(words: Word[], at: number): { to: number; attributes: Attribute[] } | undefined {
    const found = this.#values.at(words, at);
    if (found) return { to: found.to, attributes: found.items };
    const code = this.#codes.size > 0 && this.#codes.at(words.slice(at, at + MAX_VALUE_WORDS).map(anyDigits), 0);
    return code ? { to: at + code.to, attributes: code.items } : undefined;
  }

  get hasPassages(): boolean {
    return this.#passages.size > 0;
  }

  isTerm(concept: string): boolean {
    return this.#terms.has(concept);
  }

  isName(concept: string): boolean {
    return this.#passageNames.has(concept);
  }

  isEverywhere(concept: string): boolean {
    return this.#everywhere.has(concept);
  }

  passagesWith(concepts: Iterable<string>): Passage[] {
    return [...new Set([...concepts].flatMap((concept) => this.#passages.get(concept) ?? []))];
  }
}

export const knowledgeOf = oncePer((graph: Graph): Knowledge => new GraphKnowledge(graph));
