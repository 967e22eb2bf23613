import { useLayoutEffect, useState } from "preact/hooks";

/** A value that the whole page shares. Components that read it with `useCell` follow its changes. */
export class Cell<T> {
  #value: T;
  readonly #listeners = new Set<(value: T) => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    if (value === this.#value) return;
    this.#value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /** Calls `listener` now and at each change, until the returned function is called. */
  watch(listener: (value: T) => void): () => void {
    this.#listeners.add(listener);
    listener(this.#value);
    return () => this.#listeners.delete(listener);
  }
}

export function useCell<T>(cell: Cell<T>): T {
  const [value, setValue] = useState(cell.value);
  useLayoutEffect(() => cell.watch(setValue), [cell]);
  return value;
}

/** A cell that this browser remembers, and that its tabs share. */
export function rememberedCell(name: string): Cell<string> {
  const key = `halluhunter.${name}`;
  const cell = new Cell("");
  const read = (): void => cell.set(localStorage.getItem(key) ?? "");
  try {
    read();
    cell.watch((value) => (value ? localStorage.setItem(key, value) : localStorage.removeItem(key)));
    addEventListener("storage", read);
  } catch {
    // Where storage is switched off, it lasts as long as the page.
  }
  return cell;
}
