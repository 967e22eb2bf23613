// Model calls that other services ask for. They have their own slots, but for appeals, which share their hunt's.

import { hash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { create } from "@bufbuild/protobuf";
import { chunks, getOrAdd } from "../../libs/collections.ts";
import { ROWS_PER_INSERT, type Tables } from "../../libs/db/database.ts";
import { Fault, failedPrecondition, invalid, quote } from "../../libs/errors.ts";
import { Finish, type Question, type Reply, ReplySchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type CompleteRequest, Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import type { AppealLeases } from "./appeal-leases.ts";
import { Asker, type CallResult, outcomeOfError } from "./asker.ts";
import { PROBE } from "./check.ts";
import { type Billing, completionStorer, noteStop, stored } from "./completion-store.ts";
import { block, type HuntRow, isBlocked, lockHunt } from "./hunts.ts";
import { type HuntSlots, Slots } from "./limits/slots.ts";
import { PURPOSES, type PurposeRules } from "./purposes.ts";
import type { Schema } from "./schema.ts";
import { Account, UNMETERED } from "./spending/account.ts";
import type { Months, Scope } from "./spending/months.ts";
import { asSent, concurrencyOf, modelOf } from "./targets/definition.ts";
import type { Registry } from "./targets/registry.ts";

const NOT_STORED = create(ReplySchema, { finish: Finish.FAILED, error: "No reply is stored." });

export class Completions {
  readonly #tables: Tables<Schema>;
  readonly #registry: Registry;
  readonly #stopping = new AbortController();
  /** One limiter per target, so that its concurrency limit applies across hunts. */
  readonly #slots = new Map<string, Slots>();
  /** A prompt that comes again while its call is in flight waits for that call. */
  readonly #asking = new Map<string, Promise<CallResult>>();
  readonly #huntSlots: HuntSlots;
  readonly #leases: AppealLeases;
  readonly #months: Months;
  readonly #store: ReturnType<typeof completionStorer>;

  constructor(tables: Tables<Schema>, registry: Registry, huntSlots: HuntSlots, leases: AppealLeases, months: Months) {
    this.#months = months;
    this.#leases = leases;
    this.#huntSlots = huntSlots;
    this.#tables = tables;
    this.#registry = registry;
    this.#store = completionStorer(tables);
    setMaxListeners(0, this.#stopping.signal);
  }

  async complete(
    { huntId, target: named, questions, purpose: given, storedOnly }: CompleteRequest,
    project: string,
  ): Promise<Reply[]> {
    const purpose = given || Purpose.REWRITE;
    const rules = PURPOSES[purpose];
    if (!rules) throw invalid(`No service may call a model for purpose ${purpose}.`);
    const billing = huntId ? await this.#openBilling(huntId, named, purpose, rules) : undefined;
    const target = named || (billing?.hunt.target ?? "");
    const author = rules.keyPrefix + this.#authorOf(target, rules);
    const keys = questions.map(({ turns, prompt }) =>
      hash("sha256", [author, ...turns.flatMap((turn) => [turn.place, turn.prompt, turn.reply]), prompt].join("\n")),
    );
    const replies = new Map<string, Reply>();
    for (const some of chunks(billing ? keys : [], ROWS_PER_INSERT)) {
      for (const entry of await this.#tables.query((db) => stored(db, billing!.cacheScope, some)))
        replies.set(...entry);
    }
    if (storedOnly) return keys.map((key) => replies.get(key) ?? NOT_STORED);
    const wanted = new Map(keys.flatMap((key, i) => (replies.has(key) ? [] : [[key, questions[i]!] as const])));
    // Refuse new calls for a blocked hunt, so that the judge's backlog stops before the evaluator has paused it.
    if (wanted.size > 0 && !rules.planning && billing?.hunt.running && isBlocked(billing.hunt)) {
      throw new Fault(rules.appeal ? "aborted" : "failed_precondition", billing.hunt.blocked_reason);
    }

    const stop =
      wanted.size > 0
        ? await this.#askAll({ project, target }, wanted, replies, rules, billing).catch(outcomeOfError)
        : undefined;
    if (stop?.kind === "released" && billing?.stopped) throw new Fault("aborted", "The hunt is not running.");
    if (stop?.kind === "released")
      throw new Fault("unavailable", "The gateway is shutting down, or its store is down.");
    if (stop?.kind === "blocked") {
      const reason = billing?.joinsHunt ? stop.reason : `The ${rules.role} "${target}" failed. ${stop.reason}`;
      await billing?.account.transaction(async (db, hunt) => {
        if (hunt.running) await block(db, hunt, { run: billing.hunt.run, reason, cause: stop.cause, target });
      });
      throw failedPrecondition(reason);
    }
    return keys.map((key) => replies.get(key)!);
  }

  /** Lets the calls in flight be stored. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.allSettled(this.#asking.values());
  }

  #authorOf(target: string, { final }: PurposeRules): string {
    return !final && this.#registry.names.includes(target)
      ? JSON.stringify([target, modelOf(this.#registry.definition(target))])
      : target;
  }

  async #openBilling(huntId: string, target: string, purpose: Purpose, rules: PurposeRules): Promise<Billing> {
    const hunt = await this.#tables.transaction((db) => lockHunt(db, huntId));
    if (hunt.deleted) throw failedPrecondition(`Hunt ${quote(huntId)} was deleted.`);
    const cacheScope = (rules.planning && hunt.rewrites_from) || huntId;
    // A judge model that is also the target may be asked for rulings when the hunt is judged again.
    const joinsHunt = Boolean(
      rules.appeal && (!target || target === hunt.target) && (hunt.running || rules.asQuestion),
    );
    return {
      hunt,
      rules,
      cacheScope,
      joinsHunt,
      stopped: joinsHunt && !hunt.running,
      account: new Account(this.#tables, hunt, purpose),
    };
  }

  /** Adds to `replies`. Resolves to the outcome that stopped it, if one did. */
  async #askAll(
    { project, target }: Scope,
    wanted: Map<string, Question>,
    replies: Map<string, Reply>,
    rules: PurposeRules,
    billing: Billing | undefined,
  ): Promise<CallResult | undefined> {
    const open = await this.#registry.open(target);
    await open.target.prepare?.();
    if (billing?.joinsHunt && rules.yields)
      await this.#leases.yieldToQuestions(billing.hunt.hunt_id, this.#stopping.signal);
    const meter = this.#months.meter({ project, target }, billing?.account ?? UNMETERED);
    const sharer = { project, job: billing?.hunt.hunt_id ?? "" };
    // To tell an outage from one bad prompt, send a question that is known to work.
    const asker = new Asker({ open, sharer, meter, stopping: this.#stopping.signal, findAnswered: async () => PROBE });
    const slots = billing?.joinsHunt
      ? this.#huntSlots.of(billing.hunt.hunt_id, billing.hunt.concurrency)
      : getOrAdd(this.#slots, target, () => new Slots(concurrencyOf(open.definition)));
    const ask = async (key: string, question: Question): Promise<CallResult> => {
      if (billing?.stopped) return { kind: "released" };
      const buy = async (): Promise<CallResult> => {
        const outcome = await asker.ask(rules.asQuestion ? asSent(open.definition, question) : question);
        return billing ? this.#store({ billing, key, outcome }) : outcome;
      };
      if (!billing?.joinsHunt) return buy();
      const instead = (hunt: HuntRow, reply: Reply | undefined): CallResult | undefined => {
        noteStop(billing, hunt);
        if (reply) return { kind: "replied", reply };
        return billing.stopped || this.#stopping.signal.aborted ? { kind: "released" } : undefined;
      };
      return this.#leases.run(billing.hunt.hunt_id, key, instead, buy);
    };

    let stop: CallResult | undefined;
    const queue = wanted.entries();
    const work = async (): Promise<void> => {
      for (const [key, question] of queue) {
        const id = `${billing?.hunt.hunt_id ?? `${project}:`}/${key}`;
        const call = (): Promise<CallResult> =>
          slots
            .run(async () => stop ?? ask(key, question))
            .catch(outcomeOfError)
            .finally(() => this.#asking.delete(id));
        const outcome = await getOrAdd(this.#asking, id, call);
        if (outcome.kind === "replied") replies.set(key, outcome.reply);
        else stop ??= outcome;
        if (stop) return;
      }
    };
    await Promise.all(Array.from({ length: Math.min(slots.size, wanted.size) }, work));
    return stop;
  }
}
