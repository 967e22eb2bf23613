import type { Json } from "../../../services/target-gateway/targets/target.ts";

/** One value inside a request's body, query or headers. */
export interface Field {
  /** The names that lead to it. An item of a list has its list's. */
  names: string[];
  name: string;
  value: Json;
  set(value: Json): void;
  remove(): void;
}

/** Every field at any depth, parents first. */
export function fieldsIn(parent: Json | undefined, above: string[] = []): Field[] {
  if (typeof parent !== "object" || parent === null) return [];
  return Object.entries(parent).flatMap(([key, value]) => {
    const names = Array.isArray(parent) ? above : [...above, key];
    const set = (next: Json): void => void Reflect.set(parent, key, next);
    const remove = (): void => (Array.isArray(parent) ? set("") : void Reflect.deleteProperty(parent, key));
    return [{ names, name: names.at(-1) ?? "", value, set, remove }, ...fieldsIn(value, names)];
  });
}
