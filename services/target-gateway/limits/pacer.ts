// Rate limits one target's calls at this replica. It uses the store only once a limit is configured or hit.

import { sleep } from "../../../libs/async.ts";
import { messageOf } from "../../../libs/errors.ts";
import type { Log } from "../../../libs/telemetry/log.ts";
import type { HeaderReader } from "../../../libs/text/waits.ts";
import { Allowance, MAX_WAIT_MS } from "./allowance.ts";
import { FairQueue, type Sharer } from "./fairness.ts";
import { type Declared, type Feedback, grant, hear, type Ticket } from "./pace.ts";
import type { Paces } from "./paces.ts";

/** Slow start: the first calls are this many ms apart, and the gap halves after every so many replies. */
const [OPENING_GAP_MS, OPENING_REPLIES] = [10, 12];
/** The assumed size of a reply, until the first one arrives. */
const FIRST_GUESS_TOKENS = 256;
const OUTAGE_WAIT_MS = 500;
const NOTICE_WAIT_MS = 5000;

/** Permission to make one call now, with callbacks to report its result. */
export interface Turn {
  onHeaders(headers: HeaderReader): void;
  used(tokens: number): void;
  refused(retryAfterMs: number | undefined): void;
}

interface Waiter {
  sharer: Sharer;
  tokens: number;
  /** With no ticket when the call is no longer wanted. */
  release(ticket?: Ticket): void;
}

export interface PacerDependencies {
  name: string;
  key: string;
  declared: Declared & { maxTokens?: number | undefined };
  paces: Paces;
  log: Log;
}

/** The ticket of a call that did not go through the shared limiter. */
const UNPACED: Ticket = { epoch: -1, place: 0, at: 0 };

/** For a call outside any project, such as a check of the target. */
const NOBODY: Sharer = { project: "", job: "" };

const noNews = (): Feedback => ({ sent: 0, refused: 0, extraTokens: 0 });

export class Pacer {
  readonly #deps: PacerDependencies;
  readonly #limited: boolean;
  readonly #requests = new Allowance("requests");
  readonly #tokens = new Allowance("tokens");
  readonly #waiting = new FairQueue<Waiter>();
  #news = noNews();
  /** Whether calls go through the shared limiter in the store. */
  #shared: boolean;
  #serving: Promise<void> | undefined;
  /** Cancels the tickets that were granted but not used yet. */
  #interrupt = new AbortController();
  #closed = false;
  #replies = 0;
  #openingAt = 0;
  /** How many tokens a call uses beyond its prompt's. */
  #beyondPrompt: number | undefined;

  constructor(deps: PacerDependencies) {
    this.#deps = deps;
    this.#limited = Boolean(deps.declared.requestsPerMinute || deps.declared.tokensPerMinute);
    this.#shared = this.#limited;
  }

