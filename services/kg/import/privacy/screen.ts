// Decides what an import may send to a target, from the user's choices and earlier imports, and records why.
import { foldKey } from "../../../../libs/text/names.ts";
import type { Choices, ImportOptions, ImportRecord } from "../options.ts";

/** Whether two tables have most of their headings in common, as a copy with a few changes has. */
function looksAlike(a: string[], b: string[]): boolean {
  const keys = new Set(a.map(foldKey));
  const shared = b.filter((heading) => keys.has(foldKey(heading))).length;
  return shared > 1 && shared >= 0.75 * Math.min(a.length, b.length) && shared >= 0.5 * Math.max(a.length, b.length);
}

export const among = (headings: string[] = []): ((heading: string) => boolean) => {
  const keys = new Set(headings.map(foldKey));
  return (heading) => keys.has(foldKey(heading));
};

/** The headings that a key or a name may stand for: itself, those of a list, those in braces, or those joined by " + ". */
export const headingsIn = (written: string | string[] = []): string[] =>
  [written].flat().flatMap((each) => each.match(/(?<=\{)[^{}]+(?=\})/g) ?? [...new Set([each, ...each.split(" + ")])]);

/** The columns that the user explicitly chose to send. Guessed ones do not count. */
export function columnsNamedIn({
  key,
  name,
  description,
  aliases = [],
  columns = {},
  guessed,
  send = [],
}: Choices): string[] {
  const isGuessed = among(guessed);
  const mentioned = [...headingsIn(key), ...headingsIn(name), description, ...aliases, ...Object.keys(columns)];
  return [...send, ...mentioned.filter((heading): heading is string => !!heading && !isGuessed(heading))];
}

export class Screen {
  mapping: Choices = {};
  readonly sent: string[] = [];
  /** The columns and relations that are left out, each with the reason. */
  readonly leftOut = new Map<string, string>();
  /** Those of them that are only not worth asking. Each import judges these afresh. */
  readonly unasked = new Set<string>();
  /** The ids of the relations that came from screened columns, and whether their values may look private. */
  readonly columnRelations = new Map<string, boolean>();
  /** The names of the rows that were kept back, which other rows may mention. */
  readonly withheldNames = new Set<string>();
  /** Whether the user chose a private column to name or describe rows. */
  privateNames = false;
  /** The import record inside an exported graph, whose content an earlier import already screened. */
  exported: ImportRecord | undefined;
  readonly #options: ImportOptions;

  constructor(options: ImportOptions) {
    this.#options = options;
  }

  /** Whether this import came with a list of what to leave out, which replaces all earlier ones. */
  get replacesEarlier(): boolean {
    return !this.#options.mapping?.stored && this.mapping["leave-out"] !== undefined;
  }

  /** Whether these are the headings of a wide table that was imported before. */
  knows(headings: string[]): boolean {
    const { own, others = new Map() } = this.#options.history ?? {};
    return [own, ...others.values()].some((reading) => reading && looksAlike(reading.headings, headings));
  }

  /** Returns the reason, if any, to leave out each heading. `guess` decides those that the user did not. */
  judge(headings: string[], guess: (heading: string) => string | undefined): Map<string, string> {
    const { mapping } = this;
    const { own, others = new Map<string, ImportRecord>(), mappings = [], borrowed } = this.#options.history ?? {};
    const [isHere, isNamed, isListed] = [among(headings), among(columnsNamedIn(mapping)), among(mapping["leave-out"])];
    const earlier: [(heading: string) => boolean, string][] = [];
    if (!this.replacesEarlier) earlier.push([among(own?.leftOut), "left out by the last import"]);
    if (borrowed || this.#options.mapping?.edited || !mapping["leave-out"]) {
      for (const [name, { headings: theirs, leftOut }] of others) {
        if (looksAlike(theirs, headings)) earlier.push([among(leftOut), `left out of the graph ${name}`]);
      }
      for (const { "leave-out": leftOut = [], columns = {} } of mappings) {
        const theirs = [...leftOut, ...Object.keys(columns)];
        if (theirs.every(isHere) || looksAlike(theirs, headings))
          earlier.push([among(leftOut), "left out by an earlier mapping"]);
      }
    }
    // A new heading may be a left-out column under another name.
    if (this.#options.mapping?.stored && mapping["leave-out"]?.length && own?.mapping && own.headings.length > 0) {
      const wasThere = among(own.headings);
      earlier.push([(heading) => !wasThere(heading), "new since the mapping was given"]);
    }
    const reasons = new Map<string, string>();
    for (const heading of headings) {
      const before = earlier.find(([holds]) => holds(heading))?.[1];
      const unlisted = isNamed(heading) ? borrowed && before : (guess(heading) ?? before);
      const reason = isListed(heading) ? "the mapping leaves it out" : unlisted;
      if (reason) reasons.set(heading, reason);
    }
    return reasons;
  }
}
