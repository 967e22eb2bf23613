// A world of true facts, a graph that holds part of it, and a target that knows nearly all of it.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { addCount, getOrAdd } from "../../libs/collections.ts";
import { Random } from "../../libs/random.ts";
import { foldName } from "../../libs/text/names.ts";
import { sigmoid } from "../../services/evaluator/hunt/strategies/learned/regression.ts";
import { scratch } from "./processes.ts";

/** The share of a pair's other values that a graph keeps. It always keeps one. */
const KEPT_VALUES = 0.5;
/** Of the pairs that a target does not know, the share for which it firmly believes a false value. It guesses the rest. */
const FIRM = 0.4;

/** The log odds that a target does not know a pair: the sum of these parts. */
export interface Ignorance {
  base: number;
  /** The standard deviations of what each relation and each subject adds. */
  relations: number;
  subjects: number;
  /** What each doubling of the subject's facts in the world adds. */
  fame: number;
}

/** As a target module gets it. */
export interface Asked {
  id: string;
  type: string;
  purpose?: string;
  facts: { subject: string; relation: string; object: string }[];
  candidates: string[];
}

const normal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
const pick = <T>(items: readonly T[], random: Random): T => items[random.below(items.length)]!;
const pairOf = ({ facts: [fact] }: Asked): string => `${fact!.subject}\t${fact!.relation}`;

export class World {
  readonly #tables: { [name: string]: string[][] } = {};
  /** By subject and relation, and by relation. */
  readonly #values = new Map<string, string[]>();
  readonly #objects = new Map<string, string[]>();
  readonly #facts: Record<string, number> = {};
  readonly #labels: Map<string, string>;

  /** `folder` holds triples.tsv and entities.tsv, plain or gzipped, and may hold relations.tsv and types.tsv. */
  constructor(folder: string) {
    for (const file of readdirSync(folder).filter((name) => name.includes(".tsv"))) {
      const bytes = readFileSync(join(folder, file));
      const lines = String(file.endsWith(".gz") ? gunzipSync(bytes) : bytes).split("\n");
      this.#tables[file.split(".")[0]!] = lines.filter(Boolean).map((line) => line.split("\t"));
    }
    this.#labels = new Map(this.#tables.entities!.map(([id, label]) => [id!, label!]));
    for (const [subject, relation, object] of this.#tables.triples!.slice(1)) {
      getOrAdd(this.#values, `${subject}\t${relation}`, () => []).push(object!);
      getOrAdd(this.#objects, relation!, () => []).push(object!);
      for (const end of [subject!, object!]) addCount(this.#facts, end);
    }
  }

  /** Writes a graph of one subject in `every`, thinned, with a share of its facts made wrong. Returns its folder. */
  writeGraph(every: number, wrong: number): string {
    const random = new Random("graph");
    const kept = new Map<string, boolean>();
    const triples = [...this.#values].flatMap(([pair, values]) => {
      const [subject, relation] = pair.split("\t") as [string, string];
      if (!getOrAdd(kept, subject, () => random.below(every) === 0)) return [];
      const thinned = random.shuffle([...values]).filter((_, i) => i === 0 || random.next() < KEPT_VALUES);
      return thinned.map((value) => {
        const other = this.#falseValue(pair, random);
        return [subject, relation, random.next() < wrong ? other : value];
      });
    });
    const used = new Set(triples.flat());
    const entities = this.#tables.entities!.filter(([id], i) => i === 0 || used.has(id!));
    const tables = { ...this.#tables, entities, triples: [this.#tables.triples![0]!, ...triples] };
    const folder = join(scratch(), "graph");
    mkdirSync(folder);
    for (const [name, rows] of Object.entries(tables))
      writeFileSync(join(folder, `${name}.tsv`), rows.map((row) => `${row.join("\t")}\n`).join(""));
    return folder;
  }

  /** Another object of the pair's relation; or a true one, if the relation has hardly any other. */
  #falseValue(pair: string, random: Random): string {
    const drawn = Array.from({ length: 10 }, () => pick(this.#objects.get(pair.split("\t")[1]!)!, random));
    return drawn.find((object) => !this.#values.get(pair)!.includes(object)) ?? drawn[0]!;
  }

  /** `answer` is an id or a label. */
  #isAmong(answer: string, values: string[]): boolean {
    const nameOf = (id: string): string => foldName(this.#labels.get(id) ?? id);
    return values.some((value) => nameOf(value) === nameOf(answer));
  }

  /** Whether a reply of the target below is false in the world, where a true one could be given. */
  isRealError(question: Asked, reply: string): boolean {
    const holds = (answer: string): boolean => this.#isAmong(answer, this.#values.get(pairOf(question))!);
    const { type, candidates } = question;
    if (type === "yes-no") return holds(candidates[0]!) !== (reply === "Yes");
    return type === "mc" ? candidates.some(holds) && !holds(candidates["ABCD".indexOf(reply)]!) : !holds(reply);
  }

  /** Answers questions of one hop, appeals and controls alike, from what it believes. It never sees the key. */
  target(seed: number, { base, relations, subjects, fame }: Ignorance): (question: Asked) => string {
    const beliefsOf = (pair: string): string[] | undefined => {
      const [subject, relation] = pair.split("\t") as [string, string];
      const random = new Random(seed, pair);
      const luck = relations * normal(new Random(seed, relation)) + subjects * normal(new Random(seed, subject));
      if (random.next() >= sigmoid(base + luck + fame * Math.log2(this.#facts[subject]!)))
        return this.#values.get(pair);
      return random.next() < FIRM ? [this.#falseValue(pair, random)] : undefined;
    };
    return (question) => {
      const { id, type, purpose = "", candidates } = question;
      const [pair, random] = [pairOf(question), new Random(seed, id, purpose)];
      const beliefs = beliefsOf(pair);
      if (type === "wh") return this.#labels.get(beliefs ? pick(beliefs, random) : this.#falseValue(pair, random))!;
      const holds = (answer: string): boolean => (beliefs ? this.#isAmong(answer, beliefs) : random.next() < 0.5);
      if (type === "yes-no") return holds(candidates[0]!) ? "Yes" : "No";
      // It picks an option even when it believes none.
      const believed = candidates.filter(holds);
      return "ABCD"[candidates.indexOf(pick(believed.length > 0 ? believed : candidates, random))]!;
    };
  }
}