  /** Resolves to nothing if `stopping` aborts first. */
  async turn(promptTokens: number, stopping: AbortSignal, sharer: Sharer = NOBODY): Promise<Turn | undefined> {
    const { maxTokens = FIRST_GUESS_TOKENS } = this.#deps.declared;
    const tokens = promptTokens + (this.#beyondPrompt ?? Math.min(maxTokens, FIRST_GUESS_TOKENS));
    if (!this.#shared) await this.#open(stopping);
    for (;;) {
      const ticket = this.#shared && !stopping.aborted ? await this.#queue(sharer, tokens, stopping) : UNPACED;
      if (!ticket || stopping.aborted) return undefined;
      const wait = Math.max(this.#requests.waitMs(1), this.#tokens.waitMs(tokens));
      if (wait === 0) return this.#begin(ticket, promptTokens, tokens);
      this.#notice(wait);
      await sleep(wait, stopping);
      this.#replies = 0;
      await this.#open(stopping);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#interrupt.abort();
    await this.#serving;
  }

  /** Starts slowly, or a whole burst would be sent before the first refusal or rate limit header arrived. */
  #open(stopping: AbortSignal): Promise<void> | undefined {
    const now = performance.now();
    const wait = this.#openingAt - now;
    this.#openingAt = Math.max(this.#openingAt, now) + OPENING_GAP_MS / 2 ** (this.#replies / OPENING_REPLIES);
    return wait >= 1 ? sleep(wait, stopping) : undefined;
  }

  #begin(ticket: Ticket, promptTokens: number, reserved: number): Turn {
    if (ticket !== UNPACED) this.#news.sent++;
    const listeners = [this.#requests.spend(1), this.#tokens.spend(reserved)];
    return {
      onHeaders(headers) {
        for (const listen of listeners) listen(headers);
      },
      used: (tokens) => {
        this.#replies++;
        const beyond = Math.max(tokens - promptTokens, 0);
        this.#beyondPrompt = 0.8 * (this.#beyondPrompt ?? beyond) + 0.2 * beyond;
        if (this.#limited) this.#news.extraTokens += tokens - reserved;
      },
      refused: (retryAfterMs) => {
        // A wait this long pauses the hunt. It is not recorded, so that it does not delay the hunt after a resume.
        if (retryAfterMs !== undefined && retryAfterMs > MAX_WAIT_MS) return;
        if (ticket !== UNPACED) this.#news.refused++;
        if (ticket.epoch > (this.#news.refusal?.epoch ?? -2)) this.#news.refusal = { ...ticket, retryAfterMs };
        this.#shared = true;
        this.#interrupt.abort();
        this.#serve();
      },
    };
  }

  #queue(sharer: Sharer, tokens: number, stopping: AbortSignal): Promise<Ticket | undefined> {
    return new Promise((resolve) => {
      const leave = (): void => waiter.release();
      const waiter: Waiter = {
        sharer,
        tokens,
        release: (ticket) => {
          this.#waiting.delete(waiter);
          stopping.removeEventListener("abort", leave);
          resolve(ticket);
        },
      };
      stopping.addEventListener("abort", leave);
      this.#waiting.add(waiter);
      this.#serve();
    });
  }

  #serve(): void {
    if (this.#closed || (this.#waiting.isEmpty && !this.#news.refusal)) return;
    this.#serving ??= this.#handOut().finally(() => {
      this.#serving = undefined;
      this.#serve();
    });
  }

  /** Reports recent results to the store, and starts as many waiting calls as the limit allows. */
  async #handOut(): Promise<void> {
    const { key, declared, paces, log } = this.#deps;
    const [news, waiters] = [this.#news, this.#waiting.inTurn()];
    this.#news = noNews();
    this.#interrupt = new AbortController();
    const { signal } = this.#interrupt;
    const calls = waiters.map(({ tokens }) => tokens);
    try {
      const { tickets, nextAt, offset, free } = await paces.update(key, (before, now) => {
        const heard = hear(before, news, declared, now);
        const free = heard.floor === 0 && now >= heard.deafUntil;
        return { ...grant(heard, calls, declared, now), free, offset: performance.now() - now };
      });
      if (free && !signal.aborted) this.#shared = this.#limited;
      const until = async (at: number): Promise<void> => {
        const left = at + offset - performance.now();
        if (!this.#limited) this.#notice(left);
        if (left >= 1) await sleep(left, signal);
      };
      for (const [i, ticket] of tickets.entries()) {
        await until(ticket.at);
        if (signal.aborted) return;
        waiters[i]!.release(ticket);
      }
      if (!this.#waiting.isEmpty) await until(nextAt);
    } catch (error) {
      log.warn({}, messageOf(error));
      await sleep(OUTAGE_WAIT_MS, signal);
    }
  }

  #notice(waitMs: number): void {
    const { name, log } = this.#deps;
    if (waitMs > NOTICE_WAIT_MS) log.warn({ target: name }, `The target "${name}" is at its rate limit.`);
  }
}
