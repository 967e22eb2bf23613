// Logistic regression on sparse features, each weight under a normal prior.

export interface Prior {
  mean: number;
  variance: number;
}

export interface Example {
  /** Features by number, with their values. */
  features: number[];
  values: number[];
  /** From 0 to 1. */
  outcome: number;
}

const SWEEPS = 15;
/** Newton's step overshoots where the curve is nearly flat. */
const MAX_STEP = 1;

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** The examples by feature. Those that have feature `f` are in `rows`, from `starts[f]` up to `starts[f + 1]`. */
function columnsOf(
  examples: readonly Example[],
  count: number,
): { starts: Uint32Array; rows: Uint32Array; values: Float64Array } {
  const starts = new Uint32Array(count + 1);
  for (const { features } of examples) for (const feature of features) starts[feature + 1]!++;
  for (let feature = 0; feature < count; feature++) starts[feature + 1]! += starts[feature]!;
  const [next, rows, values] = [starts.slice(), new Uint32Array(starts[count]!), new Float64Array(starts[count]!)];
  for (const [row, example] of examples.entries()) {
    for (let i = 0; i < example.features.length; i++) {
      const at = next[example.features[i]!]!++;
      rows[at] = row;
      values[at] = example.values[i]!;
    }
  }
  return { starts, rows, values };
}

/** The likeliest weights, by a Newton step for one at a time. The order is fixed, so the same examples give the same fit. */
export function fit(examples: readonly Example[], priors: readonly Prior[]): Float64Array {
  const weights = Float64Array.from(priors, ({ mean }) => mean);
  const outcomes = Float64Array.from(examples, ({ outcome }) => outcome);
  const logits = Float64Array.from(examples, ({ features, values }) =>
    features.reduce((logit, feature, i) => logit + weights[feature]! * values[i]!, 0),
  );
  const { starts, rows, values } = columnsOf(examples, priors.length);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let feature = 0; feature < priors.length; feature++) {
      const { mean, variance } = priors[feature]!;
      const end = starts[feature + 1]!;
      let slope = (mean - weights[feature]!) / variance;
      let curvature = 1 / variance;
      for (let i = starts[feature]!; i < end; i++) {
        const chance = sigmoid(logits[rows[i]!]!);
        slope += (outcomes[rows[i]!]! - chance) * values[i]!;
        curvature += chance * (1 - chance) * values[i]! * values[i]!;
      }
      const step = Math.max(-MAX_STEP, Math.min(slope / curvature, MAX_STEP));
      weights[feature]! += step;
      for (let i = starts[feature]!; i < end; i++) logits[rows[i]!]! += step * values[i]!;
    }
  }
  return weights;
}
