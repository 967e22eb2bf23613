import { describe, FAMILIES, type Family, type Profiled } from "./features.ts";
import { type Example, fit, type Prior, sigmoid } from "./regression.ts";

/** A question that has been graded. */
export interface Taught extends Profiled {
  expected: string;
  blame: number;
}

export class ErrorModel {
  /** The number of each feature that a lesson has, by family and name. */
  readonly #numbers = Object.fromEntries(Object.keys(FAMILIES).map((family) => [family, new Map()])) as Record<
    Family,
    Map<string | number, number>
  >;
  readonly #weights: Float64Array;

  constructor(lessons: readonly Taught[]) {
    const priors: Prior[] = [];
    const examples = lessons.map((lesson) => {
      const example: Example = { features: [], values: [], outcome: lesson.blame };
      const add = (family: Family, name: string | number, value = 1): void => {
        if (value === 0) return;
        const numbers = this.#numbers[family];
        const known = numbers.get(name);
        if (known === undefined) numbers.set(name, priors.push(FAMILIES[family]) - 1);
        example.features.push(known ?? priors.length - 1);
        example.values.push(value);
      };
      describe(lesson, add);
      // This feature absorbs a bias to Yes or to one letter, so that the chains are not blamed. `chance` omits it.
      if (lesson.expected) add("expected", lesson.expected);
      return example;
    });
    this.#weights = fit(examples, priors);
  }

  chance(chain: Profiled): number {
    let logit = 0;
    describe(chain, (family, name, value = 1) => {
      const feature = this.#numbers[family].get(name);
      logit += value * (feature === undefined ? FAMILIES[family].mean : this.#weights[feature]!);
    });
    return sigmoid(logit);
  }
}
