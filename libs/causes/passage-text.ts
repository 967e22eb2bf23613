// Turns a passage, in whatever form an index keeps it, into lines that read as clauses.

const HEADING = /^(?=#{1,6} )/m;
const JSON_FIELD = /"([^"\\]{1,60})" ?: ?(?:"((?:[^"\\]|\\.)*)"|\[([^[\]{}]*)\]|([^,{}[\]]+))/g;
/** The commas of "1,299" separate nothing, so one must stand beside a letter. */
const CSV_ROW = /^(?=.{0,200}\p{L},\S)(?:[^,\n]{0,100},(?! )){2}/u;
/** "Weight (kg): 2" */
const UNIT_IN_KEY = / \(([\p{L}%]{1,12})\): (\d[\d.,]{0,20})$/gmu;
const FIELD_BREAK = /(?:[,;]| \|) (?=[\p{L}][\p{L} ()_-]{0,30}: )/gu;

function fromJson(passage: string): string {
  const fields = [...passage.matchAll(JSON_FIELD)].map(([, key, text, list, bare]) => {
    const value = (text ?? list ?? bare!).replaceAll("\\n", "\n").replace(/\\?"/g, "");
    return /^(?:text|content|body)$/.test(key!) ? value : `${key!.replaceAll("_", " ")}: ${value}`;
  });
  return fields.join("\n");
}

function fromCsv(passage: string): string {
  const rows = passage.split(/\r?\n/).map((row) => row.split(","));
  const header = rows.length > 1 && !rows[0]!.some((cell) => /^\d/.test(cell)) ? rows.shift()! : undefined;
  const linesOf = (row: string[]): string =>
    header ? row.map((cell, i) => `${header[i] ?? ""}: ${cell}`).join("\n") : row.join("; ");
  return rows.map(linesOf).join("\n");
}

/** Rows that were kept as JSON, as CSV or as pairs of keys and values, with a clause for each field. */
export function inLines(passage: string): string {
  if (/^\s*[{[]\s*["{]/.test(passage)) return fromJson(passage).replace(UNIT_IN_KEY, ": $2 $1");
  const lines = CSV_ROW.test(passage) ? fromCsv(passage) : passage.replace(FIELD_BREAK, "\n");
  return lines.replace(/(?:^|[,;]? )(\p{L}\w{1,30})=/gu, "\n$1: ").replace(UNIT_IN_KEY, ": $2 $1");
}

/** Each section of a Markdown text, after the headings that it stands under. */
export function sectionsOf(text: string): string[] {
  const path: string[] = [];
  return text.split(HEADING).map((section) => {
    const [heading = "", level = ""] = /^(#+) .{0,200}/.exec(section) ?? [];
    path.length = Math.max(level.length - 1, 0);
    const above = path.filter(Boolean);
    if (heading) path.push(heading);
    return [...above, section].join("\n");
  });
}
