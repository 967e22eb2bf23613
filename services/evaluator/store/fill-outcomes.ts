import type { Kysely } from "kysely";
import { ROWS_PER_INSERT } from "../../../libs/db/database.ts";
import { decodeRecord } from "../../../libs/domain/record.ts";
import { traitsOf } from "../results/outcome.ts";

interface Key {
  hunt_id: string;
  revision: number;
  position: number;
}

/** The tables as they are at this step. */
interface Step {
  evaluator_verdicts: Key & { record: Uint8Array };
  evaluator_outcomes: Key & { subject: string; traits: string };
}

/** A migration: outcomes for the verdicts that were stored before that table was. */
export async function fillOutcomes(untyped: Kysely<unknown>): Promise<void> {
  const db = untyped as Kysely<Step>;
  const verdicts = db.selectFrom("evaluator_verdicts").select(["hunt_id", "revision"]);
  for (const { hunt_id, revision } of await verdicts.distinct().execute()) {
    const own = verdicts.select(["position", "record"]).where("hunt_id", "=", hunt_id).where("revision", "=", revision);
    for (let last = -1; ; ) {
      const page = await own.where("position", ">", last).orderBy("position").limit(ROWS_PER_INSERT).execute();
      if (page.length === 0) break;
      const rows = page.map(({ record: bytes, ...key }) => {
        const record = decodeRecord(bytes);
        return { ...key, subject: record.question!.facts[0]!.subject, traits: JSON.stringify(traitsOf(record)) };
      });
      await db.insertInto("evaluator_outcomes").values(rows).execute();
      last = page.at(-1)!.position;
    }
  }
}
