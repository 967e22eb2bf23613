// QuatE (Zhang et al. 2019): a fact's score compares the subject, rotated by the relation, with the object.
// Each relation has a second rotation for the way back, from object to subject.
import { invalid } from "../../../libs/errors.ts";
import { floatsAt, integersAt, newKernel, VECTOR_BYTES, WIDTH } from "./kernel.ts";

/** Names the settings here and in assembly/train.ts, which together with the graph's version fix every weight. */
export const EMBEDDING_VERSION = "quate-3";

const SEED = 1;
/** Small graphs get many epochs and large ones few. */
const FACTS_TO_TRAIN_ON = 1_000_000;
const MIN_EPOCHS = 4;
const MAX_EPOCHS = 40;
const BATCHES_PER_REPORT = 2000;

const EXAMPLE_BYTES = 12;
/** WebAssembly addresses 4 GiB. This leaves room for the sums that go with each vector. */
const MAX_BYTES = 3.8 * 2 ** 30;

export interface TrainingSet {
  entityCount: number;
  relationCount: number;
  subjects: Uint32Array;
  predicates: Uint32Array;
  /** Objects from `entityCount` on are literals, and their facts are left out. */
  objects: Uint32Array;
}

export interface Training {
  seed?: number;
  /** Called with the fraction that is done, ending with 1. */
  onProgress?: (done: number) => void;
}

/** `WIDTH` numbers a vector. */
export interface Weights {
  entities: Float32Array;
  /** Two vectors for each relation: from subject to object, and back. */
  relations: Float32Array;
}

/** Refuses a set that the kernel's memory cannot hold, which takes about seven million entities. */
export function checkSize({ entityCount, relationCount, objects }: TrainingSet): void {
  if ((entityCount + 2 * relationCount) * VECTOR_BYTES + 2 * objects.length * EXAMPLE_BYTES <= MAX_BYTES) return;
  throw invalid(
    `A graph of ${entityCount} entities is too large to embed. Import a part of it, or use the random strategy.`,
  );
}

/** The same set and seed give the same numbers, on any machine. */
export function trainQuatE(set: TrainingSet, { seed = SEED, onProgress }: Training = {}): Weights {
  const { entityCount, relationCount, subjects, predicates, objects } = set;
  const facts = objects.reduce((count, object) => count + Number(object < entityCount), 0);
  const rows = entityCount + 2 * relationCount;
  const kernel = newKernel();
  const list = kernel.allocate(2 * facts * EXAMPLE_BYTES);
  const examples = integersAt(kernel, list, 6 * facts);
  for (let fact = 0, at = 0; fact < objects.length; fact++) {
    const [subject, there, object] = [subjects[fact]!, entityCount + 2 * predicates[fact]!, objects[fact]!];
    if (object >= entityCount) continue;
    examples.set([subject, there, object, object, there + 1, subject], at);
    at += 6;
  }
  const epochs = Math.min(Math.max(Math.round(FACTS_TO_TRAIN_ON / facts), MIN_EPOCHS), MAX_EPOCHS);
  const address = kernel.startTraining(entityCount, rows, list, 2 * facts, epochs, seed);
  for (let done = 0; done < 1; ) {
    done = kernel.train(BATCHES_PER_REPORT);
    onProgress?.(done);
  }
  const weights = floatsAt(kernel, address, rows * WIDTH);
  return { entities: weights.slice(0, entityCount * WIDTH), relations: weights.slice(entityCount * WIDTH) };
}
