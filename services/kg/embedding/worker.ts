import { parentPort, workerData } from "node:worker_threads";
import { turnToAxes } from "./axes.ts";
import { type TrainingSet, trainQuatE } from "./quate.ts";
import { normalise } from "./similar.ts";

/** The share of training that is done, any number of times, and then the entities' vectors at unit length. */
export type TrainingMessage = number | Float32Array;

const { entities } = trainQuatE(workerData as TrainingSet, { onProgress: (done) => parentPort!.postMessage(done) });
parentPort!.postMessage(turnToAxes(normalise(entities)), [entities.buffer as ArrayBuffer]);
