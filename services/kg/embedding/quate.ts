// QuatE (Zhang et al. 2019): a fact scores high when the subject, rotated by the relation, points along the object.
// A vector holds its quaternions one after another, each as (real, i, j, k).
import { Random } from "../../../libs/random.ts";

export const QUATERNIONS = 32;
export const WIDTH = 4 * QUATERNIONS;

const NEGATIVES = 10;
const LEARNING_RATE = 0.1;
const REGULARISATION = 0.01;
/** Small graphs get many epochs and large ones few, so that training takes about as long for all. */
const FACTS_TO_TRAIN_ON = 500_000;
const MIN_EPOCHS = 3;
const MAX_EPOCHS = 60;

/** Names everything above, which together with the graph's version fixes every weight. */
export const EMBEDDING_VERSION = "quate-1";

type Vector = Float32Array | Float64Array;

/** One fact against its corruptions. `given` is the end that stays; the first candidate is the true other end. */
export interface Example {
  given: Vector;
  relation: Vector;
  candidates: Vector[];
  /** Whether `given` is the object. */
  inverse: boolean;
}

export type Gradient = Omit<Example, "inverse">;

/** Writes the gradient of the example's logistic loss into `gradient`, and returns that loss. */
export function lossAndGradient({ given, relation, candidates, inverse }: Example, gradient: Gradient): number {
  const width = given.length;
  // (s ⊗ r) · o equals (o ⊗ conj r) · s, so either end is rotated once and compared with all candidates.
  const sign = inverse ? -1 : 1;
  // Until the last loop these two hold the rotated vector and the loss's gradient by it.
  const rotated = gradient.relation;
  const pull = gradient.given.fill(0);
  for (let i = 0; i < width; i += 4) {
    const scale = 1 / lengthAt(relation, i);
    const a = given[i]!;
    const b = given[i + 1]!;
    const c = given[i + 2]!;
    const d = given[i + 3]!;
    const p = relation[i]! * scale;
    const q = relation[i + 1]! * scale * sign;
    const u = relation[i + 2]! * scale * sign;
    const v = relation[i + 3]! * scale * sign;
    rotated[i] = a * p - b * q - c * u - d * v;
    rotated[i + 1] = a * q + b * p + c * v - d * u;
    rotated[i + 2] = a * u - b * v + c * p + d * q;
    rotated[i + 3] = a * v + b * u - c * q + d * p;
  }

  let loss = 0;
  for (let n = 0; n < candidates.length; n++) {
    const candidate = candidates[n]!;
    const out = gradient.candidates[n]!;
    let score = 0;
    for (let i = 0; i < width; i++) score += rotated[i]! * candidate[i]!;
    const margin = n === 0 ? score : -score;
    loss += Math.max(-margin, 0) + Math.log1p(Math.exp(-Math.abs(margin)));
    const slope = (n === 0 ? -1 : 1) / (1 + Math.exp(margin));
    for (let i = 0; i < width; i++) {
      out[i] = slope * rotated[i]!;
      pull[i]! += slope * candidate[i]!;
    }
  }

  for (let i = 0; i < width; i += 4) {
    const scale = 1 / lengthAt(relation, i);
    const a = given[i]!;
    const b = given[i + 1]!;
    const c = given[i + 2]!;
    const d = given[i + 3]!;
    const w = pull[i]!;
    const x = pull[i + 1]!;
    const y = pull[i + 2]!;
    const z = pull[i + 3]!;
    const p = relation[i]! * scale;
    const q = relation[i + 1]! * scale * sign;
    const u = relation[i + 2]! * scale * sign;
    const v = relation[i + 3]! * scale * sign;
    gradient.given[i] = w * p + x * q + y * u + z * v;
    gradient.given[i + 1] = -w * q + x * p - y * v + z * u;
    gradient.given[i + 2] = -w * u + x * v + y * p - z * q;
    gradient.given[i + 3] = -w * v - x * u + y * q + z * p;
    const dp = w * a + x * b + y * c + z * d;
    const dq = -w * b + x * a + y * d - z * c;
    const du = -w * c - x * d + y * a + z * b;
    const dv = -w * d + x * c - y * b + z * a;
    // The relation is scaled to unit length, so the part of the gradient along it drops out.
    const along = dp * p + dq * q + du * u + dv * v;
    gradient.relation[i] = (dp - along * p) * scale;
    gradient.relation[i + 1] = (dq - along * q) * scale * sign;
    gradient.relation[i + 2] = (du - along * u) * scale * sign;
    gradient.relation[i + 3] = (dv - along * v) * scale * sign;
  }
  return loss;
}

