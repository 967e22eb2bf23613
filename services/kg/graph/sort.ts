export interface Grouping {
  /** The items, stably sorted by key. */
  order: Uint32Array;
  /** Those with key `k` stand from `starts[k]` up to `starts[k + 1]`. */
  starts: Uint32Array;
}

export function count(length: number): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

/** A counting sort of `items` by `keys[item]`, in linear time. */
export function groupByKey(items: Uint32Array, keys: Uint32Array, keyCount: number): Grouping {
  const starts = new Uint32Array(keyCount + 1);
  for (let i = 0; i < items.length; i++) starts[keys[items[i]!]! + 1]!++;
  for (let key = 0; key < keyCount; key++) starts[key + 1]! += starts[key]!;
  const next = starts.slice();
  const order = new Uint32Array(items.length);
  for (let i = 0; i < items.length; i++) order[next[keys[items[i]!]!]!++] = items[i]!;
  return { order, starts };
}

export const groupOf = ({ order, starts }: Grouping, key: number): Uint32Array =>
  order.subarray(starts[key]!, starts[key + 1]!);

/** Binary search: the first index in [low, high) for which `before` is false. */
export function lowerBound(low: number, high: number, before: (place: number) => boolean): number {
  let [from, to] = [low, high];
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (before(middle)) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** The first place in `items[from..to)` whose key is at least `key`. It is hot, so it takes no closure. */
export function firstAtLeast(items: Uint32Array, keys: Uint32Array, key: number, from: number, to: number): number {
  let low = from;
  for (let high = to; low < high; ) {
    const middle = (low + high) >>> 1;
    if (keys[items[middle]!]! < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

const EMPTY = new Uint32Array(0);

/** The run of `items[from..to)` whose key is `key`. That part of `items` must be sorted by `keys`. */
export function runOf(
  items: Uint32Array,
  keys: Uint32Array,
  key: number,
  from = 0,
  to: number = items.length,
): Uint32Array {
  const start = firstAtLeast(items, keys, key, from, to);
  if (start === to || keys[items[start]!] !== key) return EMPTY;
  return items.subarray(start, firstAtLeast(items, keys, key + 1, start, to));
}

/** At most `most` of the items, evenly spaced, so that a hub costs no more than any other node. */
export function evenSample(items: Uint32Array, most: number): number[] {
  const taken: number[] = [];
  const length = Math.min(items.length, most);
  for (let i = 0; i < length; i++) taken.push(items[Math.floor((i * items.length) / length)]!);
  return taken;
}
