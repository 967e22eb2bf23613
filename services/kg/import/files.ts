import { invalid } from "../../../libs/errors.ts";
import { GRAPH_TABLES, type GraphTable, graphTableOf, isFeed } from "../../../libs/graph-files.ts";
import { readBytes, readText, type TextFile } from "../../../libs/text/source.ts";
import { type DocumentFile, type DocumentFormat, documentFormat, isProse } from "./documents/parse.ts";
import { ImportJob, type ImportOptions } from "./job.ts";
import { screenFacts } from "./privacy/facts.ts";
import { delimitedTable } from "./tables/delimited.ts";
import { FOLDER_READERS } from "./tables/folder.ts";
import { readIfTriples } from "./tables/layout.ts";
import { parseMapping } from "./tables/mapping.ts";
import { baseName, fileTitle, headOf, reportHidden, rereadable, type Table } from "./tables/table.ts";
import { timetableOr } from "./tables/timetable/index.ts";

type Format = "table" | "xlsx" | "json" | "Turtle" | "N-Triples" | { document: DocumentFormat };

const BY_EXTENSION: Record<string, Format | undefined> = {
  ...{ csv: "table", tsv: "table", json: "json", jsonl: "json", ndjson: "json" },
  ...{ ttl: "Turtle", turtle: "Turtle", nt: "N-Triples" },
};
/** Formats that we do not read, by their first bytes. */
const REFUSED: [RegExp, string][] = [
  [/^\xd0\xcf.\xe0/, "an old or password-protected Excel file. Save it as xlsx, without a password"],
  [/^BZh\d1AY|^\xfd7zXZ|^\x28\xb5\x2f\xfd/, "packed with bzip2, xz or zstd. Unpack it, or pack it with gzip"],
  [/^(\xef\xbb\xbf)?\s*<(\?xml|rdf:RDF|!doctype|html)/i, "XML or HTML. Convert it to Turtle, N-Triples or CSV"],
];

async function first<T>(items: AsyncIterable<T>): Promise<T | undefined> {
  for await (const item of items) return item;
  return undefined;
}

async function formatOf(source: TextFile): Promise<Format> {
  const magic = (await first(readBytes(source)))?.toString("latin1", 0, 200) ?? "";
  const extension = /\.(\w+)(?:\.gz)?$/.exec(baseName(source.name).toLowerCase())?.[1] ?? "";
  const document = documentFormat(extension, magic);
  if (document) return { document };
  if (magic.startsWith("PK\x03\x04")) return "xlsx";
  const refused = REFUSED.find(([pattern]) => pattern.test(magic));
  if (refused) throw invalid(`${source.name}, line 1: this is ${refused[1]}.`);
  if (Object.hasOwn(BY_EXTENSION, extension)) return BY_EXTENSION[extension]!;
  const text = ((await first(readText(source))) ?? "").replace(/^(\s*#.*\n)+/, "").trimStart();
  if (/^(\{|\[\s*\{)/.test(text)) return "json";
  if (/^(@prefix|@base|prefix \S*: |base <|<[^\s>]*>\s|_:)/i.test(text)) return "Turtle";
  return isProse(text) && !graphTableOf(baseName(source.name)) ? { document: "text" } : "table";
}

async function readRdf(source: TextFile, format: "Turtle" | "N-Triples", job: ImportJob): Promise<void> {
  const { readTurtle } = await import("./rdf/turtle.ts");
  const triples = (await import("./rdf/triples.ts")).rdfTriplesOf(job);
  await readTurtle(source, { format, onTriple: (triple) => triples.add(triple), onBad: (message) => job.bad(message) });
  triples.endDocument();
}

/** A table, and the part of a graph folder that its name stands for. */
interface Found {
  table: Table;
  role?: GraphTable | undefined;
}

async function readFound(found: Found[], fileCount: number, job: ImportJob): Promise<void> {
  // Alone or in a database's export, a file called entities.csv or types.csv is a table like any other.
  const isGraph =
    found.some(({ role }) => role === "triples" || role === "literals") ||
    (fileCount + found.length > 2 && found.every(({ role }) => role));
  const others = found.filter(({ role }) => !isGraph || !role).map(({ table }) => rereadable(table));
  const wide: Table[] = [];
  for (const table of await timetableOr(others, job)) {
    const isAlone = others.length === 1 || (fileCount === 1 && table === others[0]);
    if (!isAlone && (await headOf(table)).length < 2) job.notes.push(`Left out ${table.name}, which has no rows.`);
    else if (table.plain || !(await readIfTriples(table, job, isAlone ? undefined : "among"))) wide.push(table);
  }
  const leftOut = wide.length > 0 ? await (await import("./tables/read-tables.ts")).readTables(wide, job) : [];
  const described = found.some(({ role }) => role === "entities" || role === "literals");
  // What counts as a placeholder among literals depends on the relation's name.
  for (const role of new Set(isGraph ? ["relations" as const, ...GRAPH_TABLES] : [])) {
    for (const { table } of found.filter((each) => each.role === role)) {
      if (role === "triples") await readIfTriples(table, job, described ? "ids" : "triples");
      else job.count(`rows of ${role}`, await FOLDER_READERS[role](table, job));
    }
  }
  for (const { table } of found) if (!leftOut.includes(table.title!)) reportHidden(table, job);
}

export async function readGraph(
  sources: TextFile[],
  options: ImportOptions = {},
  job = new ImportJob(options),
): Promise<ImportJob> {
  if (options.mapping) job.screen.mapping = parseMapping(options.mapping);
  const isTimetable = isFeed(sources.map(({ name }) => baseName(name)));
  const found: Found[] = [];
  const documents: DocumentFile[] = [];
  for (const file of sources) {
    const source = { ...file, encoding: options.encoding ?? "utf-8" };
    const format = isTimetable && /\.txt$/i.test(source.name) ? "table" : await formatOf(source);
    const role = graphTableOf(baseName(source.name));
    if (typeof format === "object") documents.push({ source, format: format.document });
    else if (format === "table") found.push({ table: await delimitedTable(source), role });
    else if (format === "json") {
      for (const table of await (await import("./json.ts")).readJson(source, job)) found.push({ table });
    } else if (format !== "xlsx") await readRdf(source, format, job);
    else {
      const sheets = await (await import("./tables/sheets.ts")).chooseSheets(source, job);
      for (const table of sheets) {
        const title =
          sources.length === 1
            ? table.title!
            : sheets.length > 1
              ? `${fileTitle(source.name)} ${table.title}`
              : fileTitle(source.name);
        found.push({ table: { ...table, title }, role: sheets.length > 1 ? graphTableOf(`${table.sheet}.tsv`) : role });
      }
    }
  }
  await readFound(found, sources.length - documents.length, job);
  job.end();
  // Facts from documents are screened one by one, as they have no columns.
  if (documents.length < sources.length) screenFacts(job);
  if (documents.length > 0 && !options.tablesOnly)
    await (await import("./documents/index.ts")).readDocuments(documents, job);
  return job;
}
