// Threads that share each job of the kernel. Each claims one part at a time, so a thread that is slow or has not yet
// started holds nobody up.
import { Worker } from "node:worker_threads";
import { builtFile } from "../../../../libs/paths.ts";
import { type Address, compileKernel, type Kernel, type KernelMemory, type Operations } from "./kernel.ts";

export interface ThreadSetup {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  scratch: Address;
  /** How many of the job's parts are unclaimed, and how many unfinished. */
  counts: Int32Array;
  /** The operation's place in `OPERATIONS`, the number of parts, and the arguments. */
  job: Float64Array;
}

const [UNCLAIMED, UNFINISHED] = [0, 1];
const OPERATIONS = ["add", "attend", "embed", "gate", "normalise", "project", "remember", "rotate"] as const;
const JOB_LENGTH = 16;
/** Most waits are shorter than it takes to wake a sleeping thread, so a thread looks this many times before it sleeps. */
const SPINS = 2000;

export class Thread {
  readonly kernel: Kernel;
  readonly #counts: Int32Array;
  readonly #job: Float64Array;

  constructor({ module, memory, scratch, counts, job }: ThreadSetup) {
    this.kernel = new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernel;
    this.kernel.useScratch(scratch);
    this.#counts = counts;
    this.#job = job;
  }

  /** Posts a job, works on it, and returns when every part is done. */
  run<Name extends keyof Operations>(name: Name, parts: number, ...values: Operations[Name]): void {
    this.#job.set([OPERATIONS.indexOf(name), parts, ...values]);
    Atomics.store(this.#counts, UNFINISHED, parts);
    Atomics.store(this.#counts, UNCLAIMED, parts);
    Atomics.notify(this.#counts, UNCLAIMED);
    this.#work();
    for (let left = Atomics.load(this.#counts, UNFINISHED); left > 0; left = Atomics.load(this.#counts, UNFINISHED)) {
      this.#waitWhile(UNFINISHED, left);
    }
  }

  /** Works on the jobs that another thread posts. */
  serve(): never {
    for (;;) {
      this.#waitWhile(UNCLAIMED, 0);
      this.#work();
    }
  }

  #work(): void {
    const counts = this.#counts;
    for (let left = Atomics.load(counts, UNCLAIMED); left > 0; left = Atomics.load(counts, UNCLAIMED)) {
      if (Atomics.compareExchange(counts, UNCLAIMED, left, left - 1) !== left) continue;
      // The job is read only now, since it cannot be replaced while one of its parts is unfinished.
      const job = this.#job;
      this.kernel[OPERATIONS[job[0]!]!](job[1]! - left, ...job.subarray(2));
      if (Atomics.sub(counts, UNFINISHED, 1) === 1) Atomics.notify(counts, UNFINISHED);
    }
  }

  #waitWhile(count: number, value: number): void {
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(this.#counts, count) !== value) return;
    Atomics.wait(this.#counts, count, value);
  }
}

/** Returns the calling thread, as one of `count`. The others end with it. */
export function startThreads(space: KernelMemory, count: number, scratchBytes: number): Thread {
  const shared = {
    module: compileKernel(),
    memory: space.memory,
    counts: new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT)),
    job: new Float64Array(new SharedArrayBuffer(JOB_LENGTH * Float64Array.BYTES_PER_ELEMENT)),
  };
  const [own, ...others] = Array.from(
    { length: count },
    (): ThreadSetup => ({ ...shared, scratch: space.allocate(scratchBytes) }),
  );
  for (const workerData of others) {
    new Worker(builtFile("services/target-gateway/targets/local/kernel-worker.js"), { workerData }).unref();
  }
  return new Thread(own!);
}
