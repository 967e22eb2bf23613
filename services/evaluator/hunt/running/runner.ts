// Runs one hunt. Each step reads the hunt's state from the store, so any replica can take the next one.
import { create } from "@bufbuild/protobuf";
import { sleep, Wakeup } from "../../../../libs/async.ts";
import { topics } from "../../../../libs/bus/topics.ts";
import { chunksByWeight } from "../../../../libs/collections.ts";
import { charsOf } from "../../../../libs/domain/record.ts";
import { RoundDigest } from "../../../../libs/domain/round-digest.ts";
import { Fault, isOutage, messageOf } from "../../../../libs/errors.ts";
import { isOpenEnded } from "../../../../libs/kinds/index.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { RecordSchema } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings, Manifest } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { judgeSettingsFor } from "../appeal-settings.ts";
import type { Context } from "../context.ts";
import { lacksConfirmation, planConfirmation } from "../planning/confirmation.ts";
import { earlierRecords } from "../planning/earlier.ts";
import { History } from "../planning/history.ts";
import type { Plan } from "../planning/plan.ts";
import { rewriteRound } from "../planning/rewrite.ts";
import { planFrom } from "../source.ts";
import { type HuntRow, huntEvent, manifestOf } from "../store/hunts.ts";
import type { RoundRow } from "../store/rounds.ts";
import type { News } from "./changes.ts";
import { Ending } from "./ending.ts";
import type { GatewayWatch } from "./gateway-watch.ts";
import { Publisher } from "./publisher.ts";
import { Waiting } from "./waiting.ts";

/** A step that cannot go on is tried again after a tenth of the time that it has waited, within these bounds. */
const [MIN_RETRY_MS, MAX_RETRY_MS] = [300, 5000];
const SEAL_WAIT_MS = 50;
const RESTORE_CHARS = 2 ** 22;

const retryMs = (since: number): number => Math.min(Math.max((Date.now() - since) / 10, MIN_RETRY_MS), MAX_RETRY_MS);

export class Runner {
  /** Whether it only waits for verdicts, so that another replica could take over and repeat no work. */
  isIdle = false;
  readonly #wakeup = new Wakeup();
  readonly #gateway: GatewayWatch;
  readonly #context: Context;
  readonly #id: string;
  readonly #signal: AbortSignal;
  readonly #ending: Ending;
  readonly #waiting: Waiting;
  #history = new History();
  /** The digest of each round that is in the history. */
  #digests: string[] = [];
  #feeding: { key: string; publisher: Publisher } | undefined;
  #preparedRun = 0;
  /** What has been heard since the hunt's row was read. */
  #news = { judged: 0, sequence: 0, anything: false };
  #sealingSince: number | undefined;
  #usedUp = false;
  #nothingToConfirm = false;
  #lacking = "";

  constructor(context: Context, gateway: GatewayWatch, id: string, signal: AbortSignal) {
    this.#gateway = gateway;
    this.#context = context;
    this.#id = id;
    this.#signal = signal;
    this.#ending = new Ending(context);
    this.#waiting = new Waiting(context, id);
  }

  /** Ends when the hunt stops running, has another owner, or this replica stops. */
  run(): Promise<void> {
    return this.#run().finally(this.#context.changes.follow(this.#id, (news) => this.#hear(news)));
  }

