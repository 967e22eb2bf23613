import { workerData } from "node:worker_threads";
import { Thread, type ThreadSetup } from "./threads.ts";

new Thread(workerData as ThreadSetup).serve();
