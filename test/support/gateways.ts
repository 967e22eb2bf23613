// Gateways in this process, on one store and one bus, driven as the evaluator drives them.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { declaredTargets } from "../../apps/runtime/settings/targets.ts";
import { targetsSchema } from "../../apps/runtime/settings/targets-schema.ts";
import { sleep } from "../../libs/async.ts";
import { MemoryBus } from "../../libs/bus/memory.ts";
import { topics } from "../../libs/bus/topics.ts";
import type { Database } from "../../libs/db/database.ts";
import { openSqlite } from "../../libs/db/sqlite.ts";
import { HuntEventSchema, HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType, type Record, RecordSchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { LedgerService, TargetService } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { createClient } from "../../libs/rpc/route.ts";
import { createTargetGateway } from "../../services/target-gateway/index.ts";
import { scratch } from "./processes.ts";

export const scratchDatabase = (): Promise<Database> => openSqlite(join(scratch(), "gateway.db"));

export const promptAt = (slot: number): string => `Only answer 'Yes' or 'No'.\nIs ${slot} odd?`;

export class Gateways {
  readonly ledger;
  readonly targets;
  readonly logged: string[] = [];
  readonly #log = Object.fromEntries(
    ["info", "warn", "error"].map((level) => [level, (_, message) => this.logged.push(message)]),
  ) as never;
  readonly #bus = new MemoryBus(this.#log);
  readonly #services;
  readonly #listening;
  readonly #replies = new Map<string, Record[]>();
  #sequence = 0;

  /** `config` is the "targets" section. There is one gateway for each of `databases`. */
  constructor(config: object, databases: Database[], maxCalls = Number.POSITIVE_INFINITY) {
    const targets = declaredTargets({ targets: targetsSchema.parse(config) });
    const shared = { bus: this.#bus, targets, maxCalls, leaseMs: 30_000, log: this.#log };
    this.#services = databases.map((database) => createTargetGateway({ ...shared, database }));
    const [targetRoute, ledgerRoute] = this.#services[0]!.routes;
    this.targets = createClient(TargetService, targetRoute!.transport);
    this.ledger = createClient(LedgerService, ledgerRoute!.transport);
    this.#listening = this.#bus.subscribe(topics.replies, "test", async (records) => {
      for (const record of records) this.#replies.get(record.huntId)![record.slot] = record;
    });
    for (const service of this.#services) service.start!();
  }

  /** The gauges that are not 0. */
  async gauges() {
    return (await this.#services[0]!.measure!()).filter(({ value }) => value !== 0);
  }

  announce(huntId: string, state: HuntState, { run = 1, target = "t", concurrency = 1 } = {}): Promise<void> {
    const event = create(HuntEventSchema, { huntId, state, run, target, concurrency, sequence: ++this.#sequence });
    return this.#bus.publish(topics.huntEvents, [event]);
  }

  send(huntId: string, count: number, question: object = {}): Promise<void> {
    if (!this.#replies.has(huntId)) this.#replies.set(huntId, []);
    const records = Array.from({ length: count }, (_, slot) => {
      const plain = { type: QuestionType.YES_NO, text: `Is ${slot} odd?`, prompt: promptAt(slot) };
      return create(RecordSchema, { huntId, slot, question: { ...plain, ...question } });
    });
    return this.#bus.publish(topics.questions, records);
  }

  /** Runs until every question has its reply or the gateway gives a reason to pause. A later `run` resumes `id`. */
  async hunt(count: number, { id = randomUUID(), run = 1, budget, question, ...rest }: Options = {}) {
    await this.ledger.setTerms({ huntId: id, budget, amend: run > 1 });
    await this.send(id, count, question);
    await this.announce(id, HuntState.RUNNING, { run, ...rest });
    for (;;) {
      await sleep(30);
      const records = this.#replies.get(id)!.filter(Boolean);
      const { usage, blockedRun, blockedReason } = await this.ledger.getUsage({ huntId: id });
      const paused = blockedRun === run ? blockedReason : undefined;
      if (!paused && records.length < count) continue;
      await this.announce(id, paused ? HuntState.PAUSED : HuntState.FINISHED, { run, ...rest });
      return { id, records, replies: records.map(({ reply }) => reply!), usage: usage!, paused };
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.#services.map((service) => service.stop!()));
    await this.#listening.stop();
  }
}

interface Options {
  id?: string;
  run?: number;
  target?: string;
  concurrency?: number;
  budget?: object;
  question?: object;
}
