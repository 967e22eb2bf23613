// The config's zod schema, read as a tree of what people write.
import * as z from "zod";
import { configSchema } from "../../apps/runtime/settings/config.ts";
import { type Form, formOf } from "../../apps/runtime/settings/options/form.ts";
import { OPTIONS } from "../../apps/runtime/settings/options/index.ts";
import type { Option } from "../../apps/runtime/settings/options/option.ts";

export type Value =
  | Exclude<Form, { kind: "list" | "either" }>
  | { kind: "list"; item: Value; commas: boolean }
  | { kind: "either"; of: Value[] }
  | { kind: "map"; of: Value }
  | { kind: "section"; settings: Setting[] };

export interface Setting {
  key: string;
  value: Value;
  help: string;
  /** The default, as the documentation describes it. */
  default: string | undefined;
  required: boolean;
  /** Whether it is the flag of that name, at the top level or in a section. */
  isFlag: boolean;
}

/** A schema, and those that it wraps or takes its input from. */
function layersOf(schema: z.ZodType): z.ZodType[] {
  const wraps = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault;
  const inner = wraps ? schema.unwrap() : schema instanceof z.ZodPipe ? schema.in : undefined;
  return inner ? [schema, ...layersOf(inner as z.ZodType)] : [schema];
}

function valueIn(schema: z.ZodType, path: string): Value {
  for (const layer of layersOf(schema)) {
    const form = formOf(layer);
    if (form?.kind === "list") return { ...form, item: valueIn(form.item, path) };
    if (form?.kind === "either") return { ...form, of: form.of.map((each) => valueIn(each, path)) };
    if (form) return form;
    if (layer instanceof z.ZodRecord) return { kind: "map", of: valueIn(layer.valueType as z.ZodType, path) };
    if (layer instanceof z.ZodObject) return { kind: "section", settings: settingsIn(layer, `${path}.`) };
  }
  throw new Error(`${path} does not say what people write for it. Wrap its schema in written().`);
}

function settingsIn({ shape }: z.ZodObject, prefix: string): Setting[] {
  return Object.entries<z.ZodType>(shape).map(([key, schema]) => {
    const layers = layersOf(schema);
    const described = layers.find((layer) => layer.description)?.description;
    const option = (OPTIONS as Record<string, Option>)[key];
    const isFlag = !described && layers.some((layer) => layer === option?.schema);
    const said = isFlag ? option?.help : described;
    if (!said) throw new Error(`${prefix}${key} has no help. Give its schema a describe().`);
    const [, help = said, stated] = /^(.*) \(default: (.*)\)$/.exec(said) ?? [];
    const unset = schema.safeParse(undefined);
    const byDefault = unset.data === undefined ? stated : String(unset.data);
    return { key, value: valueIn(schema, prefix + key), help, default: byDefault, required: !unset.success, isFlag };
  });
}

export const SETTINGS: Setting[] = settingsIn(configSchema, "");

/** The values that a few words or whole numbers allow. */
export function wordsIn(value: Value): readonly string[] | undefined {
  if (value.kind === "word") return value.words;
  if (value.kind !== "number" || !value.whole || value.max - value.min > 9) return undefined;
  return Array.from({ length: value.max - value.min + 1 }, (_, i) => String(value.min + i));
}
