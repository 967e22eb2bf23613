import { Worker } from "node:worker_threads";
import { atMost } from "../../../libs/async.ts";
import { Fault } from "../../../libs/errors.ts";
import { builtFile } from "../../../libs/paths.ts";
import type { Graph } from "../graph/graph.ts";
import type { GraphStore } from "../store/store.ts";
import { EMBEDDING_VERSION, type TrainingSet } from "./quate.ts";
import { normalise } from "./similar.ts";

/** How long a call waits for training before it tells the caller to come back. */
const TRAINING_WAIT_MS = 2000;

/** Each graph version's embedding: from the store, or else trained in a worker thread and stored. */
export class Embeddings {
  readonly #store: GraphStore;
  /** Held as long as the library holds the graph. */
  readonly #vectors = new WeakMap<Graph, Promise<Float32Array>>();
  readonly #workers = new Set<Worker>();

  constructor(store: GraphStore) {
    this.#store = store;
  }

  /** The entities' vectors, at unit length. */
  of(graph: Graph): Promise<Float32Array> {
    let vectors = this.#vectors.get(graph);
    if (!vectors) {
      vectors = this.#loadOrTrain(graph).then(normalise);
      this.#vectors.set(graph, vectors);
      vectors.catch(() => this.#vectors.delete(graph));
    }
    return vectors;
  }

  /** The vectors if they come within a call's patience. Training goes on either way. */
  async soon(graph: Graph): Promise<Float32Array> {
    const vectors = await atMost(TRAINING_WAIT_MS, this.of(graph));
    if (!vectors) throw new Fault("unavailable", "The graph's embedding is still being trained.");
    return vectors;
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#workers].map((worker) => worker.terminate()));
  }

  async #loadOrTrain(graph: Graph): Promise<Float32Array> {
    const stored = await this.#store.loadEmbedding(graph.version, EMBEDDING_VERSION);
    if (stored) return stored;
    const trained = await this.#train(graph);
    await this.#store.saveEmbedding(graph.version, EMBEDDING_VERSION, trained);
    return trained;
  }

  #train({ entityCount, content }: Graph): Promise<Float32Array> {
    const { subjects, predicates, objects, relations } = content;
    const workerData: TrainingSet = { entityCount, relationCount: relations.length, subjects, predicates, objects };
    const worker = new Worker(builtFile("services/kg/embedding/worker.js"), { workerData });
    this.#workers.add(worker);
    return new Promise((resolve, reject) => {
      worker.once("message", resolve).once("error", reject);
      worker.once("exit", () => {
        this.#workers.delete(worker);
        reject(new Fault("unavailable", "Training was stopped."));
      });
    });
  }
}
