import { type Kysely, type Selectable, sql } from "kysely";
import { batched } from "../../../../libs/async.ts";
import { chunks, groupBy } from "../../../../libs/collections.ts";
import { atKeys, keyText, ROWS_PER_INSERT, type Tables } from "../../../../libs/db/database.ts";
import {
  decodeRecord,
  encodeRecord,
  keyOf,
  type Place,
  passing,
  positionOf,
  roundStart,
} from "../../../../libs/domain/record.ts";
import { RoundDigest } from "../../../../libs/domain/round-digest.ts";
import { failedPrecondition, quote } from "../../../../libs/errors.ts";
import { type Record, VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Plan } from "../planning/plan.ts";
import { type HuntRow, lockedInOrder, updateHunt } from "./hunts.ts";
import { storeOutcomes } from "./outcomes.ts";
import { type Archive, readRecords } from "./records.ts";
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
  tables: Tables<Schema>,
  db: Kysely<Schema>,
  revision: number,
  records: Record[],
): Promise<void> {
  const rows = records.map((record) => ({
    ...keyOf(record),
    revision,
    record: passing.encode(record),
  }));
  await db.insertInto("evaluator_verdicts").values(rows).execute();
  await storeOutcomes(tables, db, revision, records);
}

export class Rounds {
  readonly #tables: Tables<Schema>;
  readonly #archive: Archive;
  readonly #list = batched(async (ids: string[]) => {
    const rows = await this.#tables.execute((db) =>
      db.selectFrom("evaluator_rounds").selectAll().where("hunt_id", "in", ids).orderBy("round"),
    );
    return groupBy(rows, (row) => row.hunt_id);
  });

  constructor(tables: Tables<Schema>, archive: Archive) {
    this.#archive = archive;
    this.#tables = tables;
  }

  async list(huntId: string): Promise<RoundRow[]> {
    return [...((await this.#list(huntId)) ?? [])];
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
    return rows.map(({ record }) => passing.decode(record));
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

  /** A verdict counts only if it closes an open question, so each counts exactly once. Returns those, with their hunts. */
  storeVerdicts(batch: Record[]): Promise<{ hunt: Pick<HuntRow, "id" | "judged" | "manifest">; stored: Record[] }[]> {
    const byKey = new Map(batch.toReversed().map((record) => [keyText(keyOf(record)), record]));
    return this.#tables.transaction(async (db) => {
      const closed = await db
        .deleteFrom("evaluator_open")
        .where(atKeys(batch.map(keyOf)))
        .returning(["hunt_id", "position"])
        .execute();
      if (closed.length === 0) return [];
      const stored = closed.map((key) => byKey.get(keyText(key))!);
      await insertVerdicts(this.#tables, db, 0, stored);
      const byHunt = groupBy(stored, (record) => record.huntId);
      const ofEach = (count: (records: Record[]) => number) =>
        sql`case id ${sql.join(
          [...byHunt].map(([id, records]) => sql`when ${id} then ${sql.lit(count(records))}`),
          sql` `,
        )} end`;
      const hunts = await db
        .updateTable("evaluator_hunts")
        .set({
          judged: sql`judged + ${ofEach(({ length }) => length)}`,
          findings: sql`findings + ${ofEach(countFindings)}`,
        })
        .where(lockedInOrder(this.#tables, [...byHunt.keys()]))
        .returning(["id", "judged", "manifest"])
        .execute();
      return hunts.map((hunt) => ({ hunt, stored: byHunt.get(hunt.id)! }));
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
  async *judged({ hunt_id, round, questions, digest }: RoundRow, revision = 0): AsyncGenerator<Record[]> {
    // Records that all come from the audit service are checked against the evaluator's own digest of the round.
    let theirs = questions > 0 ? new RoundDigest() : undefined;
    for (let slot = 0; slot < questions; slot += PAGE) {
      const positions = Array.from(
        { length: Math.min(PAGE, questions - slot) },
        (_, i) => roundStart(round) + slot + i,
      );
      const { records, archived } = await readRecords(this.#tables, this.#archive, hunt_id, revision, positions);
      if (!archived) theirs = undefined;
      for (const record of records) theirs?.add(record);
      yield records;
    }
    if (theirs && theirs.finish() !== digest) {
      throw failedPrecondition(
        `Round ${round} of hunt ${quote(hunt_id)} has changed since it was sealed. Run "halluhunter audit verify".`,
      );
    }
  }
}
