import { groupBy } from "../../../../libs/collections.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Context } from "../context.ts";
import { tallyOf } from "../results/statistics.ts";
import { levelledOff } from "../results/stopping.ts";
import type { RoundRow } from "../store/rounds.ts";

/** Decides when a hunt has asked its last round. It reads only what is stored, so that every owner decides alike. */
export class Ending {
  readonly #context: Context;
  /** The accuracy of each closed round, by its original verdicts (revision 0). */
  readonly #accuracies: (number | undefined)[] = [];

  constructor(context: Context) {
    this.#context = context;
  }

  /** Undefined while the hunt goes on; then why it ended early, or "". All of `stored` are closed. */
  async reason(settings: HuntSettings, stored: RoundRow[], usedUp: boolean): Promise<string | undefined> {
    const rounds = stored.filter(({ purpose }) => !purpose);
    if (rounds.length >= settings.rounds!) return "";
    const figure = await this.#levelledOff(settings, rounds);
    const after = `after round ${rounds.length - 1}`;
    if (figure) return `Its ${figure} had levelled off ${after}, so the hunt stopped.`;
    return usedUp || rounds.length < stored.length ? `Every fair question had been asked ${after}.` : undefined;
  }

  async #levelledOff({ stopping }: HuntSettings, rounds: RoundRow[]): Promise<string | undefined> {
    if (!stopping?.when.length) return undefined;
    const unread = rounds.slice(this.#accuracies.length);
    if (unread[0]) {
      const outcomes = await this.#context.outcomes.list(unread[0].hunt_id, 0, unread[0].round);
      const byRound = groupBy(outcomes, ({ round }) => round);
      this.#accuracies.push(...unread.map(({ round }) => tallyOf(byRound.get(round) ?? []).accuracy));
    }
    const figures = rounds.map(({ round, reach }) => ({ reach: reach ?? 0, accuracy: this.#accuracies[round] }));
    return levelledOff(stopping, figures);
  }
}
