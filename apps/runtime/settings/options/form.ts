// Notes on how each setting is written, which a zod schema that transforms its input cannot express. The configuration
// reference and config.schema.json are generated from these notes.
import * as z from "zod";

export type Form =
  | { kind: "text"; called: string; pattern?: RegExp }
  | { kind: "number"; whole: boolean; min: number; max: number }
  | { kind: "switch" }
  | { kind: "word"; words: readonly string[] }
  | { kind: "list"; item: z.ZodType; commas: boolean }
  | { kind: "either"; of: z.ZodType[] }
  | { kind: "anything" };

const NOTES = z.registry<{ form: unknown }>();

export function written<Schema extends z.ZodType>(form: Form, schema: Schema): Schema {
  const own = schema.clone();
  NOTES.add(own, { form });
  return own;
}

/** A schema that is refined or described keeps its form. */
export const formOf = (schema: z.ZodType): Form | undefined => NOTES.get(schema)?.form as Form | undefined;
