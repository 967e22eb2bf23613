import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Application } from "../../../libs/domain/question.ts";
import type { Question, ReplySchema } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Provider } from "./presets.ts";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export type TokensField = "max_tokens" | "max_completion_tokens";

/** What any kind of target may set. */
export interface Terms {
  /** The team that its alerts are routed to. */
  owner?: string | undefined;
  /** Calls in flight for a hunt that does not say. */
  concurrency?: number | undefined;
  /** Seconds for one call. */
  timeout?: number | undefined;
  retries?: number | undefined;
  maxTokens?: number | undefined;
  requestsPerMinute?: number | undefined;
  tokensPerMinute?: number | undefined;
  /** For a million tokens. */
  inputPrice?: number | undefined;
  outputPrice?: number | undefined;
  callPrice?: number | undefined;
  /** Whether it is sent a question's text and options alone, with no instruction. */
  plainQuestions?: boolean | undefined;
}

/** How a server is reached. Texts in headers, query and body may name a variable, as ${NAME}. */
export interface Connection {
  apiKeyEnv?: string | undefined;
  headers?: Record<string, string> | undefined;
  query?: Record<string, string> | undefined;
  body?: Record<string, Json> | undefined;
  proxy?: string | undefined;
  proxyEnv?: string | undefined;
  caFile?: string | undefined;
}

export interface EndpointDefinition extends Terms, Connection {
  kind: "endpoint";
  provider?: Provider | undefined;
  baseUrl: string;
  model: string;
  apiVersion?: string | undefined;
  systemPrompt?: string | undefined;
  temperature?: number | undefined;
  topP?: number | undefined;
  reasoningEffort?: string | undefined;
  maxTokensField?: TokensField | undefined;
}

export interface HttpDefinition extends Terms, Connection {
  kind: "http";
  url: string;
  /** A name for reports. */
  model?: string | undefined;
  method?: "GET" | "POST" | "PUT" | undefined;
  answerPath?: string | undefined;
}

/** What the operator declares. It names the variables that hold secrets, never the secrets. */
export interface ModuleDefinition {
  kind: "module";
  path: string;
  /** These two come from a program that runs the hunt in its own process, and stand in for the module. */
  model?: string | undefined;
  application?: Application;
}

export type TargetDefinition =
  | EndpointDefinition
  | HttpDefinition
  | (Terms & ModuleDefinition)
  | (Terms & { kind: "local"; model?: string | undefined });

export type Answer = Extract<MessageInitShape<typeof ReplySchema>, { $typeName?: undefined }> & { text: string };

export interface Call {
  signal: AbortSignal;
  /** In place of the target's own limit on the reply. */
  maxTokens: number | undefined;
  /** Told of the response's headers, whatever its status. */
  onHeaders(headers: Headers): void;
}

export interface Target {
  /** Whether a reply that ran out of tokens before its answer is worth asking for again with more. */
  readonly lengthens?: boolean;
  /** Whether it can be sent a question's earlier turns. */
  readonly takesTurns?: boolean;
  /** Does what must come before the first call and should not count toward its timeout. */
  prepare?(): Promise<void>;
  ask(question: Question, call: Call): Promise<Answer>;
  close?(): Promise<void>;
}

export type Trouble =
  /** Nothing answers at the address. */
  | "unreachable"
  | "throttled"
  /** A timeout or a server error: an outage, or something about this question. */
  | "erratic"
  /** The request was refused: a wrong setting, or something about this question. */
  | "refused"
  /** The request was refused, and the target has mended it for good. It can be sent again at once. */
  | "mended"
  /** A person must act, for instance on a bad key or a spent quota. */
  | "barred";

/** Why a hunt had to pause, as alerts tell it. */
export const CAUSES = ["quota", "key", "budget", "outage", "other"] as const;
export type Cause = (typeof CAUSES)[number];

export class TargetError extends Error {
  readonly trouble: Trouble;
  readonly retryAfterMs: number | undefined;
  /** The cause of the pause, if it comes to one. */
  readonly pause: Cause;

  constructor(
    trouble: Trouble,
    message: string,
    more: { retryAfterMs?: number | undefined; pause?: Cause | undefined } = {},
  ) {
    super(message);
    this.trouble = trouble;
    this.retryAfterMs = more.retryAfterMs;
    const usual: Partial<Record<Trouble, Cause>> = { unreachable: "outage", erratic: "outage", throttled: "quota" };
    this.pause = more.pause ?? usual[trouble] ?? "other";
  }
}
