// Takes a batch of replies through the steps. Each verdict depends on its own reply alone.

import { create } from "@bufbuild/protobuf";
import { LRUCache } from "lru-cache";
import { mapInTurns } from "../../libs/async.ts";
import { chunks, groupBy } from "../../libs/collections.ts";
import { visibleAnswer } from "../../libs/english/reading/visible.ts";
import type { Embedder } from "../../libs/models/sentence-embedder.ts";
import {
  type Check,
  CheckSchema,
  Finish,
  type Question,
  type Reply,
  type Verdict,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { AnswerService } from "../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import type { AppealService } from "../../libs/proto/halluhunter/kg/v1/appeal_pb.ts";
import type { LedgerService } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type CallOptions, type Client, MODEL_DEADLINE_MS } from "../../libs/rpc/route.ts";
import { MAX_BATCH } from "../../libs/rpc/validate.ts";
import { Controls } from "./appeal/controls.ts";
import type { Settings } from "./settings.ts";
import { Cosines } from "./similarity/cosines.ts";
import { STEPS } from "./steps/index.ts";
import type { Case, ModelCall, Outcome, Step } from "./steps/step.ts";

const MAX_CHECK_CHARS = 2000;

export interface Exchange {
  question: Question;
  reply: Reply;
  place?: string | undefined;
}

/** How far a case has come. It is finished when it waits for no call. */
export interface Progress {
  given: Case;
  /** The index of the step that it is to take next. */
  next: number;
  verdict?: Verdict;
  call?: ModelCall | undefined;
  checks: Check[];
}

export interface Ports {
  answers: Client<typeof AnswerService>;
  appeals: Client<typeof AppealService>;
  ledger: Client<typeof LedgerService>;
  embedder(): Promise<Embedder>;
}

function caseOf({ question, reply, place }: Exchange, settings: Settings): Case {
  const text = visibleAnswer(reply.text);
  const cutOff = reply.finish === Finish.TRUNCATED;
  return { question, reply, place, settings, text: text ?? "", cutOff, stoppedInReasoning: text === undefined };
}

function apply(progress: Progress, outcome: Outcome): void {
  progress.call = outcome && "resume" in outcome ? outcome : undefined;
  if (!outcome || "resume" in outcome) return;
  if ("nextReply" in outcome) {
    const given = caseOf({ ...progress.given, reply: outcome.nextReply }, progress.given.settings);
    Object.assign(progress, { given, next: 0, verdict: undefined, checks: [] });
  } else progress.verdict = outcome;
}

export class Judge {
  readonly #ports: Ports;
  readonly #steps: Step[];
  readonly #sentences: Cosines;
  readonly #words: Cosines;
  readonly #controls: Controls;
  readonly #sharedReplies = new LRUCache<string, Reply[]>({ max: 100 });

  constructor(ports: Ports, steps: Step[] = STEPS) {
    this.#ports = ports;
    this.#steps = steps;
    this.#controls = new Controls(ports.appeals);
    this.#sentences = new Cosines(async (texts) => (await ports.embedder()).embed(texts));
    this.#words = new Cosines(async (texts) => (await ports.embedder()).embedWords(texts));
  }

  /** Takes each case as far as it gets without a model call, which may be slow. */
  async start(exchanges: Exchange[], settings: Settings, options: CallOptions = {}): Promise<Progress[]> {
    const batch = await mapInTurns(
      exchanges,
      (each): Progress => ({ given: caseOf(each, settings), next: 0, checks: [] }),
    );
    await this.#advance(batch, options);
    return batch;
  }

  /** Makes the calls that cases wait for, under a hunt's budget if there is one. After an error it can be called again. */
  async finish(batch: Progress[], huntId: string, options: CallOptions): Promise<Verdict[]> {
    for (;;) {
      await this.#advance(batch, options);
      const waiting = batch.filter(({ call }) => call);
      if (waiting.length === 0) return batch.map(({ verdict, checks }) => ({ ...verdict!, checks }));
      const keyOf = ({ call }: Progress): unknown =>
        call!.shared ? call!.questions : `${call!.purpose}/${call!.target}`;
      for (const group of groupBy(waiting, keyOf).values()) {
        const calls = group.map(({ call }) => call!);
        const { shared } = calls[0]!;
        const replies = await (shared ? this.#askOnce(calls[0]!, huntId, options) : this.#ask(calls, huntId, options));
        for (const progress of group)
          this.#resume(progress, shared ? replies : replies.splice(0, progress.call!.questions.length));
      }
    }
  }

  /** The calls have one target and purpose. Resolves to the replies to all their questions, in order. */
  async #ask(calls: ModelCall[], huntId: string, options: CallOptions): Promise<Reply[]> {
    const { target, purpose, storedOnly = false } = calls[0]!;
    const replies: Reply[] = [];
    for (const questions of chunks(
      calls.flatMap((call) => call.questions),
      MAX_BATCH,
    )) {
      const request = { huntId, target, purpose, storedOnly, questions };
      replies.push(
        ...(await this.#ports.ledger.complete(request, { ...options, timeoutMs: MODEL_DEADLINE_MS })).replies,
      );
    }
    return replies;
  }

  /** The ledger would give the same replies each time. Keeping them saves asking it for every case. */
  async #askOnce(call: ModelCall, huntId: string, options: CallOptions): Promise<Reply[]> {
    const key = JSON.stringify([huntId, call.target, call.storedOnly, call.questions.map(({ prompt }) => prompt)]);
    const replies = this.#sharedReplies.get(key) ?? (await this.#ask([call], huntId, options));
    this.#sharedReplies.set(key, replies);
    return replies;
  }

  #resume(progress: Progress, replies: Reply[]): void {
    const { target, questions, shared, resume } = progress.call!;
    const step = this.#steps[progress.next - 1]!.name;
    for (const [i, { text: question }] of shared ? [] : questions.entries()) {
      const reply = replies[i]!.text.slice(0, MAX_CHECK_CHARS).toWellFormed();
      progress.checks.push(create(CheckSchema, { step, target, question, reply }));
    }
    apply(progress, resume(replies));
  }

  async #advance(batch: Progress[], options: CallOptions): Promise<void> {
    const shared = {
      options,
      answers: this.#ports.answers,
      appeals: this.#ports.appeals,
      controls: this.#controls,
      sentenceCosines: this.#sentences,
      wordCosines: this.#words,
    };
    for (const [index, step] of this.#steps.entries()) {
      const here = batch.filter(({ next, call }) => next === index && !call);
      const due = here.filter(({ verdict }) => (verdict ? step.review : step.decide));
      const cases = due.map(({ given }) => given);
      const verdicts = due.map(({ verdict }) => verdict);
      const prepared = cases[0] && (await step.prepare?.(cases, { ...shared, settings: cases[0].settings }, verdicts));
      await mapInTurns([...due.entries()], ([i, progress]) => {
        const { given, verdict } = progress;
        apply(progress, verdict ? step.review!(given, verdict, prepared?.[i]) : step.decide!(given, prepared?.[i]));
      });
      for (const progress of here) progress.next++;
    }
  }
}
