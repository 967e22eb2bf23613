// Labels, aliases, descriptions and types that arrive one at a time, in any order and in many languages.
import { invalid } from "../../../libs/errors.ts";
import { type GraphBuilder, MAX_NODES } from "../graph/builder.ts";
import { detach, entityLabel, relationLabel, tidy } from "../graph/labels.ts";

/** Lower is better. Undefined for a language that questions cannot use. */
export function languageRank(language: string): number | undefined {
  const tag = language.toLowerCase();
  return tag === "en" ? 0 : tag === "mul" ? 1 : tag === "" ? 2 : tag.startsWith("en-") ? 3 : undefined;
}

interface Choice {
  text: string;
  rank: number;
}

interface NameSet {
  label?: Choice;
  description?: Choice;
  aliases: string[];
  types: string[];
  complete?: true;
  identifying?: true;
}

const better = (a: Choice | undefined, b: Choice): Choice =>
  a && (a.rank < b.rank || (a.rank === b.rank && a.text <= b.text)) ? a : b;

export type NameKind = "label" | "alias" | "description";

export class Names {
  readonly #entries = new Map<string, NameSet>();
  readonly #relations = new Set<string>();

  /** Of several labels or descriptions the one with the lowest `rank` is kept. The other labels become aliases. */
  add(id: string, kind: NameKind, written: string, rank: number): void {
    const text = detach(tidy(written));
    if (!text) return;
    const entry = this.#entry(id);
    if (kind !== "description") entry.aliases.push(text);
    if (kind !== "alias") entry[kind] = better(entry[kind], { text, rank });
  }

  addType(id: string, type: string): void {
    this.#entry(id).types.push(detach(type));
  }

  /** Says that `id` is a relation, and perhaps what is known of it. */
  addRelation(id: string, trait?: "complete" | "identifying"): void {
    this.#relations.add(id);
    if (trait) this.#entry(id)[trait] = true;
  }

  labelOf(id: string): string | undefined {
    return this.#entries.get(id)?.label?.text;
  }

  describe(builder: GraphBuilder): void {
    const typeIds = new Set<string>();
    for (const [id, { label, description: choice, aliases, types, complete = false, identifying }] of this.#entries) {
      const description = choice?.text ?? "";
      builder.describeEntity({ id, label: label?.text ?? entityLabel(id), description, aliases, types });
      for (const type of types) typeIds.add(type);
      if (!this.#relations.has(id)) continue;
      // Ontologies often repeat a property's camelCase name as its label.
      const words = label && /^\p{L}+\p{Lu}\p{Ll}+$|_/u.test(label.text) ? relationLabel(label.text) : label?.text;
      builder.describeRelation({ id, label: words ?? "", description, complete, identifying });
    }
    for (const id of typeIds) builder.describeType({ id, label: this.labelOf(id) ?? relationLabel(id) });
  }

  #entry(id: string): NameSet {
    let entry = this.#entries.get(id);
    if (!entry) {
      if (this.#entries.size >= MAX_NODES) throw invalid(`More than ${MAX_NODES} entities are named. Split the input.`);
      entry = { aliases: [], types: [] };
      this.#entries.set(detach(id), entry);
    }
    return entry;
  }
}
