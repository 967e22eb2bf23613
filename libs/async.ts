import { groupBy } from "./collections.ts";
import { isOutage } from "./errors.ts";

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const done = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    signal?.addEventListener("abort", done);
  });
}

/** Lets timers and sockets run in the middle of long work. */
export const yieldToEventLoop = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Tries `work` again for as long as a dependency is down. Throws once `signal` aborts. */
export async function retryOnOutage<T>(
  work: () => Promise<T>,
  signal: AbortSignal,
  onOutage?: (error: unknown) => void,
): Promise<T> {
  for (let wait = 100; ; wait = Math.min(wait * 2, 2000)) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error)) throw error;
      onOutage?.(error);
    }
    await sleep(wait, signal);
    signal.throwIfAborted();
  }
}

/** Runs `make` on first use and keeps its result. A failure is not kept, so the next use tries again. */
export function lazy<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}

/** Waits for `work`, but no longer than `ms`. The work itself goes on. */
export function atMost<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const done = new AbortController();
  return Promise.race([work, sleep(ms, done.signal).then(() => undefined)]).finally(() => done.abort());
}

/** Wakes one polling loop early. A `notify` while the loop is busy ends its next wait at once. */
export class Wakeup {
  #notified = false;
  #wake: (() => void) | undefined;

  notify(): void {
    this.#notified = true;
    this.#wake?.();
  }

  async wait(ms: number): Promise<void> {
    if (!this.#notified) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, ms);
      });
      clearTimeout(timer);
    }
    this.#wake = undefined;
    this.#notified = false;
  }
}

/** How long work may run before timers and sockets get a turn. */
const TURN_MS = 10;

/** Maps a long list without blocking the event loop. */
export async function mapInTurns<T, U>(items: readonly T[], each: (item: T) => U): Promise<U[]> {
  const results: U[] = [];
  let since = performance.now();
  for (const item of items) {
    results.push(each(item));
    if (performance.now() - since < TURN_MS) continue;
    await yieldToEventLoop();
    since = performance.now();
  }
  return results;
}

const MAX_BATCH = 500;

/** Turns a look-up of many keys into one of a single key. Those asked for in one turn, or within `lingerMs`, share a call. */
export function batched<K, V>(
  load: (keys: K[]) => Promise<Map<K, V>>,
  lingerMs = 0,
): (key: K) => Promise<V | undefined> {
  let next: { keys: Set<K>; values: Promise<Map<K, V>> } | undefined;
  return async (key) => {
    if (!next || next.keys.size >= MAX_BATCH) {
      const keys = new Set<K>();
      const values = (lingerMs ? sleep(lingerMs) : yieldToEventLoop()).then(() => {
        if (next?.keys === keys) next = undefined;
        return load([...keys]);
      });
      next = { keys, values };
    }
    next.keys.add(key);
    return (await next.values).get(key);
  };
}

/** Turns work on many items into work on one. Items of one group that come in the same turn share a call. */
export function batchedBy<T extends object, R>(
  groupOf: (item: T) => string,
  work: (items: T[]) => Promise<R[]>,
): (item: T) => Promise<R> {
  const start = batched(async (items: T[]) => {
    const results = new Map<T, Promise<R>>();
    for (const group of groupBy(items, groupOf).values()) {
      const done = work(group);
      for (const [i, item] of group.entries())
        results.set(
          item,
          done.then((all) => all[i]!),
        );
    }
    return results;
  });
  return async (item) => (await start(item))!;
}
