// Calls that other services make to a model, such as rewrites. They have room of their own beside a hunt's questions.
import { hash } from "node:crypto";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { chunks, getOrAdd } from "../../libs/collections.ts";
import type { Tables } from "../../libs/db/database.ts";
import { Fault, messageOf } from "../../libs/errors.ts";
import { type Question, type Reply, ReplySchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Asker } from "./asker.ts";
import { lockHunt } from "./ledger.ts";
import type { Schema } from "./schema.ts";
import type { Registry } from "./targets/registry.ts";

export class Completions {
  readonly #tables: Tables<Schema>;
  readonly #registry: Registry;
  readonly #stopping = new AbortController();
  /** Each target serves one batch at a time, so that its concurrency holds however many hunts call. */
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(tables: Tables<Schema>, registry: Registry) {
    this.#tables = tables;
    this.#registry = registry;
  }

  async complete(huntId: string, target: string, questions: Question[]): Promise<Reply[]> {
    const open = await this.#registry.open(target);
    await open.target
      .prepare?.()
      .catch((error: unknown) => Promise.reject(new Fault("failed_precondition", messageOf(error))));
    const asker = new Asker(open, async () => undefined);
    const asking = new Map<string, Promise<Reply>>();
    const ask = (question: Question): Promise<Reply> =>
      getOrAdd(asking, question.prompt, () => this.#ask(huntId, target, asker, question));
    const replies: Reply[] = [];
    for (const chunk of chunks(questions, open.concurrency)) {
      const turn = (this.#turns.get(target) ?? Promise.resolve()).then(() => Promise.allSettled(chunk.map(ask)));
      this.#turns.set(target, turn);
      for (const result of await turn) {
        if (result.status === "rejected") throw result.reason;
        replies.push(result.value);
      }
    }
    return replies;
  }

  /** Lets the calls in flight be stored. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#turns.values());
  }

  async #ask(huntId: string, target: string, asker: Asker, question: Question): Promise<Reply> {
    const key = hash("sha256", `${target}\n${question.prompt}`);
    const stored = async (): Promise<Reply | undefined> => {
      const row = await this.#tables.query((db) =>
        db
          .selectFrom("gateway_completions")
          .select("reply")
          .where("hunt_id", "=", huntId)
          .where("key", "=", key)
          .executeTakeFirst(),
      );
      return row && fromBinary(ReplySchema, row.reply);
    };
    const earlier = await stored();
    if (earlier) return earlier;
    const stopping = new Fault("unavailable", "The gateway is shutting down.");
    if (this.#stopping.signal.aborted) throw stopping;

    const outcome = await asker.ask(question, this.#stopping.signal);
    const reply = outcome.kind === "replied" ? outcome.reply : undefined;
    await this.#tables.transaction(async (db) => {
      const hunt = await lockHunt(db, huntId);
      await db
        .updateTable("gateway_hunts")
        .set({
          calls: hunt.calls + outcome.calls,
          input_tokens: hunt.input_tokens + (reply?.inputTokens ?? 0),
          output_tokens: hunt.output_tokens + (reply?.outputTokens ?? 0),
        })
        .where("hunt_id", "=", huntId)
        .execute();
      if (!reply) return;
      await db
        .insertInto("gateway_completions")
        .values({ hunt_id: huntId, key, reply: toBinary(ReplySchema, reply) })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    });
    if (outcome.kind === "blocked")
      throw new Fault("failed_precondition", `The target "${target}" failed. ${outcome.reason}`);
    // Another replica may have stored its reply first, and the first is the one that counts.
    return (reply && (await stored())) ?? Promise.reject(stopping);
  }
}
