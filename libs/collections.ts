export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** The longest leading run of `items` that weighs at most `limit`, and never less than one item. */
export function takeUpTo<T>(items: readonly T[], limit: number, weigh: (item: T) => number): T[] {
  let weight = 0;
  const end = items.findIndex((item) => {
    weight += weigh(item);
    return weight > limit;
  });
  return end < 0 ? [...items] : items.slice(0, Math.max(end, 1));
}

/** Splits `items` into runs that each weigh at most `limit`, such as messages of bounded size. */
export function* chunksByWeight<T>(items: readonly T[], limit: number, weigh: (item: T) => number): Generator<T[]> {
  for (let rest = items; rest.length > 0; ) {
    const chunk = takeUpTo(rest, limit, weigh);
    yield chunk;
    rest = rest.slice(chunk.length);
  }
}

export function getOrAdd<K, V>(map: Map<K, V>, key: K, make: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) getOrAdd(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function addCount(counts: Record<string, number>, key: string, amount = 1): void {
  counts[key] = (counts[key] ?? 0) + amount;
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Orders by code unit, which no locale or database collation can change. */
export const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Counts as a message lists them, such as "blank cell: 11". */
export const countsByReason = (counts: Record<string, number>): string[] =>
  Object.entries(counts).map(([reason, count]) => `${reason}: ${count}`);

/** Calls `make` once for each object, and keeps the result for as long as that object lives. */
export function oncePer<Key extends object, Value extends object>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}

/** Keeps the result for the last long text, since the rules that read one reply each ask for the same steps. */
export function rememberLast<T>(read: (text: string) => T): (text: string) => T {
  let last: { text: string; result: T } | undefined;
  return (text) => {
    if (text.length < 200) return read(text);
    if (last?.text !== text) last = { text, result: read(text) };
    return last.result;
  };
}
