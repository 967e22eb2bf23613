import { LRUCache } from "lru-cache";

/** A semaphore: runs at most `size` jobs at a time, in order of arrival. */
export class Slots {
  readonly size: number;
  readonly #waiting: (() => void)[] = [];
  #taken = 0;

  constructor(size: number) {
    this.size = size;
  }

  async run<T>(job: () => Promise<T>): Promise<T> {
    if (this.#taken < this.size) this.#taken++;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await job();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#taken--;
    }
  }
}

/** A hunt's appeal calls queue in these, so that a replica asks the store for no more leases than it could use. */
export class HuntSlots {
  readonly #slots = new LRUCache<string, Slots>({ max: 10_000 });
  readonly #maxCalls: number;

  constructor(maxCalls: number) {
    this.#maxCalls = maxCalls;
  }

  of(huntId: string, concurrency: number): Slots {
    const key = `${huntId}/${concurrency}`;
    if (!this.#slots.has(key)) this.#slots.set(key, new Slots(Math.min(concurrency, this.#maxCalls)));
    return this.#slots.get(key)!;
  }
}
