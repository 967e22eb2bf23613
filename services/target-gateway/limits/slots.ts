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