function lengthAt(vector: Vector, i: number): number {
  return Math.sqrt(vector[i]! ** 2 + vector[i + 1]! ** 2 + vector[i + 2]! ** 2 + vector[i + 3]! ** 2);
}

/** A table of vectors, trained by Adagrad with one accumulator a row. */
class Weights {
  readonly values: Float32Array;
  readonly #squares: Float32Array;

  constructor(rows: number, random: Random) {
    this.values = new Float32Array(rows * WIDTH).map(() => (random.next() - 0.5) * 0.1);
    this.#squares = new Float32Array(rows).fill(1e-4);
  }

  row(index: number): Float32Array {
    return this.values.subarray(index * WIDTH, (index + 1) * WIDTH);
  }

  step(index: number, row: Vector, gradient: Vector, decay: number): void {
    let square = 0;
    for (let i = 0; i < WIDTH; i++) square += gradient[i]! * gradient[i]!;
    this.#squares[index]! += square / WIDTH;
    const rate = LEARNING_RATE / Math.sqrt(this.#squares[index]!);
    const keep = Math.max(1 - rate * decay, 0);
    for (let i = 0; i < WIDTH; i++) row[i] = row[i]! * keep - rate * gradient[i]!;
  }
}

export interface TrainingSet {
  entityCount: number;
  relationCount: number;
  subjects: Uint32Array;
  predicates: Uint32Array;
  /** Objects from `entityCount` on are literals, and their facts are left out. */
  objects: Uint32Array;
}

/** The entities' vectors, `WIDTH` numbers each. The same set always gives the same numbers. */
export function trainQuatE({ entityCount, relationCount, subjects, predicates, objects }: TrainingSet): Float32Array {
  const random = new Random(EMBEDDING_VERSION);
  const entities = new Weights(entityCount, random);
  const relations = new Weights(relationCount, random);
  const facts = [...objects.keys()].filter((fact) => objects[fact]! < entityCount);
  const epochs = Math.min(Math.max(Math.round(FACTS_TO_TRAIN_ON / facts.length), MIN_EPOCHS), MAX_EPOCHS);
  const vector = (): Float32Array => new Float32Array(WIDTH);
  const gradient = { given: vector(), relation: vector(), candidates: Array.from({ length: 1 + NEGATIVES }, vector) };
  const ends = new Array<number>(1 + NEGATIVES).fill(0);

  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const fact of random.shuffle(facts)) {
      const inverse = random.next() < 0.5;
      const given = (inverse ? objects : subjects)[fact]!;
      ends[0] = (inverse ? subjects : objects)[fact]!;
      for (let n = 1; n <= NEGATIVES; n++) ends[n] = random.below(entityCount);
      const example = {
        given: entities.row(given),
        relation: relations.row(predicates[fact]!),
        candidates: ends.map((end) => entities.row(end)),
        inverse,
      };
      lossAndGradient(example, gradient);
      entities.step(given, example.given, gradient.given, REGULARISATION);
      relations.step(predicates[fact]!, example.relation, gradient.relation, 0);
      for (let n = 0; n <= NEGATIVES; n++) {
        entities.step(ends[n]!, example.candidates[n]!, gradient.candidates[n]!, n === 0 ? REGULARISATION : 0);
      }
    }
  }
  return entities.values;
}
