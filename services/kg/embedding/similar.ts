import { breathe } from "../../../libs/async.ts";
import { floatsAt, integersAt, type Kernel, newKernel, VECTOR_BYTES, WIDTH } from "./kernel.ts";

/** The kernel takes candidates in tiles that fit the processor's cache. */
const TILE = 128;
/** About 10 ms of work. */
const PAIRS_PER_BREATH = 5_000_000;
/** Handing a candidate to the kernel costs about as much as comparing it with this many entities. */
const PAIRS_PER_COPY = 50;

/** Scales each vector to unit length, in place, so that a dot product is a cosine. */
export function normalise(vectors: Float32Array): Float32Array {
  for (let start = 0; start < vectors.length; start += WIDTH) {
    let square = 0;
    for (let at = start; at < start + WIDTH; at++) square += vectors[at]! * vectors[at]!;
    const scale = 1 / (Math.sqrt(square) || 1);
    for (let at = start; at < start + WIDTH; at++) vectors[at]! *= scale;
  }
  return vectors;
}

/** One search for the neighbours of some entities, which is shown the candidates a part at a time. */
class Search {
  readonly #kernel: Kernel;
  readonly #vectors: Float32Array;
  /** The kernel's copies: first of the entities, and then of a tile of candidates. */
  readonly #copies: Float32Array;
  readonly #ids: Int32Array;
  readonly #lists: Int32Array[];

  constructor(kernel: Kernel, vectors: Float32Array, entities: readonly number[], count: number) {
    this.#kernel = kernel;
    this.#vectors = vectors;
    const rows = entities.length + TILE;
    kernel.releaseAll();
    const [copies, ids] = [kernel.allocate(rows * VECTOR_BYTES), kernel.allocate(rows * 4)];
    this.#copy(entities, floatsAt(kernel, copies, rows * WIDTH), integersAt(kernel, ids, rows));
    const lists = kernel.startSearch(copies, ids, entities.length, TILE, count);
    this.#copies = floatsAt(kernel, copies, rows * WIDTH).subarray(entities.length * WIDTH);
    this.#ids = integersAt(kernel, ids, rows).subarray(entities.length);
    this.#lists = entities.map((_, i) => integersAt(kernel, lists + 4 * i * count, count));
  }

  show(candidates: Uint32Array): void {
    for (let from = 0; from < candidates.length; from += TILE) {
      const tile = candidates.subarray(from, from + TILE);
      this.#copy(tile, this.#copies, this.#ids);
      this.#kernel.scan(tile.length);
    }
  }

  found(): number[][] {
    return this.#lists.map((list) => [...list].filter((entity) => entity >= 0));
  }

  #copy(entities: ArrayLike<number>, copies: Float32Array, ids: Int32Array): void {
    ids.set(entities);
    for (let i = 0; i < entities.length; i++) {
      copies.set(this.#vectors.subarray(entities[i]! * WIDTH, (entities[i]! + 1) * WIDTH), i * WIDTH);
    }
  }
}

/** Searches that never pause can share a kernel. */
let shared: Kernel | undefined;

/**
 * Exactly the `count` candidates nearest to `entity`, the nearest first; of equals, the earlier candidate. The entity
 * itself is left out. The vectors must be at unit length.
 */
export function nearest(vectors: Float32Array, entity: number, candidates: Uint32Array, count: number): number[] {
  if (count < 1) return [];
  shared ??= newKernel();
  const search = new Search(shared, vectors, [entity], count);
  search.show(candidates);
  return search.found()[0]!;
}

/** What `nearest` gives for each of the entities, many times faster, and without holding up other work. */
export async function nearestToEach(
  vectors: Float32Array,
  entities: readonly number[],
  candidates: Uint32Array,
  count: number,
): Promise<number[][]> {
  if (count < 1 || entities.length === 0) return entities.map(() => []);
  const search = new Search(newKernel(), vectors, entities, count);
  const part = TILE * Math.ceil(PAIRS_PER_BREATH / (entities.length + PAIRS_PER_COPY) / TILE);
  for (let from = 0; from < candidates.length; from += part) {
    search.show(candidates.subarray(from, from + part));
    await breathe();
  }
  return search.found();
}
