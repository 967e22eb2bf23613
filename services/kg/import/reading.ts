import { isIn, projectOf } from "../../../libs/domain/project.ts";
import type { GraphCache } from "../graph-cache.ts";
import type { GraphStore } from "../store/store.ts";
import type { ImportJob } from "./job.ts";
import type { ImportOptions, ImportRecord } from "./options.ts";
import type { Reader } from "./reader/calls.ts";
import { readWithReader } from "./reader/tables.ts";
import { type ImportReport, storeImport } from "./report.ts";
import { parseMapping } from "./tables/mapping.ts";
import type { Upload } from "./upload.ts";

/** The upload's options, with unset ones filled in from earlier imports. */
export async function recall(
  upload: Omit<Upload, "files">,
  store: GraphStore,
  graphs: GraphCache,
): Promise<ImportOptions> {
  const { name, digest, options } = upload;
  const others = new Map([...(await store.readings())].filter(([other]) => isIn(other, projectOf(name))));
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
  const given = options.mapping?.stored && !options.mapping.edited ? undefined : options.mapping;
  const chosen = given ?? storedIn(name, own?.mapping) ?? options.mapping;
  const mapping = chosen ?? storedIn(twinName, twin?.mapping);
  const unrecorded = !own && (await store.find(name));
  const relations = async (): Promise<string[]> =>
    (await graphs.graph(name)).content.relations.map(({ label }) => label);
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
      read: own?.read ?? copies.find(([, each]) => each.read)?.[1].read,
      mappings: upload.earlierMappings.map((text) => parseMapping({ name: "An earlier mapping", text })),
    },
  };
}

export function readingOf({ options, screen, headings, readerRecord }: ImportJob, digest: string): ImportRecord {
  const { mapping, layout, sheet, encoding, decimal, dateOrder, history: { own, borrowed } = {} } = options;
  const { exported, leftOut, sent, unasked } = screen;
  const withheld = [...leftOut.keys()].filter((name) => !unasked.has(name));
  // Remember left-out columns that this file lacks, since a later file may have them again.
  const earlier = [...(screen.replacesEarlier ? [] : (own?.leftOut ?? [])), ...(exported?.leftOut ?? [])];
  const reading = {
    mapping: (borrowed ? undefined : mapping?.text) ?? exported?.mapping,
    headings: headings.length > 0 ? headings : ((own ?? exported)?.headings ?? []),
    leftOut: [...new Set([...earlier.filter((name) => !sent.includes(name)), ...withheld])],
  };
  return exported
    ? { ...(own ?? exported), ...reading }
    : { ...reading, layout, sheet, digest, read: readerRecord, spelling: { encoding, decimal, dateOrder } };
}

/** Reads the files and stores their graph. A reader's dry run stores nothing, and so has no report. */
export async function importUpload(
  graphs: GraphCache,
  store: GraphStore,
  upload: Upload,
  reader?: Reader,
): Promise<ImportReport | undefined> {
  const { name, files, digest } = upload;
  const job = await readWithReader(files, { ...(await recall(upload, store, graphs)), reader });
  if (!job || reader?.dryRun) return undefined;
  job.authority = upload.authority || job.authority;
  return storeImport(graphs, name, files.map((file) => file.name).join(", "), job, readingOf(job, digest));
}
