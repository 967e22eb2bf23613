export interface Grouping {
  /** The items, stably sorted by key. */
  order: Uint32Array;
  /** Those with key `k` stand from `starts[k]` up to `starts[k + 1]`. */
  starts: Uint32Array;
}

export const count = (length: number): Uint32Array => new Uint32Array(length).map((_, i) => i);

/** A counting sort of `items` by `keys[item]`, in linear time. */
export function groupByKey(items: Uint32Array, keys: Uint32Array, keyCount: number): Grouping {
  const starts = new Uint32Array(keyCount + 1);
  for (const item of items) starts[keys[item]! + 1]!++;
  for (let key = 0; key < keyCount; key++) starts[key + 1]! += starts[key]!;
  const next = starts.slice();
  const order = new Uint32Array(items.length);
  for (const item of items) order[next[keys[item]!]!++] = item;
  return { order, starts };
}

export const groupOf = ({ order, starts }: Grouping, key: number): Uint32Array =>
  order.subarray(starts[key]!, starts[key + 1]!);

/** The first place from `low` up to `high` that is not `before` the one sought. */
export function lowerBound(low: number, high: number, before: (place: number) => boolean): number {
  let [from, to] = [low, high];
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (before(middle)) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** The run of `items` whose key is `key`. `items` must be sorted by `keys`. */
export function runOf(items: Uint32Array, keys: Uint32Array, key: number): Uint32Array {
  const from = lowerBound(0, items.length, (place) => keys[items[place]!]! < key);
  return items.subarray(
    from,
    lowerBound(from, items.length, (place) => keys[items[place]!]! <= key),
  );
}
