import { getOrAdd } from "../../../../libs/collections.ts";

/** What is known of a change to a hunt. A listener reads the store only if this calls for it. */
export interface News {
  judged?: number;
  /** Goes up with each change of state or owner, and when a round closes. */
  sequence?: number;
  /** Set when the hunt may have changed in any way. */
  anything?: boolean;
}

type Listener = (news: News) => void;

/** Tells this process's runners and watchers of changes to their hunts, so that none of them polls. */
export class Changes {
  readonly #listeners = new Map<string, Set<Listener>>();

  /** The hunts that anyone listens to. */
  get followed(): string[] {
    return [...this.#listeners.keys()];
  }

  /** Returns a function that stops listening. */
  follow(id: string, listener: Listener): () => void {
    const listeners = getOrAdd(this.#listeners, id, () => new Set<Listener>()).add(listener);
    return () => {
      listeners.delete(listener);
      if (listeners.size === 0) this.#listeners.delete(id);
    };
  }

  tell(id: string, news: News = { anything: true }): void {
    for (const listener of this.#listeners.get(id) ?? []) listener(news);
  }
}
