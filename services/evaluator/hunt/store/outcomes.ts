// A narrow copy of each verdict, so that figures never read through the replies.
import type { Kysely } from "kysely";
import { yieldToEventLoop } from "../../../../libs/async.ts";
import { chunks, getOrAdd } from "../../../../libs/collections.ts";
import { ROWS_PER_INSERT, type Tables } from "../../../../libs/db/database.ts";
import { MAX_ROUNDS, MAX_SLOTS, type Place, positionOf, roundStart } from "../../../../libs/domain/record.ts";
import type { Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Outcome, type Traits, traitsOf } from "../results/outcome.ts";
import { type Archive, readRecords } from "./records.ts";
import type { Schema } from "./schema.ts";

const PAGE = 5000;

/** Call it in the transaction that stores these verdicts. */
export async function storeOutcomes(
  { partitions }: Tables<Schema>,
  db: Kysely<Schema>,
  revision: number,
  records: Record[],
): Promise<void> {
  for (const chunk of chunks(records, ROWS_PER_INSERT)) {
    const rows = chunk.map((record) => ({
      hunt_id: record.huntId,
      revision,
      position: positionOf(record),
      subject: record.question!.facts[0]!.subject,
      traits: JSON.stringify(traitsOf(record)),
    }));
    for (const [table, own] of await partitions.route(db, "evaluator_outcomes", rows)) {
      await db
        .insertInto(table)
        .values(own)
        .onConflict((conflict) =>
          conflict
            .columns(["hunt_id", "revision", "position"])
            .doUpdateSet((row) => ({ traits: row.ref("excluded.traits") })),
        )
        .execute();
    }
  }
}

export class Outcomes {
  readonly #tables: Tables<Schema>;
  readonly #archive: Archive;

  constructor(tables: Tables<Schema>, archive: Archive) {
    this.#archive = archive;
    this.#tables = tables;
  }

  /** In round and slot order, of the rounds from `from` up to, but not including, `before`. */
  async list(huntId: string, revision: number, from = 0, before = MAX_ROUNDS): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    // Each text is parsed once, and its strings are shared.
    const known = new Map<string, Traits>();
    for (let next = roundStart(from); ; await yieldToEventLoop()) {
      const rows = await this.#tables.execute((db) =>
        db
          .selectFrom("evaluator_outcomes")
          .select(["position", "subject", "traits"])
          .where((row) => row.and({ hunt_id: huntId, revision }))
          .where("position", ">=", next)
          .where("position", "<", roundStart(before))
          .orderBy("position")
          .limit(PAGE),
      );
      for (const { position, subject, traits } of rows) {
        const shared = getOrAdd(known, traits, () => JSON.parse(traits) as Traits);
        outcomes.push({ round: Math.floor(position / MAX_SLOTS), slot: position % MAX_SLOTS, subject, ...shared });
      }
      if (rows.length < PAGE) return outcomes;
      next = rows.at(-1)!.position + 1;
    }
  }

  /** The whole records at a few places, in round and slot order. */
  async records(huntId: string, revision: number, places: Place[]): Promise<Record[]> {
    return (await readRecords(this.#tables, this.#archive, huntId, revision, places.map(positionOf))).records;
  }
}
