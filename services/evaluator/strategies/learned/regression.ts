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

/** The likeliest weights, by a Newton step for one at a time. The order is fixed, so the same examples give the same fit. */
export function fit(examples: readonly Example[], priors: readonly Prior[]): Float64Array {
  const weights = Float64Array.from(priors, ({ mean }) => mean);
  const logits = new Float64Array(examples.length);
  const columns = new Map<number, { rows: number[]; values: number[] }>();
  for (const [row, { features, values }] of examples.entries()) {
    for (let i = 0; i < features.length; i++) {
      const feature = features[i]!;
      if (!columns.has(feature)) columns.set(feature, { rows: [], values: [] });
      const column = columns.get(feature)!;
      column.rows.push(row);
      column.values.push(values[i]!);
      logits[row]! += weights[feature]! * values[i]!;
    }
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [feature, { rows, values }] of columns) {
      const { mean, variance } = priors[feature]!;
      let slope = (mean - weights[feature]!) / variance;
      let curvature = 1 / variance;
      for (let i = 0; i < rows.length; i++) {
        const chance = sigmoid(logits[rows[i]!]!);
        slope += (examples[rows[i]!]!.outcome - chance) * values[i]!;
        curvature += chance * (1 - chance) * values[i]! * values[i]!;
      }
      const step = Math.max(-MAX_STEP, Math.min(slope / curvature, MAX_STEP));
      weights[feature]! += step;
      for (let i = 0; i < rows.length; i++) logits[rows[i]!]! += step * values[i]!;
    }
  }
  return weights;
}
