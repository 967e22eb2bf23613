import { yieldToEventLoop } from "../../../libs/async.ts";
import { chunks } from "../../../libs/collections.ts";
import { Random } from "../../../libs/random.ts";
import { floatsAt, integersAt, type Kernel, newKernel, VECTOR_BYTES, WIDTH } from "./kernel.ts";

/** The kernel takes candidates in tiles that fit the processor's cache. */
const TILE = 128;
/** About 10 ms of work. */
const PAIRS_PER_BREATH = 5_000_000;
/** Handing a candidate to the kernel costs about as much as comparing it with this many entities. */
const PAIRS_PER_COPY = 50;
const SAMPLE_EVERY = 32;

export function cosine(vectors: Float32Array, a: number, b: number): number {
  let sum = 0;
  for (let i = 0; i < WIDTH; i++) sum += vectors[a * WIDTH + i]! * vectors[b * WIDTH + i]!;
  return sum;
}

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

/** One search for the neighbours of some entities, which is shown the candidates a tile at a time. */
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

  show(tile: Uint32Array): void {
    this.#copy(tile, this.#copies, this.#ids);
    this.#kernel.scan(tile.length);
  }

  found(): number[][] {
    return this.#lists.map((list) => [...list].filter((entity) => entity >= 0));
  }

  #copy(entities: ArrayLike<number>, copies: Float32Array, ids: Int32Array): void {
    ids.set(entities);
    // Entities that follow one another are copied together.
    for (let from = 0, to = 1; from < entities.length; to++) {
      if (to < entities.length && entities[to] === entities[to - 1]! + 1) continue;
      copies.set(this.#vectors.subarray(entities[from]! * WIDTH, (entities[to - 1]! + 1) * WIDTH), from * WIDTH);
      from = to;
    }
  }
}

const tilesOf = (candidates: Uint32Array): Uint32Array[] =>
  Array.from({ length: Math.ceil(candidates.length / TILE) }, (_, i) => candidates.subarray(i * TILE, (i + 1) * TILE));

/** Synchronous searches can share one kernel. */
let shared: Kernel | undefined;

/**
 * Exactly the `count` candidates nearest to `entity`, the nearest first; of equals, the lower place. The entity
 * itself is left out. The vectors must be at unit length.
 */
export function nearest(vectors: Float32Array, entity: number, candidates: Uint32Array, count: number): number[] {
  if (count < 1) return [];
  shared ??= newKernel();
  const search = new Search(shared, vectors, [entity], count);
  for (const tile of tilesOf(candidates)) search.show(tile);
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
  const kernel = newKernel();
  const searchAmong = async (queries: readonly number[], among: Uint32Array, wanted: number): Promise<number[][]> => {
    const search = new Search(kernel, vectors, queries, wanted);
    // Similar entities are often adjacent. Shuffling finds good candidates early, which prunes more of the rest.
    const tiles = new Random().shuffle(tilesOf(among));
    for (const part of chunks(tiles, Math.ceil(PAIRS_PER_BREATH / TILE / (queries.length + PAIRS_PER_COPY)))) {
      for (const tile of part) search.show(tile);
      await yieldToEventLoop();
    }
    return search.found();
  };
  // The sieve stops early only when all of a group of entities have close neighbours. A sample shows which do.
  const distinct = [...new Set(entities)];
  const sample = candidates.filter((_, place) => place % SAMPLE_EVERY === 0);
  const trial = await searchAmong(distinct, sample, 1);
  const ordered = distinct
    .map((entity, i) => ({ entity, closeness: cosine(vectors, entity, trial[i]![0] ?? entity) }))
    .sort((a, b) => a.closeness - b.closeness)
    .map(({ entity }) => entity);
  const lists = await searchAmong(ordered, candidates, count);
  const listOf = new Map(ordered.map((entity, i) => [entity, lists[i]!]));
  return entities.map((entity) => [...listOf.get(entity)!]);
}
