/** Calls `make` once for each object, and keeps the result for as long as that object lives. */
export function oncePer<Key extends object, Value extends object>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new WeakMap<Key, Value>();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key)!;
}
