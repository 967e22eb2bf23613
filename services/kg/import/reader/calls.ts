// One import's calls to its reader. The gateway stores each reply, so an import that is run again buys none twice.

import { hash } from "node:crypto";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { addCount, chunks } from "../../../../libs/collections.ts";
import { prefixOf, projectOf } from "../../../../libs/domain/project.ts";
import { Fault, hasCode, messageOf } from "../../../../libs/errors.ts";
import { Finish, type Reply } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ReaderReportSchema } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import {
  type Budget,
  type LedgerService,
  Purpose,
  type TargetService,
} from "../../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type Client, MODEL_DEADLINE_MS } from "../../../../libs/rpc/route.ts";

/** Prompts are long, so few go in one message. */
const PROMPTS_PER_MESSAGE = 200;

export interface Gateway {
  ledger: Client<typeof LedgerService>;
  targets: Client<typeof TargetService>;
}

export interface ReaderRequest {
  target: string;
  budget?: Budget | undefined;
  dryRun: boolean;
}

export interface Watching {
  signal?: AbortSignal | undefined;
  onProgress(message: string): void;
}

/** A graph's imports share one job in the gateway. */
export const jobOf = (graph: string): string =>
  `${prefixOf(projectOf(graph))}import-${hash("sha256", graph).slice(0, 32)}`;

const asQuestion = (prompt: string): { prompt: string; text: string } => ({ prompt: prompt.toWellFormed(), text: "" });

export class Reader {
  readonly target: string;
  readonly model: string;
  readonly dryRun: boolean;
  /** What came of the reading, and what was dropped, by reason. */
  readonly counts: Record<string, number> = {};
  readonly dropped: Record<string, number> = {};
  readonly #gateway: Gateway;
  readonly #jobId: string;
  readonly #watching: Watching;
  /** In a dry run, the prompts that would be sent. */
  readonly #planned: string[] = [];

  private constructor(gateway: Gateway, jobId: string, request: ReaderRequest, model: string, watching: Watching) {
    this.target = request.target;
    this.model = model;
    this.dryRun = request.dryRun;
    this.#gateway = gateway;
    this.#jobId = jobId;
    this.#watching = watching;
  }

  /** Refuses a target that is not declared. The budget counts from here. */
  static async open(gateway: Gateway, graph: string, request: ReaderRequest, watching: Watching): Promise<Reader> {
    const { target, budget, dryRun } = request;
    const { model } = await gateway.targets.estimateCalls({ target });
    const jobId = jobOf(graph);
    if (!dryRun) await gateway.ledger.setTerms({ jobId, target, resetUsage: true, ...(budget && { budget }) });
    return new Reader(gateway, jobId, request, model, watching);
  }

  count(what: string, times = 1): void {
    if (times > 0) addCount(this.counts, what, times);
  }

  drop(reason: string): void {
    addCount(this.dropped, reason);
  }

  /** Counts a call in a dry run's estimate. */
  plan(prompt: string): void {
    this.#planned.push(prompt);
  }

  /** A reply for each prompt. A dry run gives only the stored ones, and counts the other prompts in its estimate. */
  async ask(activity: string, prompts: string[]): Promise<(Reply | undefined)[]> {
    const replies: (Reply | undefined)[] = [];
    for (const some of chunks(prompts, PROMPTS_PER_MESSAGE)) {
      const stored = await this.#complete(some, true);
      replies.push(...stored.map((reply) => (reply.finish === Finish.FAILED ? undefined : reply)));
    }
    const open = [...prompts.keys()].filter((i) => !replies[i]);
    if (this.dryRun) for (const i of open) this.plan(prompts[i]!);
    if (this.dryRun || open.length === 0) return replies;

    const { concurrency } = (await this.#gateway.targets.getTarget({ name: this.target })).target!;
    let done = prompts.length - open.length;
    const report = (): void => this.#watching.onProgress(`${activity}: ${done} of ${prompts.length} calls done.`);
    let failure: unknown;
    const queue = open.values();
    const work = async (): Promise<void> => {
      for (const i of queue) {
        if (failure) return;
        this.#watching.signal?.throwIfAborted();
        [replies[i]] = await this.#complete([prompts[i]!], false);
        done++;
        report();
      }
    };
    report();
    // After a failure the calls in flight are awaited, since they are paid for.
    const workers = Array.from({ length: Math.min(concurrency, open.length) }, work);
    await Promise.all(workers.map((worker) => worker.catch((error: unknown) => (failure ??= error))));
    if (!failure) return replies;
    if (!hasCode(failure, "failed_precondition", "unavailable", "deadline_exceeded")) throw failure;
    throw new Fault(
      "unavailable",
      `${messageOf(failure)} No graph was stored. Run the same command to go on: the replies so far are kept.`,
    );
  }

  async report(): Promise<MessageInitShape<typeof ReaderReportSchema>> {
    const { target, model, counts, dropped } = this;
    if (!this.dryRun) {
      const { calls, inputTokens, outputTokens, cost } = (await this.#gateway.ledger.getUsage({ jobId: this.#jobId }))
        .usage!;
      return { target, model, counts, dropped, calls, inputTokens, outputTokens, cost };
    }
    const total = {
      calls: this.#planned.length,
      inputTokens: 0n,
      outputTokens: 0n,
      cost: undefined as number | undefined,
    };
    for (const some of chunks(this.#planned, PROMPTS_PER_MESSAGE)) {
      const request = { target, purpose: Purpose.IMPORT, questions: some.map(asQuestion) };
      const { inputTokens, outputTokens, cost } = await this.#gateway.targets.estimateCalls(request);
      total.inputTokens += inputTokens;
      total.outputTokens += outputTokens;
      if (cost !== undefined) total.cost = (total.cost ?? 0) + cost;
    }
    return { target, model, estimated: true, ...total };
  }

  async #complete(prompts: string[], storedOnly: boolean): Promise<Reply[]> {
    const questions = prompts.map(asQuestion);
    const request = { jobId: this.#jobId, target: this.target, purpose: Purpose.IMPORT, questions, storedOnly };
    return (await this.#gateway.ledger.complete(request, { timeoutMs: MODEL_DEADLINE_MS })).replies;
  }
}
