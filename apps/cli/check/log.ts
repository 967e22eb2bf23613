// Reads a log of conversations: JSON Lines of questions and responses or of chat messages, or a CSV file.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { MAX_CHECKED_CHARS } from "../../../libs/check/limits.ts";
import { invalid, messageOf } from "../../../libs/errors.ts";
import type { ExchangeSchema } from "../../../libs/proto/halluhunter/kg/v1/check_pb.ts";
import { isObject } from "../../../libs/text/json.ts";
import { foldKey } from "../../../libs/text/names.ts";
import { type JsonRecord, readRecords } from "../../../libs/text/records.ts";
import type { TextFile } from "../../../libs/text/source.ts";
import { delimitedRows } from "../../../services/kg/import/tables/delimited.ts";

const MAX_LINE_CHARS = 2 ** 20;
/** The turns before a reply that are sent with it. The server reads no more. */
const EARLIER_TURNS = 8;
/** An export may have a title above its header. */
const MAX_TITLE_ROWS = 10;
const SHAPE = '{"question": "…", "response": "…"} or {"messages": [{"role": "user", "content": "…"}, …]}';
const RESPONSE = ["response", "reply", "answer", "output"];
const QUESTION = ["question", "prompt", "query", "input"];
const ROLES: Record<string, string> = {
  user: "user",
  human: "user",
  customer: "user",
  assistant: "assistant",
  ai: "assistant",
  bot: "assistant",
  model: "assistant",
  agent: "assistant",
};

export interface Line {
  line: number;
  object: Record<string, unknown>;
  /** One for each reply. `turn` is its place in the line's messages. */
  replies: { exchange: MessageInitShape<typeof ExchangeSchema>; turn?: number }[];
  /** The characters that its replies take in a request. */
  weight: number;
}

/** A message's content is text, or a list of parts of which some are. */
function textOf(field: string, value: unknown): string {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value))
    return value
      .map((part) => textOf(field, isObject(part) ? part.text : part))
      .filter(Boolean)
      .join("\n");
  if (typeof value === "object") throw invalid(`"${field}" must be text.`);
  return String(value).toWellFormed();
}

const fieldsOf = (object: Record<string, unknown>): Map<string, unknown> =>
  new Map(Object.entries(object).map(([key, value]) => [foldKey(key), value]));

function repliesOf(object: Record<string, unknown>): Line["replies"] {
  const fields = fieldsOf(object);
  const [response, question] = [RESPONSE, QUESTION].map((names) => names.find((name) => fields.has(name)));
  const given = fields.get("messages") || [];
  if (!response && !fields.has("messages")) throw invalid(`"response" is missing. Each line is like ${SHAPE}.`);
  if (!Array.isArray(given) || !given.every((each) => isObject(each) && fieldsOf(each).has("role")))
    throw invalid('"messages" must be a list of {"role": "…", "content": "…"}.');
  const turns = given.flatMap((message, turn) => {
    const parts = fieldsOf(message);
    const role = String(parts.get("role")).trim().toLowerCase();
    const content =
      Object.hasOwn(ROLES, role) && textOf("content", parts.get("content") ?? parts.get("parts") ?? parts.get("text"));
    return content ? { role: ROLES[role]!, content, turn } : [];
  });
  const before = (end: number): { role: string; content: string }[] =>
    turns.slice(Math.max(end - EARLIER_TURNS, 0), end).map(({ role, content }) => ({ role, content }));
  if (!response)
    return turns.flatMap(({ role, content, turn }, i) =>
      role === "assistant" ? { exchange: { response: content, messages: before(i) }, turn } : [],
    );
  const reply = textOf(response, fields.get(response));
  return reply
    ? [
        {
          exchange: {
            response: reply,
            question: question ? textOf(question, fields.get(question)) : "",
            messages: before(turns.length),
          },
        },
      ]
    : [];
}

function lineOf({ line, value: object }: Omit<JsonRecord, "length">, file: string): Line {
  try {
    if (!isObject(object)) throw invalid(`each line must be one object, like ${SHAPE}.`);
    const replies = repliesOf(object);
    let weight = 0;
    for (const { response = "", question = "", messages = [] } of replies.map(({ exchange }) => exchange)) {
      if (response.length > MAX_CHECKED_CHARS)
        throw invalid(`a reply has over ${MAX_CHECKED_CHARS} characters. Shorten it.`);
      weight += messages.reduce((total, { content = "" }) => total + content.length, response.length + question.length);
    }
    return { line, object, replies, weight };
  } catch (error) {
    throw invalid(`${file}, line ${line}: ${messageOf(error)}`);
  }
}

async function* readTable(source: TextFile): AsyncGenerator<Line[]> {
  let header: string[] | undefined;
  let titleRows = 0;
  const noHeader = (): Error =>
    invalid(
      `${source.name}: the header has no column "response". Name the column of replies so, and that of questions "question".`,
    );
  for await (const rows of (await delimitedRows(source)).rows()) {
    const lines: Line[] = [];
    for (const { line, cells } of rows) {
      if (cells.every((cell) => cell.trim() === "")) continue;
      if (header && cells.slice(header.length).some(Boolean))
        throw invalid(
          `${source.name}, line ${line}: it has more cells than the header. Put quotes around a reply that has a comma.`,
        );
      if (header)
        lines.push(
          lineOf({ line, value: Object.fromEntries(header.map((name, i) => [name, cells[i] ?? ""])) }, source.name),
        );
      else if (cells.some((cell) => RESPONSE.includes(foldKey(cell)))) header = cells.map((cell) => cell.trim());
      else if (++titleRows >= MAX_TITLE_ROWS) throw noHeader();
    }
    yield lines;
  }
  if (!header && titleRows > 0) throw noHeader();
}

export async function* readLog(source: TextFile): AsyncGenerator<Line[]> {
  if (/\.[ct]sv(?:\.gz)?$/i.test(source.name)) return yield* readTable(source);
  const mend = `Each line must be one object, like ${SHAPE}. A CSV file needs a name that ends in .csv.`;
  for await (const records of readRecords(source, { mend, maxChars: MAX_LINE_CHARS }))
    yield records.map((record) => lineOf(record, source.name));
}
