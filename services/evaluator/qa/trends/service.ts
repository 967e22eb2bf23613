import { timestampMs } from "@bufbuild/protobuf/wkt";
import { LRUCache } from "lru-cache";
import { yieldToEventLoop } from "../../../../libs/async.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Tally } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { TrendService } from "../../../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import { implement, type Route } from "../../../../libs/rpc/route.ts";
import { inRange } from "../../../../libs/rpc/validate.ts";
import type { Context } from "../../hunt/context.ts";
import { tallyOf } from "../../hunt/results/statistics.ts";
import { type Hunts, huntMessage } from "../../hunt/store/hunts.ts";
import { groupRuns, type TrendRun } from "./series.ts";
import { TargetStates } from "./states.ts";

const MAX_RUNS = 1000;
/** The most hunts that one call looks through. */
const MAX_HUNTS = 20_000;
const PAGE = 500;

/** The newest first. */
async function* huntsSince(hunts: Hunts, project: string | undefined, since: number): AsyncGenerator<Hunt> {
  for (let page = await hunts.list(project, PAGE); page.length > 0; await yieldToEventLoop()) {
    for (const row of page) {
      if (row.started_at < since) return;
      yield huntMessage(row);
    }
    const { started_at: startedAt, id } = page.at(-1)!;
    page = await hunts.list(project, PAGE, { startedAt, id });
  }
}

export function trendRoute(context: Context): Route {
  const { hunts, rounds, outcomes } = context;
  const states = new TargetStates(context);
  // A closed round's verdicts never change: judging again adds a revision.
  const tallies = new LRUCache<string, Tally>({ max: MAX_HUNTS });

  /** Undefined while the round is open. */
  async function firstRound({ id, revision }: Hunt): Promise<Tally | undefined> {
    const key = `${id}/${revision}`;
    if (!tallies.has(key) && (await rounds.list(id))[0]?.digest) {
      tallies.set(key, tallyOf(await outcomes.list(id, revision, 0, 1)));
      await yieldToEventLoop();
    }
    return tallies.get(key);
  }

  return implement(TrendService, {
    listTargetStates: async (_, { project }) => ({ targets: await states.list(project) }),

    async getTrends({ target, since, runs: asked }, { signal, project }) {
      const limit = inRange("runs", asked || MAX_RUNS, 1, MAX_RUNS);
      const runs: TrendRun[] = [];
      const targets = new Set<string>();
      let truncated = false;
      let seen = 0;
      for await (const hunt of huntsSince(hunts, project, since ? timestampMs(since) : 0)) {
        signal?.throwIfAborted();
        if (++seen > MAX_HUNTS) break;
        const name = hunt.manifest!.settings!.target;
        targets.add(name);
        if (truncated || (target && name !== target)) continue;
        const tally = await firstRound(hunt);
        if (tally?.accuracy === undefined) continue;
        if (runs.length < limit) runs.push({ hunt, tally });
        else truncated = true;
      }
      return { groups: groupRuns(runs), targets: [...targets].sort(), truncated: truncated || seen > MAX_HUNTS };
    },
  });
}
