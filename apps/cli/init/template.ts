// Turns one captured request into a template: finds the question, and takes out what tied it to one conversation.
import { invalid } from "../../../libs/errors.ts";
import { isObject } from "../../../libs/text/json.ts";
import type { Json } from "../../../services/target-gateway/targets/target.ts";
import type { CurlRequest } from "./curl.ts";
import { type Field, fieldsIn } from "./fields.ts";

/** Headers that belong to one connection or one call, or that only a browser needs. */
const PASSING_HEADER =
  /^(host|connection|content-length|accept-encoding|te|priority|pragma|cache-control|dnt|sec-.*|if-.*|traceparent|tracestate|baggage|sentry-trace)$/;
const QUESTION =
  /^(q|msg|text|content|input|inputs)$|question|query|prompt|message|utterance|(user|chat)_?(input|text)/i;
const NOT_QUESTION = /system|instruction|template|(id|type|mode|model|role|token|key|url|name|title)$/i;
/** Names of the conversation's id, most likely first. A session may be a sign-in, and a chat may be the assistant. */
const ID_NAMES = [/(conversation|thread)[_-]?(id|uuid)?$/i, /session[_-]?(id|uuid)?$/i, /^chat[_-]?id$/i];
const isIdName = (name: string): boolean => ID_NAMES.some((pattern) => pattern.test(name));
const CALL_ID = /^(x-)?((message|request|correlation)[_-]?)?id$|^(x-)?idempotency[_-]?key$/i;
const ID_IN_PATH = /(?<=\/(?:conversations?|sessions?|threads?)\/)[\w-]*\d[\w-]*/;

type Message = Record<string, Json>;

const isMessages = (value: Json): value is Message[] =>
  Array.isArray(value) && value.length > 0 && value.every((each) => isObject(each) && typeof each.role === "string");
const isSystem = ({ role }: Message): boolean => role === "system" || role === "developer";
const isHistory = ({ name, value }: Field): boolean => Array.isArray(value) && /history|previous/i.test(name);

function questionScore({ name, names, value }: Field): number {
  if (typeof value !== "string" || !value.trim() || NOT_QUESTION.test(name) || isIdName(name)) return 0;
  const signs = [QUESTION.test(name), QUESTION.test(name), /[?？]\s*$/.test(value), /\S \S/.test(value)];
  return signs.filter(Boolean).length && signs.filter(Boolean).length - names.length / 100;
}

/** Replaces the question and the earlier messages by placeholders, and returns the question. */
function placeQuestion(parts: Json, typed: string | undefined): string {
  const histories = fieldsIn(parts).filter(isHistory);
  for (const { set } of histories) set([]);
  const lists = fieldsIn(parts).filter(({ value }) => isMessages(value));
  for (const { value, set } of lists) set((value as Message[]).slice(-1).filter(({ role }) => role === "user"));

  const texts = fieldsIn(parts).filter(({ value }) => typeof value === "string");
  const best = texts.filter((field) => questionScore(field) > 0).sort((a, b) => questionScore(b) - questionScore(a))[0];
  const question = typed ?? (best?.value as string | undefined);
  const holders = texts.filter(({ value }) => value === question);
  if (typed && holders.length === 0) holders.push(...texts.filter(({ value }) => (value as string).includes(typed)));
  if (!question || holders.length === 0) {
    throw invalid(
      `The question is not to be found in the command's body or query. Give it as you typed it, with --question.`,
    );
  }
  for (const { value, set } of holders) set((value as string).replace(question, "{question}"));

  for (const { value, set } of [...histories, ...lists]) {
    if (!isMessages(value)) continue;
    const last = value.at(-1)!;
    const plain = value.every(({ content }) => typeof content === "string");
    const asks = last.role === "user" && (!plain || (last.content as string).includes("{question}"));
    const rest = !asks
      ? plain
        ? ["{history}"]
        : []
      : last.content === "{question}" && Object.keys(last).length === 2
        ? ["{messages}"]
        : [last];
    set([...value.filter(isSystem), ...rest]);
  }
  return question;
}

export interface Template {
  question: string;
  /** The conversation's id in the captured request: empty if it was the first message, unset if there is no such field. */
  capturedId: string | undefined;
}

/** Changes `request`. `typed` is the question, if the user names it. */
export function makeTemplate(request: CurlRequest, typed: string | undefined): Template {
  const { headers, query, body = {} } = request;
  for (const name of Object.keys(headers)) if (PASSING_HEADER.test(name)) delete headers[name];
  if (headers["content-type"] === "application/json") delete headers["content-type"];
  if (headers.referer) headers.referer = URL.canParse(headers.referer) ? `${new URL(headers.referer).origin}/` : "";
  const question = placeQuestion([query, body], typed);

  const fields = fieldsIn([query, body, headers]).filter(({ value }) => value === null || typeof value !== "object");
  let capturedId: string | undefined;
  request.url = request.url.replace(ID_IN_PATH, (id) => {
    capturedId = id;
    return "{conversation}";
  });
  const idField = ID_NAMES.flatMap((pattern) =>
    fields.filter(({ name, value }) => pattern.test(name) && typeof value !== "boolean"),
  )[0];
  if (idField && capturedId === undefined) {
    capturedId = String(idField.value ?? "");
    idField.set("{conversation}");
  }
  for (const { name, value, set } of fields) if (isIdName(name) && String(value) === capturedId) set("{conversation}");
  for (const { name, names, value, set, remove } of fields) {
    if (/^parent[_-]?(message[_-]?)?id$/i.test(name) && value) remove();
    const ofCall = names.length === 1 || names.at(-2) === "messages";
    if (ofCall && CALL_ID.test(name) && typeof value === "string" && (name !== "id" || value.length >= 16))
      set("{uuid}");
  }
  return { question, capturedId };
}
