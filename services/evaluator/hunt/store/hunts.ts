import { create, fromBinary, fromJsonString, toBinary, toJsonString } from "@bufbuild/protobuf";
import { timestampFromMs, timestampNow } from "@bufbuild/protobuf/wkt";
import { type Kysely, type RawBuilder, type Selectable, type SqlBool, sql, type UpdateObject } from "kysely";
import { batched } from "../../../../libs/async.ts";
import { inProject, type Tables } from "../../../../libs/db/database.ts";
import { failedPrecondition, notFound, quote } from "../../../../libs/errors.ts";
import {
  ControlSchema,
  type HuntEvent,
  HuntEventSchema,
  HuntState,
} from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { JudgeSettingsSchema } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  type Hunt,
  HuntSchema,
  type Manifest,
  ManifestSchema,
} from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { refuseDeleted } from "../deletion/tombstones.ts";
import { isGone } from "../running/owner.ts";
import { checkUndeleted, deletionsOf, whileDeleting } from "./pins.ts";
import type { Schema } from "./schema.ts";

export type HuntRow = Selectable<Schema["evaluator_hunts"]>;

export interface Change {
  state: HuntState;
  reason?: string;
  concurrency?: number;
  controls?: RawBuilder<string>;
}

/** Who starts or changes a hunt, and the budget that they give it, in words. */
export interface Requester {
  caller: string | undefined;
  budget?: string;
}

/** Every event carries all of a hunt's requests. */
const MAX_CONTROLS = 1000;

/** A start request and its idempotency key. */
export interface Origin {
  key: string;
  request: Uint8Array;
}

export const manifestOf = (row: Pick<HuntRow, "manifest">): Manifest => fromBinary(ManifestSchema, row.manifest);

const controlsOf = (row: HuntRow): string[] => row.controls.split("\n").filter(Boolean);

export function huntMessage(row: HuntRow): Hunt {
  const { id, state, reason, concurrency, round, judged, findings, revision } = row;
  const manifest = manifestOf(row);
  return create(HuntSchema, {
    ...{ id, state, reason, concurrency, round, judged, findings, revision, manifest },
    judge: row.revision_judge ? fromJsonString(JudgeSettingsSchema, row.revision_judge) : manifest.settings!.judge,
    auditHead: row.audit_head,
    startedBy: row.started_by,
    unattended: state === HuntState.RUNNING && (row.lease_until < Date.now() || isGone(row.owner)),
    gateState: row.gate_state,
    startTime: timestampFromMs(row.started_at),
    ...(row.ended_at > 0 && { endTime: timestampFromMs(row.ended_at) }),
  });
}

/** The hunt's state, as published to the other services. */
export function huntEvent(row: HuntRow, closed: { questions: number; digest: string }[]): HuntEvent {
  const { id, sequence, state, run, concurrency } = row;
  const manifest = manifestOf(row);
  return create(HuntEventSchema, {
    ...{ huntId: id, sequence, state, run, concurrency },
    target: manifest.settings!.target,
    startedBy: row.started_by,
    budget: row.budget,
    controls: controlsOf(row).map((json) => fromJsonString(ControlSchema, json)),
    startTime: timestampFromMs(row.started_at),
    manifest: toJsonString(ManifestSchema, manifest),
    closedRounds: closed.map(({ questions, digest }) => ({ count: questions, digest })),
  });
}

/** Updates and locks a hunt's row if it has all the values in `match`. Resolves to whether it did. */
export async function updateHunt(
  db: Kysely<Schema>,
  match: Partial<HuntRow> & { id: string },
  change: UpdateObject<Schema, "evaluator_hunts">,
): Promise<boolean> {
  const update = db.updateTable("evaluator_hunts").set(change);
  return (await update.where((row) => row.and(match)).executeTakeFirstOrThrow()).numUpdatedRows > 0;
}

/** Matches these hunts. Every statement that changes several locks them in this order, so that two cannot deadlock. */
export const lockedInOrder = ({ forUpdate }: Tables<Schema>, ids: string[]): RawBuilder<SqlBool> =>
  sql<SqlBool>`id in (select id from evaluator_hunts where id in (${sql.join(ids)}) order by id ${forUpdate})`;

