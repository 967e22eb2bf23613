// An import's options, and the record of them that is stored with the graph's name.
import * as z from "zod";
import { MAX_MAPPING_CHARS } from "../../../libs/graph-files.ts";
import type { Reader } from "./reader/calls.ts";
import type { ReaderRecord } from "./reader/record.ts";
import { DATE_ORDERS, DECIMALS, type Spelling } from "./tables/spelling.ts";

/** As a reader's name, it discards what readers found in earlier imports. */
export const NO_READER = "none";

export interface ImportOptions extends Spelling {
  skipBad?: boolean | undefined;
  layout?: "triples" | "wide" | undefined;
  sheet?: string | undefined;
  encoding?: string | undefined;
  /** The text of a mapping, what messages call it, and whether it comes from an earlier import, perhaps edited since. */
  mapping?: { name: string; text: string; stored?: boolean; edited?: boolean } | undefined;
  history?: History;
  /** Whether to discard what a reader found in earlier imports. */
  withoutReader?: boolean;
  reader?: Reader | undefined;
  /** Whether to pass over documents, as the trial of a mapping does. */
  tablesOnly?: boolean;
}

/** The part of a mapping that decides what is sent. */
export interface Choices {
  sheet?: string | undefined;
  key?: string | string[] | undefined;
  name?: string | string[] | undefined;
  description?: string | undefined;
  aliases?: string[] | undefined;
  columns?: Record<string, { relation?: string | undefined }> | undefined;
  "leave-out"?: string[] | undefined;
  send?: string[] | undefined;
  guessed?: string[] | undefined;
}

export const readingSchema = z.object({
  /** The mapping as the user gave it. A guessed one is never stored. */
  mapping: z.string().max(MAX_MAPPING_CHARS).optional(),
  layout: z.enum(["triples", "wide"]).optional(),
  sheet: z.string().optional(),
  /** The headings, if a wide table was read. */
  headings: z.array(z.string()).default([]),
  leftOut: z.array(z.string()).default([]),
  /** The SHA-256 of the files, and the settings that apply only to those exact bytes. */
  digest: z.string().optional(),
  spelling: z
    .object({ encoding: z.string(), decimal: z.enum(DECIMALS), dateOrder: z.enum(DATE_ORDERS) })
    .partial()
    .optional(),
});

export type ImportRecord = z.output<typeof readingSchema> & { read?: ReaderRecord | undefined };

/** What earlier imports chose. */
export interface History {
  own?: ImportRecord | undefined;
  /** The import records of other graphs, by name. */
  others?: Map<string, ImportRecord>;
  /** Mappings that the caller has used for other files. */
  mappings?: Choices[];
  /** Whether the mapping is that of another graph, which was read from the same bytes. */
  borrowed?: boolean;
  /** What a reader found in this graph's documents, or in a copy of them. */
  read?: ReaderRecord | undefined;
  /** Loads the relation labels of a graph that was stored without an import record. */
  relations?: (() => Promise<string[]>) | undefined;
}
