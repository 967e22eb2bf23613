import { invalid, quote } from "../../../libs/errors.ts";
import { GRAPH_TABLES, graphTableOf } from "../../../libs/graph-files.ts";
import { readBytes, readText, type TextFile } from "../../../libs/text/source.ts";
import { type DocumentFile, type DocumentFormat, documentFormat, isProse } from "./documents/parse.ts";
import { ImportJob, type ImportOptions } from "./job.ts";
import { screenFacts } from "./privacy/facts.ts";
import { delimitedTable } from "./tables/delimited.ts";
import { FOLDER_READERS } from "./tables/folder.ts";
import { readFacts } from "./tables/layout.ts";
import { parseMapping } from "./tables/mapping.ts";
import { baseName, filled, headOf, reportHidden, type Table } from "./tables/table.ts";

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

/** The sheets to read: those named like a folder's tables, the one asked for, or else the first that holds a table. */
async function chooseSheets(source: TextFile, job: ImportJob): Promise<Table[]> {
  const sheets = await (await import("./tables/xlsx.ts")).readSheets(source);
  const wanted = job.options.sheet ?? job.screen.mapping.sheet;
  const names = (tables: Table[]): string => tables.map(({ sheet }) => quote(sheet!)).join(", ");
  if (wanted) {
    const sheet = sheets.find((each) => each.sheet!.trim().toLowerCase() === wanted.trim().toLowerCase());
    if (!sheet) throw invalid(`${source.name} has no sheet ${quote(wanted)}. It has ${names(sheets)}.`);
    return [sheet];
  }
  const hidden = sheets.filter((sheet) => sheet.hidden?.sheet);
  const shown = sheets.filter((sheet) => !hidden.includes(sheet));
  if (hidden.length > 0) job.notes.push(`Left out hidden sheets: ${names(hidden)}. To read one, pass --sheet.`);
  const tables = shown.filter(({ sheet }) => graphTableOf(`${sheet}.tsv`));
  if (tables.length > 1 && tables.some(({ sheet }) => /^triples$/i.test(sheet!))) return tables;
  const used: Table[] = [];
  const headed: Table[] = [];
  for (const sheet of shown) {
    const head = await headOf(sheet);
    if (head.length > 0) used.push(sheet);
    // A cover sheet has a few notes, and no rows of three cells.
    if (head.filter(({ cells }) => filled(cells) > 2).length > 1) headed.push(sheet);
  }
  const chosen = headed[0] ?? used[0];
  if (!chosen && hidden.length > 0)
    throw invalid(
      `${source.name} has no rows outside its hidden sheets (${names(hidden)}). To read one, pass --sheet.`,
    );
  if (!chosen) throw invalid(`${source.name} is empty. It needs a header and rows.`);
  const others = used.filter((sheet) => sheet !== chosen);
  if (others.length > 0)
    job.notes.push(`Read the sheet ${names([chosen])}, and not ${names(others)}. Choose with --sheet.`);
  return [chosen];
}

async function readRdf(source: TextFile, format: "Turtle" | "N-Triples", job: ImportJob): Promise<void> {
  const { readTurtle } = await import("./rdf/turtle.ts");
  const triples = (await import("./rdf/triples.ts")).rdfTriplesOf(job);
  await readTurtle(source, { format, onTriple: (triple) => triples.add(triple), onBad: (message) => job.bad(message) });
  triples.endDocument();
}

export async function readGraph(sources: TextFile[], options: ImportOptions = {}): Promise<ImportJob> {
  const job = new ImportJob(options);
  if (options.mapping) job.screen.mapping = parseMapping(options.mapping);
  const tables: { table: Table; file: string }[] = [];
  const documents: DocumentFile[] = [];
  for (const file of sources) {
    const source = { ...file, encoding: options.encoding ?? "utf-8" };
    const format = await formatOf(source);
    if (typeof format === "object") documents.push({ source, format: format.document });
    else if (format === "table") tables.push({ table: await delimitedTable(source), file: baseName(source.name) });
    else if (format === "json") await (await import("./json.ts")).readJson(source, job);
    else if (format !== "xlsx") await readRdf(source, format, job);
    else {
      const sheets = await chooseSheets(source, job);
      for (const table of sheets)
        tables.push({ table, file: sheets.length > 1 ? `${table.sheet}.tsv` : baseName(source.name) });
    }
  }
  // Alone, a file called entities.csv or types.csv is a table like any other.
  const roles = tables
    .map(({ file }) => graphTableOf(file))
    .map((role) =>
      sources.length - documents.length + tables.length > 2 || role === "triples" || role === "literals"
        ? role
        : undefined,
    );
  const described = roles.includes("entities") || roles.includes("literals");
  // What counts as a placeholder among literals depends on the relation's name.
  for (const role of new Set([undefined, "relations" as const, ...GRAPH_TABLES])) {
    for (const { table } of tables.filter((_, i) => roles[i] === role)) {
      if (!role || role === "triples") await readFacts(table, job, role && (described ? "ids" : "triples"));
      else job.count(`rows of ${role}`, await FOLDER_READERS[role](table, job));
      reportHidden(table, job);
    }
  }
  job.end();
  // Facts from documents are screened one by one, as they have no columns.
  if (documents.length < sources.length) screenFacts(job);
  if (documents.length > 0) await (await import("./documents/index.ts")).readDocuments(documents, job);
  return job;
}
