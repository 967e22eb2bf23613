import { type Kysely, type Selectable, sql } from "kysely";
import { chunks } from "../../../../libs/collections.ts";
import { atPositions, ROWS_PER_INSERT, type Tables } from "../../../../libs/db/database.ts";
import { decodeRecord, encodeRecord, type Place, positionOf, roundStart } from "../../../../libs/domain/record.ts";
import { type Record, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Plan } from "../planning/plan.ts";
import { updateHunt } from "./hunts.ts";
import { storeOutcomes } from "./outcomes.ts";
import type { Schema } from "./schema.ts";

export type RoundRow = Selectable<Schema["evaluator_rounds"]>;

const PAGE = 500;

const purposeOf = (record: Record | undefined): RoundRow["purpose"] =>
  record?.question?.confirms ? "confirmation" : record?.question?.repeat ? "gate" : "";

/** Locks the hunt's row. False when it has another owner by now, who will do the same work. */
const stillOwned = (db: Kysely<Schema>, id: string, owner: string): Promise<boolean> =>
  updateHunt(db, { id, owner }, { owner });

export const countFindings = (records: Record[]): number =>
  records.filter((record) => record.verdict!.kind === VerdictKind.INCORRECT && !purposeOf(record)).length;

export async function insertVerdicts(
  db: Kysely<Schema>,
  huntId: string,
  revision: number,
  records: Record[],
): Promise<void> {
  const rows = records.map((record) => ({
    hunt_id: huntId,
    revision,
    position: positionOf(record),
    record: encodeRecord(record),
  }));
  await db.insertInto("evaluator_verdicts").values(rows).execute();
  await storeOutcomes(db, huntId, revision, records);
}

export class Rounds {
  readonly #tables: Tables<Schema>;

  constructor(tables: Tables<Schema>) {
    this.#tables = tables;
  }

  list(huntId: string): Promise<RoundRow[]> {
    return this.#tables.execute((db) =>
      db.selectFrom("evaluator_rounds").selectAll().where("hunt_id", "=", huntId).orderBy("round"),
    );
  }

  /** Stores a round with all its questions, before any of them is published. */
  open(huntId: string, owner: string, round: number, plan: Plan, records: Record[]): Promise<void> {
    return this.#tables.transaction(async (db) => {
      if (!(await stillOwned(db, huntId, owner))) return;
      const created = await db
        .insertInto("evaluator_rounds")
        .values({
          hunt_id: huntId,
          round,
          questions: records.length,
          skipped: JSON.stringify(plan.skipped),
          used_up: JSON.stringify(plan.usedUp),
          purpose: purposeOf(records[0]),
        })
        .onConflict((conflict) => conflict.doNothing())
        .returning("round")
        .executeTakeFirst();
      if (!created) return;
      await updateHunt(db, { id: huntId }, { round });
      for (const chunk of chunks(records, ROWS_PER_INSERT)) {
        const rows = chunk.map((record) => ({
          hunt_id: huntId,
          position: positionOf(record),
          record: encodeRecord(record),
        }));
        await db.insertInto("evaluator_open").values(rows).execute();
      }
    });
  }

  close(
    huntId: string,
    owner: string,
    round: number,
    result: Pick<RoundRow, "digest" | "coverage" | "reach">,
  ): Promise<void> {
    return this.#tables.transaction(async (db) => {
      if (!(await stillOwned(db, huntId, owner))) return;
      await db
        .updateTable("evaluator_rounds")
        .set(result)
        .where("hunt_id", "=", huntId)
        .where("round", "=", round)
        .execute();
      await updateHunt(db, { id: huntId }, { sequence: sql`sequence + 1` });
    });
  }

  /** Open questions from position `from` on. */
  async openRecords(huntId: string, from: number, limit: number): Promise<Record[]> {
    const rows = await this.#tables.execute((db) =>
      db
        .selectFrom("evaluator_open")
        .select("record")
        .where("hunt_id", "=", huntId)
        .where("position", ">=", from)
        .orderBy("position")
        .limit(limit),
    );
    return rows.map(({ record }) => decodeRecord(record));
  }

  async countOpenBefore(huntId: string, position: number): Promise<number> {
    const { count } = await this.#tables.query((db) =>
      db
        .selectFrom("evaluator_open")
        .select((row) => row.fn.countAll<number>().as("count"))
        .where("hunt_id", "=", huntId)
        .where("position", "<", position)
        .executeTakeFirstOrThrow(),
    );
    return count;
  }

  /** A verdict counts only if it closes an open question, so each question counts exactly once. Returns those. */
  storeVerdicts(huntId: string, records: Record[]): Promise<Record[]> {
    const byPosition = new Map(records.toReversed().map((record) => [positionOf(record), record]));
    return this.#tables.transaction(async (db) => {
      const closed = await db
        .deleteFrom("evaluator_open")
        .where("hunt_id", "=", huntId)
        .where(atPositions([...byPosition.keys()]))
        .returning("position")
        .execute();
      if (closed.length === 0) return [];
      const stored = closed.map(({ position }) => byPosition.get(position)!);
      await insertVerdicts(db, huntId, 0, stored);
      const findings = sql<number>`findings + ${countFindings(stored)}`;
      await updateHunt(db, { id: huntId }, { judged: sql`judged + ${stored.length}`, findings });
      return stored;
    });
  }

  /** Counts a dead letter against an open question. Undefined when the question is not open. */
  async countDeadLetter(huntId: string, place: Place): Promise<{ record: Record; times: number } | undefined> {
    const row = await this.#tables.first((db) =>
      db
        .updateTable("evaluator_open")
        .set((open) => ({ dead_letters: open("dead_letters", "+", 1) }))
        .where((row) => row.and({ hunt_id: huntId, position: positionOf(place) }))
        .returning(["record", "dead_letters"]),
    );
    return row && { record: decodeRecord(row.record), times: row.dead_letters };
  }

  /** A round's judged records in slot order, a page at a time. */
  async *judged({ hunt_id, round, questions }: RoundRow, revision = 0): AsyncGenerator<Record[]> {
    for (let from = roundStart(round); from < roundStart(round) + questions; from += PAGE) {
      const rows = await this.#tables.execute((db) =>
        db
          .selectFrom("evaluator_verdicts")
          .select("record")
          .where((row) => row.and({ hunt_id, revision }))
          .where("position", ">=", from)
          .where("position", "<", from + PAGE)
          .orderBy("position"),
      );
      yield rows.map(({ record }) => decodeRecord(record));
    }
  }
}
