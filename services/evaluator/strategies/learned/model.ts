// Learns from the verdicts so far how likely a question is to be answered wrongly.
import { getOrAdd } from "../../../../libs/collections.ts";
import type { Random } from "../../../../libs/random.ts";
import { describe, FAMILIES, type Family, type Profiled } from "./features.ts";
import { type Example, type Fit, fit, type Prior, sigmoid } from "./regression.ts";

/** How far a chance may stray, as a share of how unsure it is, so that what has not been tried gets its turn. */
export const TUNE = { DARING: 0.3, OPT: 0 };

/** A question that has been graded. */
export interface Taught extends Profiled {
  expected: string;
  blame: number;
}

export class ErrorModel {
  readonly #numbers = new Map<Family, Map<string | number, number>>();
  readonly #fit: Fit;

  constructor(lessons: readonly Taught[]) {
    const priors: Prior[] = [];
    const examples = lessons.map((lesson) => {
      const example: Example = { features: [], values: [], outcome: lesson.blame };
      const add = (family: Family, name: string | number, value = 1): void => {
        if (value === 0) return;
        const numbers = getOrAdd(this.#numbers, family, () => new Map());
        example.features.push(getOrAdd(numbers, name, () => priors.push(FAMILIES[family]) - 1));
        example.values.push(value);
      };
      describe(lesson, add);
      // This takes up a leaning to Yes or to one letter, which would otherwise be laid on the chains. `chance` omits it.
      if (lesson.expected) add("expected", lesson.expected);
      return example;
    });
    this.#fit = fit(examples, priors);
  }

  /** The chance of an error, drawn around the best estimate. */
  chance(chain: Profiled, random: Random): number {
    const { weights, variances } = this.#fit;
    let [logit, variance] = [0, 0];
    describe(chain, (family, name, value = 1) => {
      const feature = this.#numbers.get(family)?.get(name);
      logit += value * (feature === undefined ? FAMILIES[family].mean : weights[feature]!);
      variance += value * value * (feature === undefined ? FAMILIES[family].variance : variances[feature]!);
    });
    const stray = (TUNE.OPT + TUNE.DARING * (2 * random.next() - 1)) * Math.sqrt(variance);
    return sigmoid(logit + stray);
  }
}
