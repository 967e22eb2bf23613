import { Fault, messageOf } from "../errors.ts";
import { type LoadOptions, modelFolder } from "./files.ts";
import { startWorker, type WorkerClient } from "./worker-calls.ts";

/** Fetches a model's files and hands their folder to the worker that runs it. */
export async function startModelWorker<Request, Response>(
  workerFile: string,
  model: string,
  files: string[],
  options: LoadOptions,
): Promise<WorkerClient<Request, Response>> {
  const folder = await modelFolder(model, files, options);
  options.onProgress?.(`Loading ${model}`);
  try {
    return await startWorker<string, Request, Response>(workerFile, folder);
  } catch (cause) {
    const reason = messageOf(cause).replace(/\.?\s*$/, ".");
    throw new Fault("failed_precondition", `Could not load the model in ${folder}: ${reason}`, { cause });
  }
}
