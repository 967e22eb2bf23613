// The gauges of hunts and targets. They come from the store, so that replicas agree and a restart loses none.
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { sql } from "kysely";
import { LRUCache } from "lru-cache";
import { groupBy } from "../../libs/collections.ts";
import { firingOutcomes, gateStates } from "../../libs/domain/regression.ts";
import { huntStates } from "../../libs/domain/words.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { GateService } from "../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import { SuiteSource } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { ScheduleService } from "../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import type { Tally } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { type TrendGroup, type TrendPoint, TrendService } from "../../libs/proto/halluhunter/evaluator/v1/trend_pb.ts";
import { type Clients, createClients, type Transport } from "../../libs/rpc/route.ts";
import { type GaugeValue, gauge } from "../../libs/telemetry/metrics.ts";
import { breakdownOf } from "./breakdown.ts";
import type { Context } from "./hunt/context.ts";
import { manifestOf } from "./hunt/store/hunts.ts";
import { startCountingVerdicts } from "./hunt/verdict-counts.ts";

const SERVICES = { trends: TrendService, gates: GateService, schedules: ScheduleService };
const WHOLE_LIST = { pageSize: 1000 };
/** How far back a target's last finished hunt is looked for. */
const MAX_FINISHED = 20_000;
/** A shorter wait for a service is a restart or a rollout. */
const STALLED_MS = 120_000;

const bounds = (
  name: "target_accuracy_ratio" | "target_previous_accuracy_ratio",
  target: string,
  tally: Tally | undefined,
): GaugeValue[] =>
  Object.entries(tally ? { estimate: tally.accuracy, low: tally.low, high: tally.high } : {}).map(([bound, value]) =>
    gauge(name, { target, bound }, value!),
  );

/** A suite made from a hunt's findings, or around them, is no sample of the graph. */
const isUnbiased = ({ suite }: TrendGroup): boolean =>
  !suite || suite.source === SuiteSource.DRAW || suite.source === SuiteSource.FIRST_ROUND;

const started = ({ startTime }: TrendPoint): number => timestampMs(startTime!);

/** The target's newest run and those comparable with it, oldest first. The model may differ between them. */
function newestLine(groups: TrendGroup[], target: string): TrendPoint[] {
  const lines = groups
    .filter(isUnbiased)
    .map(({ series }) =>
      series.flatMap((line) => (line.target === target ? line.points : [])).sort((a, b) => started(a) - started(b)),
    );
  return lines.filter((line) => line.length > 0).sort((a, b) => started(b.at(-1)!) - started(a.at(-1)!))[0] ?? [];
}

export class Gauges {
  readonly #context: Context;
  readonly #api: Clients<typeof SERVICES>;
  #results: { version: string; readings: GaugeValue[] } | undefined;
  /** Each running hunt's progress, and when that last changed. */
  #progress = new Map<string, { place: string; since: number }>();
  /** A closed round's verdicts never change: judging again adds a revision. */
  readonly #breakdowns = new LRUCache<string, GaugeValue[]>({ max: 2000 });

  constructor(context: Context, transport: Transport) {
    this.#context = context;
    this.#api = createClients(SERVICES, transport);
  }

