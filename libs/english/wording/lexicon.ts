import { LRUCache } from "lru-cache";
import type { QuestionSettings, Template } from "../../proto/halluhunter/common/v1/settings_pb.ts";
import type { Hop } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import { foldName } from "../../text/names.ts";
import { withoutUnit } from "./attributes.ts";
import { type Frame, frameOf } from "./frame.ts";
import { type Curated, curatedFor, isOverruled } from "./relations.ts";

/** All that is known of how to ask a relation. */
export interface KnownRelation extends Curated {
  frame: Frame | undefined;
  /** Whether the user gave it a template. */
  worded?: true;
}

/** By label, after a "#" if the object is a quantity and a space if not. */
const builtIn = new LRUCache<string, KnownRelation>({
  max: 20_000,
  memoMethod(key) {
    const label = key.slice(1);
    const known = curatedFor(label);
    return { ...known, frame: frameOf(known.reads ?? label, key[0] === "#") };
  },
});

const partsOf = (template: Template): Curated =>
  Object.fromEntries(Object.entries(template).filter(([part, text]) => !part.startsWith("$") && text !== ""));

/** A relation with a template of the user's is asked, even if it would be skipped by default. */
const withTemplate = ({ excluded, ...entry }: KnownRelation, own: Curated): KnownRelation => ({
  ...entry,
  ...own,
  worded: true,
});

/** The user's templates and exclusions, laid over the graph's wording, the curated templates and the rules. */
export class Lexicon {
  readonly #templates: Map<string, Curated>;
  readonly #excluded: Set<string>;

  constructor({ templates, exclude }: Pick<QuestionSettings, "templates" | "exclude">) {
    this.#templates = new Map(Object.entries(templates).map(([name, parts]) => [foldName(name), partsOf(parts)]));
    this.#excluded = new Set(exclude.map(foldName));
  }

  entryFor(hop: Hop, measured: boolean, unit = ""): KnownRelation {
    const { relation, label } = hop;
    const usual = builtIn.memo(`${measured ? "#" : " "}${withoutUnit(label, unit)}`);
    const byRule = isOverruled(usual, hop) ? { ...usual, values: undefined } : usual;
    const entry = hop.wording ? withTemplate(byRule, partsOf(hop.wording)) : byRule;
    if (this.#templates.size + this.#excluded.size === 0) return entry;
    const names = [foldName(relation), foldName(label)];
    if (names.some((name) => this.#excluded.has(name))) return { ...entry, excluded: true };
    const own = this.#templates.get(names[0]!) ?? this.#templates.get(names[1]!);
    return own ? withTemplate(entry, own) : entry;
  }
}
