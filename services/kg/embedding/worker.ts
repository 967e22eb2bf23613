import { parentPort, workerData } from "node:worker_threads";
import { type TrainingSet, trainQuatE } from "./quate.ts";

/** The share of training that is done, any number of times, and then the entities' vectors. */
export type TrainingMessage = number | Float32Array;

const { entities } = trainQuatE(workerData as TrainingSet, { onProgress: (done) => parentPort!.postMessage(done) });
parentPort!.postMessage(entities, [entities.buffer as ArrayBuffer]);
