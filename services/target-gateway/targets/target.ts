import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Application } from "../../../libs/domain/question.ts";
import type { Question, ReplySchema } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HeaderReader } from "../../../libs/text/waits.ts";
import type { Provider } from "./presets.ts";

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** Whether each event of a stream holds the next piece of the text, or all of it so far. */
export type StreamText = "deltas" | "cumulative";

export type TokensField = "max_tokens" | "max_completion_tokens";

/** The settings that every kind of target has. */
export interface CommonSettings {
  /** The team that its alerts are routed to. */
  owner?: string | undefined;
  /** The projects that may use it. Default: all. */
  projects?: string[] | undefined;
  /** The default number of calls in flight for a hunt. */
  concurrency?: number | undefined;
  /** The timeout of one call, in seconds. */
  timeout?: number | undefined;
  retries?: number | undefined;
  maxTokens?: number | undefined;
  requestsPerMinute?: number | undefined;
  tokensPerMinute?: number | undefined;
  /** The price of a million tokens. */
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
  clientCert?: string | undefined;
  clientKey?: string | undefined;
  credentials?: Credentials | undefined;
}

export interface EndpointDefinition extends CommonSettings, Connection {
  kind: "endpoint";
  provider?: Provider | undefined;
  baseUrl: string;
  model: string;
  api?: "chat" | "responses" | undefined;
  stream?: boolean | undefined;
  apiVersion?: string | undefined;
  systemPrompt?: string | undefined;
  temperature?: number | undefined;
  topP?: number | undefined;
  reasoningEffort?: string | undefined;
  maxTokensField?: TokensField | undefined;
}

export interface RequestTemplate extends Pick<Connection, "query" | "body"> {
  url: string;
  method?: "GET" | "POST" | "PUT" | undefined;
}

export interface HttpDefinition extends CommonSettings, Connection, RequestTemplate {
  kind: "http";
  /** A name for reports. */
  model?: string | undefined;
  answerPath?: string | undefined;
  passagesPath?: string | undefined;
  tracePath?: string | undefined;
  usagePath?: string | undefined;
  /** Where the conversation's id is: in the response to `openConversation` if there is one, else in each reply. */
  conversationPath?: string | undefined;
  openConversation?: RequestTemplate | undefined;
  streamText?: StreamText | undefined;
  streamEnd?: string | undefined;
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
  | (CommonSettings & ModuleDefinition)
  | (CommonSettings & { kind: "local"; model?: string | undefined });

export type RawReply = Extract<MessageInitShape<typeof ReplySchema>, { $typeName?: undefined }> & {
  text: string;
  /** When the first token of a stream arrived, by `performance.now`. */
  firstTokenAt?: number | undefined;
};

export interface Call {
  signal: AbortSignal;
  /** Overrides the target's own token limit for the reply. */
  maxTokens: number | undefined;
  /** Called with the response's headers, whatever its status. */
  onHeaders(headers: HeaderReader): void;
}

export interface Target {
  /** Whether a reply that ran out of tokens before its answer is worth asking for again with more. */
  readonly lengthens?: boolean;
  /** Setup that must run before the first call, and should not count toward its timeout. */
  prepare?(): Promise<void>;
  ask(question: Question, call: Call): Promise<RawReply>;
  close?(): Promise<void>;
}

export type ErrorKind =
  /** Nothing answers at the address. */
  | "unreachable"
  | "throttled"
  /** A timeout or a server error: an outage, or something about this question. */
  | "erratic"
  /** The request was refused: a wrong setting, or something about this question. */
  | "refused"
  /** The adapter has learned something of the server from this call, which can be retried at once. */
  | "mended"
  /** A person must act, for instance on a bad key or a spent quota. */
  | "barred";

/** Why a hunt had to pause, as a metric label for alerts. */
export const CAUSES = ["quota", "key", "budget", "outage", "other"] as const;
export type Cause = (typeof CAUSES)[number];

export class TargetError extends Error {
  readonly kind: ErrorKind;
  readonly retryAfterMs: number | undefined;
  /** The cause to report if this error pauses the hunt. */
  readonly pause: Cause;
  /** Whether the target may have generated, and billed, a reply that we did not get. */
  readonly billed: boolean;

  constructor(
    kind: ErrorKind,
    message: string,
    more: { retryAfterMs?: number | undefined; pause?: Cause | undefined; billed?: boolean } = {},
  ) {
    super(message);
    this.kind = kind;
    this.billed = more.billed ?? false;
    this.retryAfterMs = more.retryAfterMs;
    const usual: Partial<Record<ErrorKind, Cause>> = { unreachable: "outage", erratic: "outage", throttled: "quota" };
    this.pause = more.pause ?? usual[kind] ?? "other";
  }
}

export const CREDENTIAL_SOURCES = ["oauth", "azure", "google", "aws"] as const;

/** What the operator declares. It names the variable that holds a secret, never the secret. */
export interface Credentials {
  from: (typeof CREDENTIAL_SOURCES)[number];
  tokenUrl?: string | undefined;
  clientId?: string | undefined;
  clientSecretEnv?: string | undefined;
  scope?: string | undefined;
  audience?: string | undefined;
  /** The name under which AWS signs, such as execute-api. */
  service?: string | undefined;
}
