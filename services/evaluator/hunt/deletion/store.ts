// A hunt's rows are deleted at once. Its tombstone keeps the deletion event until every service has handled it.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { Kysely } from "kysely";
import { inProject, type Tables } from "../../../../libs/db/database.ts";
import { failedPrecondition, quote } from "../../../../libs/errors.ts";
import { type HuntEvent, HuntEventSchema, HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Context, HuntHooks } from "../context.ts";
import { isGone } from "../running/owner.ts";
import { type HuntRow, huntEvent, manifestOf } from "../store/hunts.ts";
import { lockGraph } from "../store/pins.ts";
import type { Schema } from "../store/schema.ts";

const { RUNNING, PAUSED, FINISHED, CANCELLED, DELETED } = HuntState;

const HUNTS_TABLES = ["evaluator_open", "evaluator_verdicts", "evaluator_rounds"] as const;

export interface DeleteRequest {
  id: string;
  caller: string | undefined;
  note: string;
  /** The retention rule asks for it. */
  expired?: boolean;
}

/** Why the hunt must be kept, if it must, as the end of a sentence. */
async function whyNeeded(db: Kysely<Schema>, hunt: HuntRow, hooks: HuntHooks): Promise<string | undefined> {
  // A killed command leaves its hunt marked as running, so check that the owner is alive.
  const driven = hunt.lease_until > Date.now() && !isGone(hunt.owner);
  if (hunt.state === RUNNING && driven) return "it is running. Pause or cancel it first";
  const unfinished = await db
    .selectFrom("evaluator_hunts")
    .selectAll()
    .where("state", "in", [RUNNING, PAUSED])
    .execute();
  const learner = unfinished.find((other) => manifestOf(other).earlierHunts.includes(hunt.id));
  if (learner) return `hunt ${quote(learner.id)} learns from it. Let that finish, or cancel or delete it`;
  return hooks.whyKept(db, hunt.id);
}

async function checkDeletable(db: Kysely<Schema>, hunt: HuntRow, hooks: HuntHooks): Promise<void> {
  const why = await whyNeeded(db, hunt, hooks);
  if (why) throw failedPrecondition(`Hunt ${quote(hunt.id)} is kept: ${why}.`);
}

export class Deletions {
  readonly #tables: Tables<Schema>;
  readonly #hooks: HuntHooks;

  constructor({ tables, hooks }: Context) {
    this.#hooks = hooks;
    this.#tables = tables;
  }

  check(hunt: HuntRow): Promise<void> {
    return this.#tables.query((db) => checkDeletable(db, hunt, this.#hooks));
  }

  /** Replaces the hunt with its tombstone, unless someone else just has. */
  markDeleted({ id, graph }: HuntRow, { caller = "", note, expired = false }: DeleteRequest): Promise<void> {
    return this.#tables.transaction(async (db) => {
      // A late verdict locks its open question and then the hunt. Lock in the same order, to avoid a deadlock.
      await db.deleteFrom("evaluator_open").where("hunt_id", "=", id).execute();
      // Starting a hunt locks the graph too, so one that learns from this hunt is either seen here or refused.
      await lockGraph(db, graph);
      const hunt = await db.deleteFrom("evaluator_hunts").where("id", "=", id).returningAll().executeTakeFirst();
      if (!hunt) return;
      await checkDeletable(db, hunt, this.#hooks);
      for (const table of HUNTS_TABLES) await db.deleteFrom(table).where("hunt_id", "=", id).execute();
      await this.#tables.partitions.purge(db, "evaluator_outcomes", id, expired);
      await this.#hooks.purge(db, id);
      const last = huntEvent({ ...hunt, state: DELETED, sequence: hunt.sequence + 1 }, []);
      const event = create(HuntEventSchema, { ...last, deletedBy: caller, deletionNote: note, expired });
      await db
        .insertInto("evaluator_deletions")
        .values({ id, event: toBinary(HuntEventSchema, event) })
        .execute();
    });
  }

  async has(id: string): Promise<boolean> {
    const rows = await this.#tables.execute((db) =>
      db.selectFrom("evaluator_deletions").select("id").where("id", "=", id),
    );
    return rows.length > 0;
  }

  /** The deletions that some service may not have carried out yet. */
  async unfinished(): Promise<HuntEvent[]> {
    const rows = await this.#tables.execute((db) =>
      db.selectFrom("evaluator_deletions").select("event").where("event", "is not", null),
    );
    return rows.map(({ event }) => fromBinary(HuntEventSchema, event!));
  }

  async markFinished(id: string): Promise<void> {
    await this.#tables.execute((db) => db.updateTable("evaluator_deletions").set({ event: null }).where("id", "=", id));
  }

  /** The oldest first. */
  async endedBefore(time: number, project: string | undefined): Promise<string[]> {
    const rows = await this.#tables.execute((db) =>
      db
        .selectFrom("evaluator_hunts")
        .select("id")
        .where("state", "in", [FINISHED, CANCELLED])
        .where("ended_at", "<", time)
        .where(inProject("id", project))
        .orderBy("ended_at"),
    );
    return rows.map(({ id }) => id);
  }
}
