import { byCodeUnit, getOrAdd } from "../../../../libs/collections.ts";

const keyOf = (text: string): string => text.toLowerCase().replace(/[ _]|\.$|(?<=\d\p{L})-(?=\d)/gu, "");

/** Maps variants such as "SLOVENIA" or "Slovenia." to the spelling that the other rows use. */
export class UsualSpelling {
  readonly #counts = new Map<string, number>();
  #usual: Map<string, string> | undefined;

  see(text: string, times = 1): void {
    this.#counts.set(text, (this.#counts.get(text) ?? 0) + times);
  }

  /** The commonest spelling of `text`; of equals, the shortest, and then one that is not all capitals. */
  of(text: string): string {
    if (!this.#usual) {
      const shouts = (each: string): number => Number(each === each.toUpperCase());
      const ranked = [...this.#counts].sort(
        ([a, x], [b, y]) => y - x || a.length - b.length || shouts(a) - shouts(b) || byCodeUnit(a, b),
      );
      const best = new Map<string, string>();
      this.#usual = new Map(ranked.map(([each]) => [each, getOrAdd(best, keyOf(each), () => each)]));
    }
    return this.#usual.get(text) ?? text;
  }
}
