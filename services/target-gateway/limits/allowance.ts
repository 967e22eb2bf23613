import type { HeaderReader } from "../../../libs/text/waits.ts";
import { allowanceIn, type Unit } from "./headers.ts";

/** A longer wait pauses the hunt, which would otherwise look hung. */
export const MAX_WAIT_MS = 60_000;

/** What a provider's headers say is left of one of its limits, less what has been sent since. */
export class Allowance {
  readonly #unit: Unit;
  /** Running totals: the amount sent, the total that the newest headers covered, and the total at the limit. */
  #sent = 0;
  #heardOf = 0;
  #endsAt = Number.POSITIVE_INFINITY;
  #resetAt = 0;

  constructor(unit: Unit) {
    this.#unit = unit;
  }

  waitMs(amount: number): number {
    return this.#sent + amount > this.#endsAt ? Math.max(this.#resetAt - performance.now(), 0) : 0;
  }

  /** Counts a call, and returns a callback for its response headers. */
  spend(amount: number): (headers: HeaderReader) => void {
    this.#sent += amount;
    const [sent, sentAt] = [this.#sent, performance.now()];
    return (headers) => {
      const allowance = allowanceIn(headers, this.#unit);
      // Ignore a limit that resets much later: the provider's refusal will pause the hunt with a clear reason.
      if (!allowance || sent < this.#heardOf || allowance.resetMs > MAX_WAIT_MS) return;
      this.#heardOf = sent;
      this.#endsAt = sent + allowance.left;
      this.#resetAt = sentAt + allowance.resetMs;
    };
  }
}
