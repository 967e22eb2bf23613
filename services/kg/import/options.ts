// How an import is told to read, and the record of it that is stored with the graph's name.
import * as z from "zod";
import { MAX_MAPPING_CHARS } from "../../../libs/graph-files.ts";
import { DATE_ORDERS, DECIMALS, type Spelling } from "./tables/spelling.ts";

export interface ImportOptions extends Spelling {
  skipBad?: boolean | undefined;
  layout?: "triples" | "wide" | undefined;
  sheet?: string | undefined;
  encoding?: string | undefined;
  /** The text of a mapping, what messages call it, and whether it comes from an earlier import. */
  mapping?: { name: string; text: string; stored?: boolean } | undefined;
  history?: History;
}

/** The part of a mapping that decides what is sent. */
export interface Choices {
  sheet?: string | undefined;
  key?: string | undefined;
  name?: string | undefined;
  description?: string | undefined;
  aliases?: string[] | undefined;
  columns?: Record<string, { relation?: string | undefined }> | undefined;
  "leave-out"?: string[] | undefined;
  send?: string[] | undefined;
  guessed?: string[] | undefined;
}

export const readingSchema = z.object({
  /** As the user gave it. A guess is never stored. */
  mapping: z.string().max(MAX_MAPPING_CHARS).optional(),
  layout: z.enum(["triples", "wide"]).optional(),
  sheet: z.string().optional(),
  /** Of a wide table. */
  headings: z.array(z.string()).default([]),
  leftOut: z.array(z.string()).default([]),
  /** The SHA-256 of the files, and what holds for those bytes alone. */
  digest: z.string().optional(),
  spelling: z
    .object({ encoding: z.string(), decimal: z.enum(DECIMALS), dateOrder: z.enum(DATE_ORDERS) })
    .partial()
    .optional(),
});

export type Reading = z.output<typeof readingSchema>;

/** What earlier imports chose. */
export interface History {
  own?: Reading | undefined;
  /** By graph name. */
  others?: Map<string, Reading>;
  /** Those that the caller has used for other files. */
  mappings?: Choices[];
  /** Whether the mapping is that of another graph, which was read from the same bytes. */
  borrowed?: boolean;
  /** The labels of a graph that was stored with no record of its reading. */
  relations?: (() => Promise<string[]>) | undefined;
}
