// The JSON form of SPARQL results.
import * as z from "zod";
import type { Term, Triple } from "./terms.ts";

const TERM_TYPES: Record<string, string> = {
  uri: "NamedNode",
  bnode: "BlankNode",
  literal: "Literal",
  "typed-literal": "Literal",
};

const term = z
  .object({ type: z.string(), value: z.unknown(), "xml:lang": z.string().optional(), datatype: z.string().optional() })
  .transform(
    ({ type, value, "xml:lang": language = "", datatype }): Term => ({
      termType: TERM_TYPES[type] ?? "Quad",
      value: typeof value === "string" ? value : "",
      language,
      ...(datatype && { datatype: { value: datatype } }),
    }),
  );

const results = z.object({ results: z.object({ bindings: z.array(z.record(z.string(), term)) }) });

export type Row = Record<string, Term | undefined>;

/** Undefined when `json` is not a table of results. */
export const rowsOf = (json: unknown): Row[] | undefined => results.safeParse(json).data?.results.bindings;

export function tripleOf({ s, p, o, subject = s, predicate = p, object = o }: Row): Triple | undefined {
  return subject && predicate && object && { subject, predicate, object };
}
