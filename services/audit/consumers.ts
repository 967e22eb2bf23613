// The audit service's bus consumers.
import { toBinary } from "@bufbuild/protobuf";
import { checkRecord } from "../../libs/domain/record.ts";
import { type HuntEvent, HuntEventSchema, HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { checkName } from "../../libs/rpc/validate.ts";
import { sealHunt } from "./seal.ts";
import { indexAhead, purgeIndex } from "./search/store.ts";
import { purgeRecords, recordRow, storeRows } from "./store/records.ts";
import type { AuditTables } from "./store/schema.ts";
import { lockTrail, type OpenTrail } from "./store/trail.ts";

/** Record digests are deleted with their records. Entry digests stay, so every head can still be verified. */
async function recordDeletion(trail: OpenTrail, { huntId, deletedBy, deletionNote }: HuntEvent): Promise<void> {
  await trail.append([{ case: "deleted", value: { note: deletionNote } }], deletedBy);
  await trail.db
    .updateTable("audit_entries")
    .set({ entry: new Uint8Array() })
    .where((row) => row.and({ hunt_id: huntId, kind: "records" }))
    .execute();
}

/** Appends the pauses and resumes that the trail lacks. A cancel is named by the entry that ends the trail. */
async function recordControls(trail: OpenTrail, { huntId, controls }: HuntEvent): Promise<void> {
  const wanted = controls.filter(({ state }) => state !== HuntState.CANCELLED);
  if (wanted.length === 0 || trail.hunt.ended === HuntState.DELETED) return;
  const known = await trail.db
    .selectFrom("audit_entries")
    .select("sequence")
    .where((row) => row.and({ hunt_id: huntId, kind: "controlled" }))
    .execute();
  for (const { state, budget, caller, time } of wanted.slice(known.length))
    await trail.append([{ case: "controlled", value: { state, budget } }], caller, time);
}

export async function takeEvent(tables: AuditTables, event: HuntEvent): Promise<void> {
  const huntId = checkName("hunt_id", event.huntId);
  const row = { sequence: event.sequence, event: toBinary(HuntEventSchema, event) };
  const deleted = event.state === HuntState.DELETED;
  await tables.transaction(async (db) => {
    await db
      .insertInto("audit_hunts")
      .values({ hunt_id: huntId, ...row })
      .onConflict((conflict) =>
        conflict
          .column("hunt_id")
          .doUpdateSet(row)
          .where("audit_hunts.sequence", "<", event.sequence)
          .where("audit_hunts.ended", "!=", HuntState.DELETED),
      )
      .execute();
    const trail = await lockTrail(db, huntId);
    await recordControls(trail, event);
    if (deleted && trail.hunt.ended !== HuntState.DELETED) await recordDeletion(trail, event);
  });
  if (deleted) {
    await purgeRecords(tables, huntId, event.expired);
    await purgeIndex(tables, huntId);
  } else {
    await sealHunt(tables, huntId);
    await indexAhead(tables, huntId);
  }
}

export async function takeVerdicts(tables: AuditTables, batch: Record[]): Promise<void> {
  for (const record of batch) checkRecord(record, "reply", "verdict");
  const rows = batch.map((record) => recordRow(record, 0));
  await tables.query((db) => storeRows(tables, db, rows));
  // Checking after the insert needs no lock: a deletion that is not visible yet will purge these rows later.
  const deleted = await tables.execute((db) =>
    db
      .selectFrom("audit_hunts")
      .select("hunt_id")
      .where("hunt_id", "in", [...new Set(batch.map(({ huntId }) => huntId))])
      .where("ended", "=", HuntState.DELETED),
  );
  for (const { hunt_id } of deleted) await purgeRecords(tables, hunt_id);
}
