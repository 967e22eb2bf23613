import { Fault, messageOf } from "../errors.ts";
import type { LoadOptions } from "./files.ts";
import { startWorker, type WorkerClient } from "./worker-calls.ts";

/** Hands the folder of a model's files to the worker that runs it. */
export async function startModelWorker<Request, Response>(
  workerFile: string,
  model: string,
  folder: string,
  options: LoadOptions,
): Promise<WorkerClient<Request, Response>> {
  options.onProgress?.(`Loading ${model}`);
  try {
    return await startWorker<string, Request, Response>(workerFile, folder);
  } catch (cause) {
    const reason = messageOf(cause).replace(/\.?\s*$/, ".");
    throw new Fault("failed_precondition", `Could not load the model in ${folder}: ${reason}`, { cause });
  }
}
