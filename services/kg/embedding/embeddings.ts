import { Worker } from "node:worker_threads";
import { atMost } from "../../../libs/async.ts";
import { getOrAdd } from "../../../libs/collections.ts";
import { Fault } from "../../../libs/errors.ts";
import { builtFile } from "../../../libs/paths.ts";
import type { Graph } from "../graph/graph.ts";
import type { GraphStore } from "../store/store.ts";
import { checkSize, EMBEDDING_VERSION, type TrainingSet } from "./quate.ts";
import type { TrainingMessage } from "./worker.ts";

/** How long a call waits for training before it tells the caller to come back. */
const TRAINING_WAIT_MS = 2000;

export function trainingSetOf({ entityCount, content }: Graph): TrainingSet {
  const { subjects, predicates, objects, relations } = content;
  return { entityCount, relationCount: relations.length, subjects, predicates, objects };
}

/** Each graph version's embedding: from the store, or else trained in a worker thread and stored. */
export class Embeddings {
  readonly #store: GraphStore;
  /** Kept for as long as the graph cache holds the graph. */
  readonly #vectors = new WeakMap<Graph, Promise<Float32Array>>();
  /** Keyed by version, so that a graph that is evicted and reloaded is not trained twice at once. */
  readonly #coming = new Map<string, Promise<Float32Array>>();
  readonly #training = new Map<string, { worker: Worker; done: number }>();
  #stopped = false;

  constructor(store: GraphStore) {
    this.#store = store;
  }

  /** The entities' vectors, at unit length. A graph that is too large is refused at once. */
  of(graph: Graph): Promise<Float32Array> {
    let vectors = this.#vectors.get(graph);
    if (!vectors) {
      checkSize(trainingSetOf(graph));
      vectors = getOrAdd(this.#coming, graph.version, () =>
        this.#loadOrTrain(graph).finally(() => this.#coming.delete(graph.version)),
      );
      this.#vectors.set(graph, vectors);
      vectors.catch(() => this.#vectors.delete(graph));
    }
    return vectors;
  }

  /** The vectors, if they are ready within TRAINING_WAIT_MS. Training continues either way. */
  async soon(graph: Graph): Promise<Float32Array> {
    const vectors = await atMost(TRAINING_WAIT_MS, this.of(graph));
    if (vectors) return vectors;
    const done = this.#training.get(graph.version)?.done;
    throw new Fault(
      "unavailable",
      done === undefined
        ? "The graph's embedding is still being loaded."
        : `The graph's embedding is being trained: ${Math.floor(100 * done)}% done.`,
    );
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#training.values()].map(({ worker }) => worker.terminate()));
  }

  async #loadOrTrain(graph: Graph): Promise<Float32Array> {
    const stored = await this.#store.loadEmbedding(graph.version, EMBEDDING_VERSION);
    if (stored) return stored;
    try {
      const trained = await this.#train(graph);
      await this.#store.saveEmbedding(graph.version, EMBEDDING_VERSION, trained);
      return trained;
    } finally {
      this.#training.delete(graph.version);
    }
  }

  #train(graph: Graph): Promise<Float32Array> {
    const stopped = new Fault("unavailable", "Training was stopped.");
    if (this.#stopped) throw stopped;
    const workerData = trainingSetOf(graph);
    // Some of the parent's flags (--input-type, loaders) would break a worker.
    const worker = new Worker(builtFile("services/kg/embedding/worker.js"), { workerData, execArgv: [] });
    const training = { worker, done: 0 };
    this.#training.set(graph.version, training);
    return new Promise((resolve, reject) => {
      worker.on("message", (message: TrainingMessage) => {
        if (typeof message === "number") training.done = message;
        else resolve(message);
      });
      worker.once("error", reject).once("exit", () => reject(stopped));
    });
  }
}
