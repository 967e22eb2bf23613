import { parentPort, Worker, workerData } from "node:worker_threads";
import { type Code, Fault, messageOf } from "../errors.ts";

interface Call<Request> {
  id: number;
  request: Request;
}

type CallResponse<Response> = { id: number; response: Response } | { id: number; code: Code; message: string };

/** Sets a worker up, and returns the function that answers its calls. */
export type WorkerMain<Setup, Request, Response> = (setup: Setup) => Promise<(request: Request) => Promise<Response>>;

export interface WorkerClient<Request, Response> {
  call(request: Request): Promise<Response>;
  /** Stops the thread. Calls that are still open are rejected. */
  close(): Promise<void>;
}

/** The worker sends a response with this id once it is set up. */
const READY = 0;
/** A model's thread makes little garbage, and V8's default would set 48 MB aside for it. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 3 };

/** Starts a file that calls `serveCalls`, and waits until it is set up. */
export async function startWorker<Setup, Request, Response>(
  file: string,
  setup: Setup,
): Promise<WorkerClient<Request, Response>> {
  // Workers run compiled code, and some of the parent's flags (--input-type, loaders) would break them.
  const worker = new Worker(file, { workerData: setup, execArgv: [], resourceLimits: RESOURCE_LIMITS });
  const open = new Map<number, { resolve(response: Response): void; reject(error: Fault): void }>();
  let lastId = READY;
  let stopped: Fault | undefined;

  const answerTo = (id: number): Promise<Response> =>
    new Promise((resolve, reject) => {
      open.set(id, { resolve, reject });
      worker.ref();
    });

  function stop(reason: Fault): void {
    stopped ??= reason;
    for (const call of open.values()) call.reject(stopped);
    open.clear();
  }

  async function close(): Promise<void> {
    stop(new Fault("canceled", "The model was closed."));
    await worker.terminate();
  }

  worker.on("message", (answer: CallResponse<Response>) => {
    const call = open.get(answer.id);
    if (!call) return;
    open.delete(answer.id);
    if (open.size === 0) worker.unref();
    if ("code" in answer) call.reject(new Fault(answer.code, answer.message));
    else call.resolve(answer.response);
  });
  worker.on("error", (cause) => stop(new Fault("internal", `The model's thread crashed: ${messageOf(cause)}`)));
  worker.on("exit", (code) => stop(new Fault("internal", `The model's thread exited with code ${code}.`)));

  try {
    await answerTo(READY);
  } catch (error) {
    await close();
    throw error;
  }
  return {
    async call(request) {
      if (stopped) throw stopped;
      const id = ++lastId;
      worker.postMessage({ id, request } satisfies Call<Request>);
      return answerTo(id);
    },
    close,
  };
}

/** The worker's side. A call is started as soon as it arrives. */
export async function serveCalls<Setup, Request, Response>(main: WorkerMain<Setup, Request, Response>): Promise<void> {
  const port = parentPort;
  if (!port) throw new Error("serveCalls runs only in a worker thread.");
  const fail = (id: number, error: unknown): void =>
    port.postMessage({ id, code: error instanceof Fault ? error.code : "internal", message: messageOf(error) });

  try {
    const answer = await main(workerData as Setup);
    port.on("message", async ({ id, request }: Call<Request>) => {
      try {
        port.postMessage({ id, response: await answer(request) });
      } catch (error) {
        fail(id, error);
      }
    });
    port.postMessage({ id: READY });
  } catch (error) {
    fail(READY, error);
  }
}
