// Which groups of questions look weak so far. It is a guide for the next round, and proves nothing.
//
// Each group is taken to be either sound or weak. The sound groups' rate of misses is not known, and lies far under the
// overall rate when weak groups hold most of the questions, so each possible rate is weighed by how well it fits.
import { getOrAdd, sum } from "../../../../libs/collections.ts";
import { logSumExp } from "./odds-ratio.ts";

/** How likely a group is to be weak before any verdict, and what that adds to its log odds of a miss. */
const WEAK = { chance: 0.25, logOdds: 1.4 };
/** How far the sound groups may lie under the overall rate, in log odds. */
const SOUND_OFFSETS = Array.from({ length: 11 }, (_, i) => -0.2 * i);
/** A kind of question with fewer than this many is taken to be missed about as often as all are. */
const PRIOR_QUESTIONS = 30;

interface Count {
  size: number;
  misses: number;
}

const none = (): Count => ({ size: 0, misses: 0 });

/** Questions that are as hard as each other but for their facts. Letters are dealt at random, so they make no kinds. */
export const kindKey = (type: number, hops: number, ask: number, expected: string): string =>
  `${type} ${hops} ${ask} ${/^[A-Z]$/.test(expected) ? "" : expected}`;

export class Suspicion {
  readonly #all = none();
  readonly #kinds = new Map<string, Count>();
  /** By group, and then by kind. */
  readonly #groups = new Map<string, Map<string, Count>>();

  /** `miss` is from 0 to 1. */
  add(group: string, kind: string, miss: number): void {
    const own = getOrAdd(this.#groups, group, () => new Map<string, Count>());
    for (const count of [this.#all, getOrAdd(this.#kinds, kind, none), getOrAdd(own, kind, none)]) {
      count.size++;
      count.misses += miss;
    }
  }

  /** The groups that are more likely weak than sound. */
  suspects(): Set<string> {
    const fits = SOUND_OFFSETS.map((offset) => {
      const [sound, weak] = [this.#fit(offset, 1 - WEAK.chance), this.#fit(offset + WEAK.logOdds, WEAK.chance)];
      const either = weak.map((fit, i) => logSumExp([fit, sound[i]!]));
      return { total: sum(either), chances: weak.map((fit, i) => Math.exp(fit - either[i]!)) };
    });
    const whole = logSumExp(fits.map(({ total }) => total));
    const chanceOf = (i: number): number =>
      sum(fits.map(({ total, chances }) => Math.exp(total - whole) * chances[i]!));
    return new Set([...this.#groups.keys()].filter((_, i) => chanceOf(i) > 0.5));
  }

  /** For each group, the log of `prior` times its likelihood, were its log odds this far from those of its kinds. */
  #fit(offset: number, prior: number): number[] {
    const usual = (this.#all.misses + 0.5) / (this.#all.size + 1);
    const logs = new Map<string, [miss: number, hit: number]>();
    for (const [kind, { size, misses }] of this.#kinds) {
      const rate = (misses + PRIOR_QUESTIONS * usual) / (size + PRIOR_QUESTIONS);
      const odds = (Math.exp(offset) * rate) / (1 - rate);
      logs.set(kind, [-Math.log1p(1 / odds), -Math.log1p(odds)]);
    }
    return [...this.#groups.values()].map((own) => {
      let fit = Math.log(prior);
      for (const [kind, { size, misses }] of own) {
        const [miss, hit] = logs.get(kind)!;
        fit += misses * miss + (size - misses) * hit;
      }
      return fit;
    });
  }
}