export type Unfinished = Pick<HuntRow, "id" | "owner" | "sequence" | "judged" | "round" | "reason"> & {
  lapsed: boolean;
};

export class Hunts {
  readonly #tables: Tables<Schema>;
  readonly #byId = batched((ids: string[]) => this.findAll(ids));

  constructor(tables: Tables<Schema>) {
    this.#tables = tables;
  }

  /** Undefined when the id or the request id is taken. `checkGraph` rejects if the graph is no longer stored. */
  async insert(
    id: string,
    origin: Origin | undefined,
    manifest: Manifest,
    concurrency: number,
    checkGraph: () => Promise<unknown>,
    { caller = "", budget = "" }: Requester = { caller: "" },
  ): Promise<HuntRow | undefined> {
    const { graph } = manifest.settings!;
    const deletions = await deletionsOf(this.#tables, graph);
    await checkGraph();
    const row = {
      id,
      graph,
      request_id: origin?.key ?? null,
      request: origin?.request ?? null,
      concurrency,
      state: HuntState.RUNNING,
      started_by: caller,
      budget,
      started_at: Date.now(),
    };
    return this.#tables.transaction(async (db) => {
      await checkUndeleted(db, graph, deletions);
      const stored = await db
        .insertInto("evaluator_hunts")
        .values({ ...row, manifest: toBinary(ManifestSchema, manifest) })
        .onConflict((conflict) => conflict.doNothing())
        .returningAll()
        .executeTakeFirst();
      await refuseDeleted(db, id, manifest.earlierHunts);
      return stored;
    });
  }

  whileDeleting<T>(graph: string, remove: (pins: Record<string, string>) => Promise<T>): Promise<T> {
    return whileDeleting(this.#tables, graph, remove);
  }

  find(column: "id" | "request_id", value: string): Promise<HuntRow | undefined> {
    return this.#tables.first((db) => db.selectFrom("evaluator_hunts").selectAll().where(column, "=", value));
  }

  async findAll(ids: string[]): Promise<Map<string, HuntRow>> {
    const rows = await this.#tables.execute((db) =>
      db.selectFrom("evaluator_hunts").selectAll().where("id", "in", ids),
    );
    return new Map(rows.map((row) => [row.id, row]));
  }

  async get(id: string): Promise<HuntRow> {
    const row = await this.#byId(id);
    if (!row) throw notFound(`There is no hunt ${quote(id)}. Check its id and where its data is kept.`);
    return row;
  }

  /** The newest first. */
  list(project: string | undefined, limit: number, after?: { startedAt: number; id: string }): Promise<HuntRow[]> {
    return this.#tables.execute((db) =>
      db
        .selectFrom("evaluator_hunts")
        .selectAll()
        .where(inProject("id", project))
        .$if(after !== undefined, (query) =>
          query.where(sql<boolean>`(started_at, id) < (${after!.startedAt}, ${after!.id})`),
        )
        .orderBy("started_at", "desc")
        .orderBy("id", "desc")
        .limit(limit),
    );
  }

  /** Finished hunts on any version of a graph, the newest first. */
  finishedOn(graphName: string, limit: number): Promise<HuntRow[]> {
    const prefix = `${graphName}@`;
    return this.#tables.execute((db) =>
      db
        .selectFrom("evaluator_hunts")
        .selectAll()
        .where("state", "=", HuntState.FINISHED)
        .where(sql<boolean>`substr(graph, 1, length(${prefix})) = ${prefix}`)
        .orderBy("started_at", "desc")
        .orderBy("id", "desc")
        .limit(limit),
    );
  }

  /** A `change` that a caller asked for, which the audit trail will name. */
  async control(id: string, from: HuntState[], change: Change, { caller = "", budget = "" }: Requester): Promise<void> {
    if (change.state === HuntState.RUNNING && controlsOf(await this.get(id)).length >= MAX_CONTROLS)
      throw failedPrecondition(`Hunt ${quote(id)} has been paused and resumed ${MAX_CONTROLS} times. Start a new one.`);
    const control = create(ControlSchema, { state: change.state, caller, budget, time: timestampNow() });
    await this.change(id, from, {
      ...change,
      controls: sql`controls || ${`${toJsonString(ControlSchema, control)}\n`}`,
    });
  }

  /** Changes a hunt that is in one of the states `from` and, if given, still in that `run`. Running starts a new run. */
  async change(id: string, from: HuntState[], change: Change, run?: number): Promise<void> {
    await this.#tables.execute((db) =>
      db
        .updateTable("evaluator_hunts")
        .set((row) => ({
          reason: "",
          ...change,
          sequence: row("sequence", "+", 1),
          run: row("run", "+", Number(change.state === HuntState.RUNNING)),
          ended_at: change.state === HuntState.CANCELLED ? Date.now() : 0,
        }))
        .where("id", "=", id)
        .where("state", "in", from)
        .$if(run !== undefined, (query) => query.where("run", "=", run!)),
    );
  }

  /** Ends a hunt that the audit service has sealed. That service keeps its records from here on. */
  finish(id: string, reason: string, auditHead: string): Promise<void> {
    const { RUNNING, FINISHED } = HuntState;
    const change = { state: FINISHED, reason, audit_head: auditHead, ended_at: Date.now() };
    return this.#tables.transaction(async (db) => {
      if (!(await updateHunt(db, { id, state: RUNNING }, { ...change, sequence: sql`sequence + 1` }))) return;
      await db
        .deleteFrom("evaluator_verdicts")
        .where((row) => row.and({ hunt_id: id, revision: 0 }))
        .execute();
    });
  }

  /** Says what a running hunt is waiting for; nothing, if `reason` is empty. */
  async explain(id: string, owner: string, reason: string): Promise<void> {
    await this.#tables.query((db) => updateHunt(db, { id, owner, state: HuntState.RUNNING }, { reason }));
  }

  async markAnnounced(id: string, sequence: number): Promise<void> {
    await this.#tables.execute((db) =>
      db
        .updateTable("evaluator_hunts")
        .set({ announced: sequence })
        .where("id", "=", id)
        .where("announced", "<", sequence),
    );
  }

  /** Hunts that need an owner: they are running, or have a change that has not been published. */
  async unfinished(): Promise<Unfinished[]> {
    const rows = await this.#tables.execute((db) =>
      db
        .selectFrom("evaluator_hunts")
        .select([
          "id",
          "owner",
          "sequence",
          "judged",
          "round",
          "reason",
          sql<number>`lease_until - ${this.#tables.now}`.as("left"),
        ])
        // Written as its partial index is, or the databases would not use that index.
        .where(sql<boolean>`state = ${sql.lit(HuntState.RUNNING)} or announced < sequence`),
    );
    return rows.map(({ left, ...row }) => ({ ...row, lapsed: left <= 0 }));
  }

  /** Takes the hunt over from `previous`. The sequence is raised so that other services accept the next event. */
  adopt(id: string, previous: string, owner: string, leaseMs: number): Promise<boolean> {
    const change = { owner, lease_until: this.#after(leaseMs), sequence: sql<number>`sequence + 1` };
    return this.#tables.query((db) => updateHunt(db, { id, owner: previous }, change));
  }

  async renew(ids: string[], owner: string, leaseMs: number): Promise<void> {
    await this.#tables.execute((db) =>
      db
        .updateTable("evaluator_hunts")
        .set({ lease_until: this.#after(leaseMs) })
        .where(lockedInOrder(this.#tables, ids))
        .where("owner", "=", owner),
    );
  }

  async release(id: string, owner: string): Promise<void> {
    await this.#tables.query((db) => updateHunt(db, { id, owner }, { owner: "", lease_until: 0 }));
  }

  #after(ms: number): RawBuilder<number> {
    return sql<number>`${this.#tables.now} + ${ms}`;
  }
}
