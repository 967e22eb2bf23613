// The services word their advice for the command line. This rewords it, to name the console's own controls.

/** The label of the control that does what a flag does. */
export const CONTROLS: Record<string, string> = {
  "skip-bad": "Bad rows",
  layout: "Layout",
  sheet: "Sheet",
  decimal: "Decimal mark",
  "date-order": "Date order",
  encoding: "Encoding",
  mapping: "Mapping as text",
  reader: "Reader",
  graph: "Graph",
  id: "Name",
  project: "Project",
  topic: "Topics",
  types: "Kinds",
  fairness: "Fairness",
  "judge-model": "Judge model",
  "no-appeal": "Appeals",
  "first-round-of": "Freeze a suite",
  "budget-calls": "Most calls",
  "budget-tokens": "Most tokens",
  "budget-cost": "Most cost",
};

/** Flags that only whoever starts the server can set, or that belong to work which the console does not offer. */
export const SERVER_SETTINGS =
  `allowed-hosts api-key-env base-url caller-requests-per-second contact data-dir entity-types
  grpc-port http-port input-price local-model max-entities model output-price relations sentence-model source
  timeout-seconds wikidata`.split(/\s+/);

/** How a control shows a flag's value, where that differs. */
const VALUES: Record<string, string> = {
  ...{ dmy: "Day first", mdy: "Month first", point: "Point", comma: "Comma", lenient: "Lenient", none: "None" },
  ...{ triples: "A fact a row", wide: "A thing a row" },
};

/** Advice that takes more than a change of name, such as how to write a mapping. */
const PHRASES: [RegExp, string][] = [
  [/pass --skip-bad/g, "set “Bad rows” to “Skip and count them”"],
  [/pass --reader ([^\s]*[^\s.,])/g, "set “Reader” to $1"],
  [/,? and pass --mapping with a file such as: .*/g, ", under “Columns that name a row”."],
  [/add it to the name in a mapping, as in name: \[.*?\]\./g, "add it under “Columns that name a row”."],
  [/Choose one as "name" in a mapping/g, "Switch one on and choose it under “Columns that name a row”"],
  [/[Pp]ass --mapping with "shape: (\w+)"/g, "set “Shape” to “$1”"],
  [/"shape: (\w+)"/g, "“$1”"],
  [/change "shape" in a mapping/g, "change “Shape”"],
  [/pass --mapping with a line such as "measure: price"/g, "fill in “What the figures are”"],
  [/pass --mapping with an entry for each, as in .*/g, "give each its “Unit”."],
  [/name it as valid-from/g, "choose it under “Valid from”"],
  [/[Gg]ive (it|the column) list: true( in a mapping)?/g, "set its “Values in a cell” to “Several”"],
  [/another kind in the mapping/g, "another “Kind of value”"],
  [/name another key in a mapping/g, "choose another “Key column”"],
  [/list it under "tables" in a mapping, without skip/g, "switch it on"],
  [/ In a mapping, this table goes under tables: .*/g, " You can also switch the table off."],
  [/To send one, import with a mapping .*/g, "To send one, switch it on."],
  [/import with a mapping that has company: NAME/g, "fill in “Company”"],
  [/ To change it, give a new mapping\./g, ""],
  [/Mark one in its mapping/g, "Mark one when you bring its table"],
  [/rejudge it with --no-appeal/g, "run it again with “Appeals” off"],
  [/: halluhunter rejudge \S+ --judge-model NAME/g, ": choose a “Judge model” under “Run again”"],
  [/,? or run it with --graph \S*[^\s.]/g, ""],
  [/ Name the version to check them against with --graph\./g, ""],
  [/See why with `halluhunter questions`/g, "Try other “Kinds” or “Topics”, or set “Fairness” to “Lenient”"],
  [/^never-wrong names/g, "“Never wrong” names"],
];

const FLAG = `(?<![\\w"-])--([a-z][a-z-]*[a-z])(?: (${Object.keys(VALUES).join("|")})\\b)?`;
/** Quoted text is the user's own, and is matched only so that it is passed over. */
const ADVICE = new RegExp(`"(?:[^"\\\\\\n]|\\\\.)*"|(\\b[Pp]ass )?${FLAG}`, "g");

function controlFor(whole: string, pass: string | undefined, flag: string | undefined, value?: string): string {
  if (!flag || !(Object.hasOwn(CONTROLS, flag) || SERVER_SETTINGS.includes(flag))) return whole;
  const control = Object.hasOwn(CONTROLS, flag) ? `“${CONTROLS[flag]}”` : `the server's setting “${flag}”`;
  return `${pass ? "set " : ""}${control}${value ? ` to “${VALUES[value]}”` : ""}`;
}

/** Apply it to every error, note and reason that the server sends, and never to a question or a reply. */
export function inConsoleWords(text: string): string {
  const reworded = PHRASES.reduce((so, [phrase, words]) => so.replace(phrase, words), text);
  return reworded.replace(ADVICE, controlFor).replace(/(?<=^|[.?] )set (?=“|the server)/g, "Set ");
}
