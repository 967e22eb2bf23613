import { parentPort, workerData } from "node:worker_threads";
import { type TrainingSet, trainQuatE } from "./quate.ts";

const vectors = trainQuatE(workerData as TrainingSet);
parentPort!.postMessage(vectors, [vectors.buffer as ArrayBuffer]);
