// How a graph's files were read. It is stored with the graph's name, so that a later import sends no more than this one.
import * as z from "zod";
import { MAX_MAPPING_CHARS } from "../../../libs/domain/graph-files.ts";
import type { Library } from "../library.ts";
import type { GraphStore } from "../store/store.ts";
import type { ImportOptions, Intake } from "./intake.ts";
import { type Mapping, parseMapping } from "./tables/mapping.ts";
import { DATE_ORDERS, DECIMALS } from "./tables/spelling.ts";
import type { Upload } from "./upload.ts";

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
  mappings?: Mapping[];
  /** Whether the mapping is that of another graph, which was read from the same bytes. */
  borrowed?: boolean;
  /** The labels of a graph that was stored with no record of its reading. */
  relations?: (() => Promise<string[]>) | undefined;
}

/** The upload's options, with what they leave open taken from earlier imports. */
export async function recall(
  upload: Omit<Upload, "files">,
  store: GraphStore,
  library: Library,
): Promise<ImportOptions> {
  const { name, digest, options } = upload;
  const others = await store.readings();
  const own = others.get(name);
  others.delete(name);
  const wanted = options.sheet ?? own?.sheet;
  const copies = [...others].filter(
    ([, each]) => digest && each.digest === digest && (!wanted || each.sheet === wanted),
  );
  const [twinName, twin] = copies.find(([, each]) => each.mapping !== undefined) ?? copies[0] ?? [];
  const same = own?.digest === digest ? own : twin;
  const storedIn = (graph = name, text?: string): ImportOptions["mapping"] =>
    text === undefined ? undefined : { name: `The mapping stored with ${graph}`, text, stored: true };
  const given = options.mapping?.stored ? undefined : options.mapping;
  const chosen = given ?? storedIn(name, own?.mapping) ?? options.mapping;
  const mapping = chosen ?? storedIn(twinName, twin?.mapping);
  const unrecorded = !own && (await store.find(name));
  const relations = async (): Promise<string[]> =>
    (await library.graph(name)).content.relations.map(({ label }) => label);
  const told = given ? parseMapping(given) : {};
  return {
    ...options,
    mapping,
    layout: options.layout ?? (same ?? (own?.mapping === undefined ? undefined : own))?.layout,
    sheet: options.sheet ?? (told.sheet ? undefined : (own ?? twin)?.sheet),
    encoding: options.encoding ?? same?.spelling?.encoding,
    decimal: options.decimal ?? (told.decimal ? undefined : same?.spelling?.decimal),
    dateOrder: options.dateOrder ?? (told["date-order"] ? undefined : same?.spelling?.dateOrder),
    history: {
      ...{ own, others, borrowed: mapping !== chosen, relations: unrecorded ? relations : undefined },
      mappings: upload.earlierMappings.map((text) => parseMapping({ name: "An earlier mapping", text })),
    },
  };
}

export function readingOf({ options, screen, headings }: Intake, digest: string): Reading {
  const { mapping, layout, sheet, encoding, decimal, dateOrder, history: { own, borrowed } = {} } = options;
  const { exported, leftOut, sent } = screen;
  // A column that this file lacks may come back.
  const earlier = [...(screen.replacesEarlier ? [] : (own?.leftOut ?? [])), ...(exported?.leftOut ?? [])];
  const reading = {
    mapping: (borrowed ? undefined : mapping?.text) ?? exported?.mapping,
    headings: headings.length > 0 ? headings : ((own ?? exported)?.headings ?? []),
    leftOut: [...new Set([...earlier.filter((name) => !sent.includes(name)), ...leftOut.keys()])],
  };
  return exported
    ? { ...(own ?? exported), ...reading }
    : { ...reading, layout, sheet, digest, spelling: { encoding, decimal, dateOrder } };
}
