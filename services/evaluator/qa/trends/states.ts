// Each target's state: its last run, its last gate and its problems.
import { create } from "@bufbuild/protobuf";
import { LRUCache } from "lru-cache";
import { groupBy, takeUpTo } from "../../../../libs/collections.ts";
import { isGraded, positionOf } from "../../../../libs/domain/record.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type TargetState, TargetStateSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import { pages } from "../../../../libs/rpc/pages.ts";
import type { Context } from "../../hunt/context.ts";
import { huntMessage } from "../../hunt/store/hunts.ts";
import { Tracker } from "./tracker.ts";

const MAX_HUNTS = 2000;
const MAX_RUNS = 50;
const MAX_RECORDS = 500_000;
const KEPT_TARGETS = 500;

type Followed = Pick<TargetState, "runs" | "problems"> & { lastRun?: Hunt };

const graphOf = ({ manifest }: Hunt): string => manifest!.settings!.graph.split("@")[0]!;
const hasEnded = ({ state }: Hunt): boolean => state === HuntState.FINISHED || state === HuntState.CANCELLED;

export class TargetStates {
  readonly #context: Context;
  /** Keyed by all that the answer depends on. An ended hunt changes only by a revision or a review. */
  readonly #kept = new LRUCache<string, Followed, Hunt[]>({
    max: KEPT_TARGETS,
    fetchMethod: (_key, _old, { context: runs }) => this.#follow(runs),
  });

  constructor(context: Context) {
    this.#context = context;
  }

  async list(project: string | undefined): Promise<TargetState[]> {
    const hunts = (await this.#context.hunts.list(project, MAX_HUNTS)).map(huntMessage);
    const states: TargetState[] = [];
    for (const own of groupBy(
      hunts,
      ({ manifest }) => `${manifest!.settings!.target}\t${manifest!.targetModel}`,
    ).values()) {
      const { settings, targetModel: model } = own[0]!.manifest!;
      const lastGate = own.find(({ gateState }) => gateState);
      const ended = own.filter((hunt) => hasEnded(hunt) && hunt.judged > 0).slice(0, MAX_RUNS);
      const runs = takeUpTo(ended, MAX_RECORDS, ({ judged }) => judged);
      const followed = await this.#kept.forceFetch(await this.#versionOf(runs), { context: runs });
      states.push(
        create(TargetStateSchema, {
          target: settings!.target,
          model,
          newest: own[0]!,
          ...(lastGate && { lastGate }),
          ...followed,
        }),
      );
    }
    return states;
  }

  async #versionOf(runs: Hunt[]): Promise<string> {
    const reviews = [...new Set(runs.map(graphOf))].map(
      async (graph) => (await this.#context.peers.reviews.listCorrections({ graph, pageSize: 1 })).reviews,
    );
    return JSON.stringify([runs.map(({ id, revision, judged }) => [id, revision, judged]), await Promise.all(reviews)]);
  }

  /** The findings that review has rejected. Later hunts may never ask them again, so they would stay open for ever. */
  async #rejected(runs: Hunt[]): Promise<Set<string>> {
    const rejected = new Set<string>();
    for (const graph of new Set(runs.map(graphOf))) {
      for await (const page of pages((paging) => this.#context.peers.reviews.listCorrections({ graph, ...paging }))) {
        for (const each of page.corrections) rejected.add(`${each.huntId}/${positionOf(each)}`);
      }
    }
    return rejected;
  }

  async #follow(hunts: Hunt[]): Promise<Followed> {
    const rejected = await this.#rejected(hunts);
    const tracker = new Tracker();
    const runs: Hunt[] = [];
    for (const hunt of hunts.toReversed()) {
      const { id, revision, startTime: time } = hunt;
      const all = await this.#context.outcomes.list(id, revision);
      if (!all.some(({ verdict }) => isGraded(verdict))) continue;
      const outcomes = all.filter((outcome) => !rejected.has(`${id}/${positionOf(outcome)}`));
      tracker.add({ id, graph: graphOf(hunt), time, outcomes });
      runs.push(hunt);
    }
    return { runs: runs.length, problems: tracker.problems, ...(runs.length > 0 && { lastRun: runs.at(-1)! }) };
  }
}
