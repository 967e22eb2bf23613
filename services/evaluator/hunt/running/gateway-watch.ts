import { batched, sleep } from "../../../../libs/async.ts";
import type { BlockedHunt } from "../../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import type { Context } from "../context.ts";
import type { HuntRow } from "../store/hunts.ts";

const POLL_MS = 500;
/** A short deadline, so that one stalled gateway does not hold up the hunts. */
const DEADLINE = { timeoutMs: 2000 };

/** Asks the gateway about all of this replica's hunts at once. The gateway never calls the evaluator. */
export class GatewayWatch {
  /** Why the last call failed, if it did. */
  failure: unknown;
  readonly #context: Context;
  readonly #pending;
  #blocked = new Map<string, BlockedHunt>();

  constructor(context: Context) {
    this.#context = context;
    const count = async (huntIds: string[]) => {
      const { hunts } = await context.peers.ledger.countPending({ huntIds }, DEADLINE);
      return new Map(hunts.map((hunt) => [hunt.huntId, hunt]));
    };
    this.#pending = batched(count, context.leaseMs / 30);
  }

  /** Why the gateway has stopped asking in this run of the hunt, if it has. */
  whyBlocked({ id, run }: HuntRow): string | undefined {
    const blocked = this.#blocked.get(id);
    return blocked?.run === run ? blocked.reason : undefined;
  }

  /** How many of the hunt's questions the gateway is going to answer. */
  async pending({ id, run }: HuntRow): Promise<number> {
    const count = await this.#pending(id);
    return count?.run === run ? count.questions : 0;
  }

  /** Polls while `waiting` names any hunts, and wakes those that are blocked. */
  async run(waiting: () => string[], signal: AbortSignal): Promise<void> {
    const { peers, changes } = this.#context;
    for (; !signal.aborted; await sleep(POLL_MS, signal)) {
      if (waiting().length === 0) continue;
      try {
        const { hunts } = await peers.ledger.listBlockedHunts({}, { ...DEADLINE, signal });
        this.#blocked = new Map(hunts.map((hunt) => [hunt.huntId, hunt]));
        this.failure = undefined;
      } catch (error) {
        this.failure = error;
      }
      for (const id of this.failure ? waiting() : this.#blocked.keys()) changes.tell(id, {});
    }
  }
}
