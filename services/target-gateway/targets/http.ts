// A chatbot or RAG application, reached by a request template and the path to its answer.
import { randomUUID } from "node:crypto";
import { Finish } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { isObject } from "../../../libs/text/json.ts";
import { type Advice, answerOrThrow, cutOff, failureOf } from "./failure.ts";
import { NAME_A_KEY } from "./key.ts";
import { type Call, type HttpDefinition, type RawReply, type Target, TargetError } from "./target.ts";
import { fill } from "./template.ts";
import { checkedHeaders, type Received, type Sent, Wire } from "./wire.ts";

/** Follows a path such as "$.messages[-1].text". Returns the text there, or else what the path ran into. */
function follow(json: unknown, path: string): { text: string } | { found: string } {
  let value = json;
  const steps = path
    .replace(/^\$/, "")
    .split(/[.[\]]/)
    .filter(Boolean);
  for (const step of steps) {
    const inside = isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
    const next: unknown = Array.isArray(value) && /^-?\d+$/.test(step) ? value.at(Number(step)) : inside;
    if (next === undefined && (typeof value !== "object" || value === null)) return { found: `no "${step}"` };
    if (next === undefined) break;
    value = next;
  }
  if (Array.isArray(value)) return { found: `a list of ${value.length}` };
  if (isObject(value)) return { found: `an object with ${Object.keys(value).slice(0, 20).join(", ") || "no fields"}` };
  return value === null ? { found: "null" } : { text: String(value) };
}

/** Only an answer is judged: an error page or an envelope that was taken for one would count against the target. */
function answerIn({ headers, json, text }: Received, path: string | undefined, { where, secrets }: Advice): string {
  const type = (headers.get("content-type") ?? "no content type").split(";")[0]!;
  if (json === undefined && !path && !/html|event-stream|json/.test(type)) return text;
  const result = json === undefined ? { found: `${type} that is no JSON` } : follow(json, path ?? "");
  if ("text" in result) return result.text;
  const found = secrets.hideInError(result.found);
  const mend = path ? `Check answer-path, which is ${path}.` : "Set answer-path to the field that holds it.";
  throw new TargetError("refused", `${where} sent ${found} in place of the answer. ${mend}`);
}

export function httpTarget(definition: HttpDefinition): Target {
  const { url, body, method = body ? "POST" : "GET", apiKeyEnv, answerPath } = definition;
  const wire = new Wire(url, definition);
  const { secrets } = wire;
  const key = apiKeyEnv && { authorization: `Bearer ${secrets.read(apiKeyEnv, "The key")}` };
  function request(question: string): Omit<Sent, "signal"> & { address: string } {
    const conversation = randomUUID();
    const search = new URLSearchParams(fill(definition.query ?? {}, secrets, { question, conversation })).toString();
    const own = fill(definition.headers ?? {}, secrets, { conversation });
    return {
      ...{ method, address: search ? `${url}?${search}` : url },
      headers: checkedHeaders({ ...(body && { "content-type": "application/json" }), ...key, ...own }),
      body: body && JSON.stringify(fill(body, secrets, { question, conversation })),
    };
  }
  // Build one request now, so that an unset variable fails here and not at the first question.
  request("");
  const advice: Advice = {
    ...{ where: url, secrets },
    key: apiKeyEnv
      ? `Check the key in ${apiKeyEnv}.`
      : `Check the key in the target's headers, if it has one. ${NAME_A_KEY}`,
    path: "Check the url and the method.",
    request: "Check the target's body.",
  };

  async function ask(prompt: string, { signal, onHeaders }: Call): Promise<RawReply> {
    const { address, ...sent } = request(prompt);
    const response = await wire.send(address, { ...sent, signal });
    onHeaders(response.headers);
    if (response.status >= 300) return answerOrThrow(failureOf(response), advice);
    return { text: secrets.hideInReply(answerIn(response, answerPath, advice)), finish: Finish.COMPLETE };
  }
  return { ask: ({ prompt }, call) => ask(prompt, call).catch(cutOff), close: () => wire.close() };
}