  async read(): Promise<GaugeValue[]> {
    const others = [...(await this.#schedules()), ...(await this.#latestResults())];
    return [...others, ...(await this.#openHunts(others.map(({ labels }) => labels.target!)))];
  }

  /** Every target in `known` gets these gauges, even when they are 0. */
  async #openHunts(known: string[]): Promise<GaugeValue[]> {
    const { RUNNING, PAUSED } = HuntState;
    const rows = await this.#context.tables.execute((db) =>
      db.selectFrom("evaluator_hunts").selectAll().where("state", "in", [RUNNING, PAUSED]),
    );
    const now = performance.now();
    this.#progress = new Map(
      rows
        .filter(({ state }) => state === RUNNING)
        .map(({ id, run, round, judged, reason }) => {
          // Embedding training counts as progress too: its percentage is in the hunt's reason.
          const place = [run, round, judged, /\d+%/.exec(reason)].join();
          const before = this.#progress.get(id);
          return [id, before?.place === place ? before : { place, since: now }];
        }),
    );
    const byTarget = groupBy(rows, (row) => manifestOf(row).settings!.target);
    return [...new Set([...known, ...byTarget.keys()])].flatMap((target) => {
      startCountingVerdicts(target);
      const own = byTarget.get(target) ?? [];
      const since = own.reduce((earliest, { id }) => Math.min(earliest, this.#progress.get(id)?.since ?? now), now);
      const stalled = own.filter(
        ({ id, reason }) => reason && now - (this.#progress.get(id)?.since ?? now) > STALLED_MS,
      );
      return [
        gauge("hunts_stalled", { target }, stalled.length),
        ...[RUNNING, PAUSED].map((state) =>
          gauge("hunts", { target, state: huntStates.word(state) }, own.filter((row) => row.state === state).length),
        ),
        gauge("hunt_idle_seconds", { target }, (now - since) / 1000),
      ];
    });
  }

  async #schedules(): Promise<GaugeValue[]> {
    const { schedules } = await this.#api.schedules.listSchedules(WHOLE_LIST);
    return schedules.flatMap(({ schedule, nextTime, lastOutcome }) => {
      const labels = { schedule: schedule!.name, target: schedule!.settings!.target };
      return [
        ...(nextTime ? [gauge("schedule_next_timestamp_seconds", labels, timestampMs(nextTime) / 1000)] : []),
        ...firingOutcomes.values.map((each) =>
          gauge(
            "schedule_last_outcome",
            { ...labels, outcome: firingOutcomes.word(each) },
            Number(each === lastOutcome),
          ),
        ),
      ];
    });
  }

  /** These need a scan of past hunts, so they are cached until a hunt changes. */
  async #latestResults(): Promise<GaugeValue[]> {
    const { version } = await this.#context.tables.query((db) =>
      db
        .selectFrom("evaluator_hunts")
        .select(
          sql<string>`count(*) || '/' || coalesce(sum(sequence + revision + gate_state + started_at), 0)`.as("version"),
        )
        .executeTakeFirstOrThrow(),
    );
    if (this.#results?.version !== version) {
      const readings = [...(await this.#accuracies()), ...(await this.#gates()), ...(await this.#lastFinished())];
      this.#results = { version, readings };
    }
    return this.#results.readings;
  }

  async #accuracies(): Promise<GaugeValue[]> {
    const { groups, targets, truncated } = await this.#api.trends.getTrends({});
    const readings: GaugeValue[] = [];
    for (const target of targets) {
      let runs = newestLine(groups, target);
      if (truncated && runs.length < 2)
        runs = newestLine((await this.#api.trends.getTrends({ target })).groups, target);
      readings.push(
        ...bounds("target_accuracy_ratio", target, runs.at(-1)?.tally),
        ...bounds("target_previous_accuracy_ratio", target, runs.at(-2)?.tally),
        ...(await this.#breakdown(target, "latest", runs.at(-1))),
        ...(await this.#breakdown(target, "previous", runs.at(-2))),
      );
    }
    return readings;
  }

  async #breakdown(target: string, run: string, point: TrendPoint | undefined): Promise<GaugeValue[]> {
    const { hunts, outcomes } = this.#context;
    const hunt = point && (await hunts.find("id", point.huntId));
    if (!hunt) return [];
    const key = `${hunt.id}/${hunt.revision}/${run}`;
    const readings =
      this.#breakdowns.get(key) ?? breakdownOf(await outcomes.list(hunt.id, hunt.revision, 0, 1), { target, run });
    this.#breakdowns.set(key, readings);
    return readings;
  }

  async #gates(): Promise<GaugeValue[]> {
    const { results } = await this.#api.gates.listLatestGates(WHOLE_LIST);
    return results.flatMap(({ target, state }) =>
      gateStates.values.map((each) =>
        gauge("target_gate_state", { target, state: gateStates.word(each) }, Number(each === state)),
      ),
    );
  }

  async #lastFinished(): Promise<GaugeValue[]> {
    const rows = await this.#context.tables.execute((db) =>
      db
        .selectFrom("evaluator_hunts")
        .selectAll()
        .where("state", "=", HuntState.FINISHED)
        .orderBy("ended_at", "desc")
        .limit(MAX_FINISHED),
    );
    return [...groupBy(rows, (row) => manifestOf(row).settings!.target)].map(([target, [newest]]) =>
      gauge("target_last_finished_timestamp_seconds", { target }, newest!.ended_at / 1000),
    );
  }
}
