import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Question, ReplySchema } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";

interface Limits {
  /** Calls in flight for a hunt that does not say. */
  concurrency?: number | undefined;
  /** Seconds for one call. */
  timeout?: number | undefined;
  retries?: number | undefined;
  maxTokens?: number | undefined;
}

/** What the operator declares. It names a key's variable, never the key. */
export type TargetDefinition = Limits &
  (
    | { kind: "endpoint"; baseUrl: string; model: string; apiKeyEnv?: string | undefined }
    | { kind: "module"; path: string }
    | { kind: "local"; model?: string | undefined }
  );

export type Answer = Extract<MessageInitShape<typeof ReplySchema>, { $typeName?: undefined }> & { text: string };

export interface Target {
  readonly model: string;
  readonly concurrency: number;
  /** Does what must come before the first call and should not count toward its timeout. */
  prepare?(): Promise<void>;
  ask(question: Question, signal: AbortSignal): Promise<Answer>;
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
  /** A person must act, for instance on a bad key or a spent quota. */
  | "barred";

export class TargetError extends Error {
  readonly trouble: Trouble;
  readonly retryAfterMs: number | undefined;

  constructor(trouble: Trouble, message: string, retryAfterMs?: number) {
    super(message);
    this.trouble = trouble;
    this.retryAfterMs = retryAfterMs;
  }
}