  #hear({ judged = 0, sequence = 0, anything = false }: News): void {
    const known = this.#news;
    known.judged = Math.max(known.judged, judged);
    known.sequence = Math.max(known.sequence, sequence);
    known.anything ||= anything;
    this.#wakeup.notify();
  }

  async #run(): Promise<void> {
    const { hunts, owner, log } = this.#context;
    let outageSince: number | undefined;
    while (!this.#signal.aborted) {
      let hunt: HuntRow | undefined;
      try {
        this.#news.anything = false;
        hunt = await hunts.get(this.#id);
        if (hunt.owner !== owner) return;
        if (hunt.announced < hunt.sequence) await this.#announce(hunt);
        if (hunt.state !== HuntState.RUNNING) return;
        const asking = await this.#step(hunt);
        await this.#waiting.end(hunt);
        outageSince = undefined;
        if (asking) await this.#idle(hunt, asking);
      } catch (error) {
        if (this.#signal.aborted) return;
        if (isOutage(error)) {
          await this.#waiting.on(error, hunt);
          outageSince ??= Date.now();
          await sleep(retryMs(outageSince), this.#signal);
        } else if (hunt?.state === HuntState.RUNNING) {
          if (!(error instanceof Fault)) log.error({ hunt: this.#id, err: error }, messageOf(error));
          await this.#pause(hunt, messageOf(error));
        } else throw error;
      }
    }
  }

  /** Resolves to the round's publisher if there is nothing to do but wait for verdicts. */
  async #step(hunt: HuntRow): Promise<Publisher | undefined> {
    const manifest = manifestOf(hunt);
    if (this.#preparedRun !== hunt.run) await this.#prepare(manifest);
    this.#preparedRun = hunt.run;
    const rounds = await this.#context.rounds.list(this.#id);
    const last = rounds.at(-1);
    if (last && !last.digest) return this.#ask(hunt, manifest, rounds);
    await this.#betweenRounds(hunt, manifest, rounds);
    return undefined;
  }

  async #betweenRounds(hunt: HuntRow, manifest: Manifest, rounds: RoundRow[]): Promise<void> {
    const reason = await this.#ending.reason(manifest.settings!, rounds, this.#usedUp);
    if (reason === undefined) return this.#plan(manifest, rounds);
    if (!this.#nothingToConfirm && lacksConfirmation(manifest.settings!, rounds))
      return this.#confirm(manifest, rounds);
    if (manifest.settings!.gate && !hunt.gate_state)
      return this.#context.hooks.advanceGate(hunt, rounds.length, this.#signal);
    return this.#seal(hunt, rounds, reason);
  }

  async #announce(hunt: HuntRow): Promise<void> {
    const { bus, hunts, rounds } = this.#context;
    const closed = (await rounds.list(this.#id)).filter(({ digest }) => digest);
    await bus.publish(topics.huntEvents, [huntEvent(hunt, closed)]);
    await this.#context.hooks.stateChanged(hunt);
    await hunts.markAnnounced(this.#id, hunt.sequence);
  }

  #pause(hunt: HuntRow, reason: string): Promise<void> {
    return this.#context.hunts.change(this.#id, [HuntState.RUNNING], { state: HuntState.PAUSED, reason }, hunt.run);
  }

  /** Checks the judge before anything is spent, and starts embedding training so that it overlaps round 0. */
  async #prepare({ settings, embeddingVersion }: Manifest): Promise<void> {
    const { judge, search } = this.#context.peers;
    const options = { signal: this.#signal };
    if (embeddingVersion) await search.prepareEmbedding({ graph: settings!.graph }, options);
    await judge.prepareJudge(
      {
        settings: settings!.judge,
        loadModels: settings!.types.some((type) => isOpenEnded({ type })) || settings!.confirm > 0,
      },
      options,
    );
  }

  async #plan(manifest: Manifest, rounds: RoundRow[]): Promise<void> {
    const { settings, embeddingVersion, suite, baseline } = manifest;
    await this.#recall(rounds);
    const round = rounds.length;
    if (round > 0 && !this.#history.knowsEarlier)
      await this.#history.addEarlier(earlierRecords(manifest, this.#context, this.#signal));
    const usedUp = JSON.parse(rounds.at(-1)?.used_up ?? "[]") as string[];
    const request = {
      settings: settings!,
      embeddingVersion,
      suite,
      baseline,
      round,
      history: this.#history,
      usedUp,
      signal: this.#signal,
    };
    const plan = await planFrom(this.#context.sources, request);
    this.#usedUp = plan.questions.length === 0;
    if (!this.#usedUp) await this.#open(settings!, round, plan);
  }

  async #confirm({ settings }: Manifest, rounds: RoundRow[]): Promise<void> {
    const questions = await planConfirmation(this.#context, this.#id, settings!, rounds, this.#signal);
    this.#nothingToConfirm = questions.length === 0;
    if (!this.#nothingToConfirm) await this.#open(settings!, rounds.length, { questions, skipped: {}, usedUp: [] });
  }

  async #open(settings: HuntSettings, round: number, plan: Plan): Promise<void> {
    const { peers, owner } = this.#context;
    const running = async (): Promise<boolean> => (await this.#context.hunts.get(this.#id)).state === HuntState.RUNNING;
    const request = { huntId: this.#id, settings, signal: this.#signal };
    const questions = plan.rewritten ? plan.questions : await rewriteRound(request, plan.questions, peers, running);
    if (!questions) return;
    const judgeFor = judgeSettingsFor(settings.judge);
    const records = questions.map((question, slot) =>
      create(RecordSchema, { huntId: this.#id, round, slot, question, judge: judgeFor(question) }),
    );
    await this.#context.rounds.open(this.#id, owner, round, plan, records);
  }

  async #ask(hunt: HuntRow, manifest: Manifest, rounds: RoundRow[]): Promise<Publisher | undefined> {
    const key = `${hunt.run}/${rounds.length}`;
    if (this.#feeding?.key !== key) this.#feeding = { key, publisher: new Publisher(this.#context, this.#id) };
    const { publisher } = this.#feeding;
    publisher.note(hunt.judged);
    const open = await publisher.feed(hunt.concurrency);
    const blocked = this.#gateway.whyBlocked(hunt);
    if (!open) await this.#close(manifest, rounds);
    else if (blocked !== undefined) await this.#pause(hunt, blocked);
    else if (this.#gateway.failure) throw this.#gateway.failure;
    else return publisher;
    return undefined;
  }

  /** Sleeps until there is a step to take. It uses no store meanwhile, unless messages seem to be lost. */
  async #idle(hunt: HuntRow, publisher: Publisher): Promise<void> {
    const [news, gateway] = [this.#news, this.#gateway];
    this.isIdle = true;
    try {
      for (;;) {
        publisher.note(news.judged);
        if (news.anything || news.sequence > hunt.sequence || news.judged >= publisher.feedAt) return;
        if (this.#signal.aborted || gateway.failure || gateway.whyBlocked(hunt) !== undefined) return;
        if (publisher.patienceLeftMs > 0) await this.#wakeup.wait(publisher.patienceLeftMs);
        else await this.#recover(hunt, publisher);
      }
    } finally {
      this.isIdle = false;
    }
  }

  /** No verdict has come for a while. If the gateway holds every question that is out, the target is only slow. */
  async #recover(hunt: HuntRow, publisher: Publisher): Promise<void> {
    const pending = await this.#gateway.pending(hunt);
    publisher.backOff();
    if (pending >= publisher.out) return;
    await this.#announce(hunt);
    await publisher.probe();
    await this.#waiting.onVerdicts();
  }

  async #close({ settings }: Manifest, rounds: RoundRow[]): Promise<void> {
    const { peers, owner } = this.#context;
    const round = rounds.length - 1;
    await this.#recall(rounds);
    const { coverage, reach } = await this.#history.covered.measure(settings!, peers, this.#signal);
    const result = { digest: this.#digests[round]!, coverage: coverage ?? null, reach };
    await this.#context.rounds.close(this.#id, owner, round, result);
  }

  /** Brings the history up to these rounds, all of whose questions have verdicts. */
  async #recall(rounds: RoundRow[]): Promise<void> {
    try {
      for (const round of rounds.slice(this.#digests.length)) {
        const digest = new RoundDigest();
        for await (const records of this.#context.rounds.judged(round)) {
          for (const record of records) {
            digest.add(record);
            this.#history.add(record);
          }
        }
        this.#digests.push(digest.finish());
      }
    } catch (error) {
      // The history now holds a partial round, so it must be rebuilt.
      this.#history = new History();
      this.#digests = [];
      throw error;
    }
  }

  /** A hunt finishes once the audit service has sealed it. Records missing at two checks in a row are resent. */
  async #seal(hunt: HuntRow, rounds: RoundRow[], reason: string): Promise<void> {
    const { peers, hunts } = this.#context;
    const options = { signal: this.#signal };
    const seal = await peers.seals.sealHunt({ huntId: this.#id, rounds: rounds.length }, options);
    if (seal.sealedRounds >= rounds.length) return hunts.finish(this.#id, reason, seal.head);
    // The event that closes the last round is lost, or waits behind others on the bus.
    if (seal.closedRounds < rounds.length) await peers.seals.takeEvent({ event: huntEvent(hunt, rounds) }, options);
    this.#sealingSince ??= Date.now();
    const lacking = `${seal.closedRounds}/${seal.sealedRounds}/${seal.lackingSlots.length}`;
    const stuck = lacking === this.#lacking;
    this.#lacking = lacking;
    if (stuck && seal.lackingSlots.length > 0)
      await this.#restore(rounds[seal.sealedRounds]!, new Set(seal.lackingSlots));
    await sleep(stuck ? retryMs(this.#sealingSince) : SEAL_WAIT_MS, this.#signal);
  }

  async #restore(round: RoundRow, slots: Set<number>): Promise<void> {
    for await (const page of this.#context.rounds.judged(round)) {
      const lacking = page.filter(({ slot }) => slots.has(slot));
      for (const records of chunksByWeight(lacking, RESTORE_CHARS, charsOf)) {
        await this.#context.peers.seals.restoreRecords({ records }, { signal: this.#signal });
      }
    }
  }
}
