import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { invalid, messageOf, rootCause } from "../../../libs/errors.ts";
import { Finish } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Answer, type Target, type TargetDefinition, TargetError } from "./target.ts";

const DEFAULT_KEY_ENV = "OPENAI_API_KEY";
const FILTER_CODES = new Set(["content_filter", "invalid_prompt", "content_policy_violation"]);
const FINISHES: Record<string, Finish> = { length: Finish.TRUNCATED, content_filter: Finish.FILTERED };

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const seconds = headers?.get("retry-after") ?? "";
  const waits = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    Number(seconds || Number.NaN) * 1000,
    Date.parse(seconds) - Date.now(),
  ];
  return waits.find((wait) => wait >= 0);
}

function explain(error: unknown, baseUrl: string, keyEnv: string, hide: (text: string) => string): TargetError {
  if (error instanceof APIConnectionError && !(error instanceof APIConnectionTimeoutError)) {
    const message = `Cannot reach ${baseUrl} (${hide(rootCause(error))}). Check the address, and that the server is up.`;
    return new TargetError(/other side closed|ECONNRESET/.test(message) ? "erratic" : "unreachable", message);
  }
  const detail = hide(messageOf(error)).replace(/\s+/g, " ").slice(0, 300).replace(/\.$/, "");
  if (!(error instanceof APIError) || !error.status) return new TargetError("erratic", `${baseUrl} failed: ${detail}.`);
  const { status, code, type, headers } = error as APIError<number, Headers>;
  const said = `${baseUrl} answered ${detail}.`;
  if (status === 401 || status === 403) return new TargetError("barred", `${said} Check the key in ${keyEnv}.`);
  if (status === 404) return new TargetError("barred", `${said} Check the model's name, and the path (often /v1).`);
  if (status === 402 || code === "insufficient_quota" || type === "insufficient_quota") {
    return new TargetError("barred", `${said} The quota is spent: check the account's billing.`);
  }
  if (status === 429) return new TargetError("throttled", said, retryAfterMs(headers));
  const passing = status >= 500 || status === 408 || status === 409;
  return new TargetError(passing ? "erratic" : "refused", said, retryAfterMs(headers));
}

function answerOf(completion: OpenAI.ChatCompletion, baseUrl: string): Answer {
  const choice = completion?.choices?.[0];
  if (!choice?.message) {
    throw new TargetError("erratic", `${baseUrl} did not answer with a chat completion. Check the path (often /v1).`);
  }
  // Some servers send the content in parts.
  const content = choice.message.content as string | { text?: string }[] | null;
  const text = Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : String(content ?? "");
  const tokens = (count: unknown): number => Number(count) >>> 0;
  return {
    text: text || String(choice.message.refusal ?? ""),
    finish: !text && choice.message.refusal ? Finish.FILTERED : (FINISHES[choice.finish_reason] ?? Finish.COMPLETE),
    model: String(completion.model ?? "").slice(0, 200),
    inputTokens: tokens(completion.usage?.prompt_tokens),
    outputTokens: tokens(completion.usage?.completion_tokens),
  };
}

/** Any server that speaks OpenAI's chat completions. */
export function endpointTarget(definition: TargetDefinition & { kind: "endpoint" }): Target {
  const { baseUrl, model, maxTokens, apiKeyEnv = DEFAULT_KEY_ENV } = definition;
  const key = process.env[apiKeyEnv]?.trim();
  if (!key && apiKeyEnv !== DEFAULT_KEY_ENV) throw invalid(`The key's variable, ${apiKeyEnv}, is not set. Export it.`);
  // A stand-in such as "x" or "EMPTY" is no secret, and hiding it would damage replies.
  const hide = (text: string): string => (key && key.length >= 8 ? text.replaceAll(key, "[key]") : text);
  const client = new OpenAI({
    baseURL: baseUrl,
    apiKey: key || "none",
    organization: null,
    project: null,
    ...(!key && { defaultHeaders: { Authorization: null } }),
    // The gateway has the one layer of retries and timeouts.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: "off",
  });
  return {
    model,
    concurrency: 8,
    async ask({ prompt }, signal) {
      let completion: OpenAI.ChatCompletion;
      try {
        completion = await client.chat.completions.create(
          { model, messages: [{ role: "user", content: prompt }], ...(maxTokens && { max_tokens: maxTokens }) },
          { signal },
        );
      } catch (error) {
        if (error instanceof APIError && FILTER_CODES.has(error.code ?? "")) {
          return { text: "", finish: Finish.FILTERED, error: String(error.code) };
        }
        throw explain(error, baseUrl, apiKeyEnv, hide);
      }
      const answer = answerOf(completion, baseUrl);
      return { ...answer, text: hide(answer.text) };
    },
  };
}
