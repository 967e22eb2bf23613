// Classifies a target's error responses, by status and structured codes, and by message only where there is no code.
import { Finish } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { isObject } from "../../../libs/text/json.ts";
import { durationMs, retryAfterMs } from "../../../libs/text/waits.ts";
import { fieldsOf } from "./fields.ts";
import type { Preset } from "./presets.ts";
import { Oversized } from "./receive.ts";
import type { Secrets } from "./secrets.ts";
import { type Cause, type RawReply, TargetError } from "./target.ts";
import { PROXY_PASSWORD, type Received } from "./wire.ts";

const FILTERED = ["content_filter", "invalid_prompt", "content_policy_violation", "data_inspection_failed"];
const QUOTA_SPENT = [
  ...["insufficient_quota", "credit_balance_exhausted", "billing_error", "billing_hard_limit_reached", "arrearage"],
  ...["allocationquota.freetieronly", "provider_quota_exceeded", "openrouter_key_limit"],
  ...["organization_spend_limit_exceeded", "project_spend_limit_exceeded", "organization_usage_limit_exceeded"],
];
const BAD_KEY = ["invalid_api_key", "authentication_error", "api_key_invalid"];
const THROTTLED = ["rate_limit_exceeded", "rate_limit_error", "slow_down"];
/** OpenRouter's 402 while the calls in flight have reserved the balance. */
const BALANCE_RESERVED = "openrouter_in_flight_budget";
/** DeepSeek's content filter, which has no code of its own. */
const FILTER_MESSAGE = /^Content Exists Risk\b/i;

/** Turns an oversized response into a reply. Any other error is rethrown. */
export function cutOff(error: unknown): RawReply {
  if (error instanceof Oversized) return { text: "", finish: Finish.TRUNCATED, error: error.message };
  throw error;
}

/** The failure of a reply that stopped before its end. What came of it is never taken for an answer. */
export const brokenOff = ({ where }: Advice, more?: string): TargetError =>
  new TargetError("erratic", `${where} broke off its reply${more ? ` (${more})` : ""}.`, { billed: true });

export interface Failure {
  status: number;
  /** The error's code, type and reasons, in lower case. */
  codes: string[];
  /** The field of the request that is at fault. */
  param: unknown;
  message: string;
  retryAfterMs: number | undefined;
  /** Whether the x-should-retry header says that the error is transient. */
  passing: boolean | undefined;
}

/** `error` is where the body keeps it, if not at the top. */
export function failureOf({ status, headers, json, text }: Received, error?: unknown): Failure {
  // Gemini wraps its error in a list, and vLLM has had none around its fields.
  const top: unknown = Array.isArray(json) ? json[0] : json;
  const found = error ?? (isObject(top) ? (top.error ?? top) : undefined);
  const fields = isObject(found) ? found : { message: found };
  const details = Array.isArray(fields.details) ? fields.details.filter(isObject) : [];
  const codes = [
    fields.code,
    fields.type,
    fieldsOf(fields.metadata).limit_source,
    ...details.map(({ reason }) => reason),
  ];
  const moved = status >= 300 && status < 400 ? `moved to ${headers.get("location")?.split("?")[0]}` : undefined;
  const shouldRetry = headers.get("x-should-retry");
  // OpenRouter, and any stream, sends 200 before it has the outcome. The real status is then in the error.
  const inner = [fields.code, fields.status, fields.status_code].map(Number).find((code) => code >= 400 && code < 600);
  return {
    status: status < 300 ? (inner ?? 500) : status,
    codes: codes.flatMap((code) => (typeof code === "string" ? code.toLowerCase() : [])),
    param: fields.param,
    message: moved ?? (typeof fields.message === "string" ? fields.message : error ? JSON.stringify(error) : text),
    retryAfterMs: retryAfterMs(headers) ?? durationMs(details.find(({ retryDelay }) => retryDelay)?.retryDelay),
    passing: shouldRetry === null ? undefined : shouldRetry === "true",
  };
}

export interface Advice {
  /** The address, for messages. */
  where: string;
  secrets: Secrets;
  /** Advice for a bad key, a wrong path and a refused request. */
  key: string;
  path: string;
  request: string;
  preset?: Preset | undefined;
}

/** Turns a content filter's refusal into a reply. Any other failure is thrown. */
export function answerOrThrow(failure: Failure, { where, secrets, preset, ...advice }: Advice): RawReply {
  const { status, codes, passing = status >= 500 || status === 408 || status === 409 } = failure;
  const among = (known: string[]): string | undefined => codes.find((code) => known.includes(code));
  const filter = among(FILTERED) ?? (status === 400 && FILTER_MESSAGE.test(failure.message) && "content_filter");
  if (filter) return { text: "", finish: Finish.FILTERED, error: filter };

  const said = `${where} answered ${`${status} ${secrets.hideInError(failure.message || codes.join(" "))}`.trim()}.`;
  const error = (kind: TargetError["kind"], mend = "", pause?: Cause): TargetError =>
    new TargetError(kind, [said, mend, preset?.hints?.[status]].filter(Boolean).join(" "), {
      retryAfterMs: failure.retryAfterMs,
      pause,
    });
  if (among([BALANCE_RESERVED, ...(preset?.throttleCodes ?? [])]) && status !== 403) throw error("throttled");
  if (status === 402 || among(QUOTA_SPENT))
    throw error("barred", "The quota is spent: check the account's billing.", "quota");
  if (status === 401 || among(BAD_KEY)) throw error("barred", advice.key, "key");
  if (status === 407) throw error("barred", PROXY_PASSWORD);
  if (status < 400 || status === 404 || status === 405) throw error("barred", advice.path);
  if (failure.passing !== false && (status === 429 || among(THROTTLED))) throw error("throttled");
  if (passing) throw error("erratic");
  // A firewall or a moderator may forbid one question alone.
  throw status === 403 ? error("refused", advice.key, "key") : error("refused", advice.request);
}
