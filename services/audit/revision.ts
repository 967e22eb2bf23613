import { createHash } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { groupBy } from "../../libs/collections.ts";
import { MAX_SLOTS } from "../../libs/domain/record.ts";
import { verdictKinds } from "../../libs/domain/words.ts";
import { Fault, invalid, quote } from "../../libs/errors.ts";
import type { AppendRevisionRequest } from "../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { RecordSchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { liveHunt, refuseDeleted } from "./store/hunts.ts";
import { isRepeatRound, PRIORITY, positionsIn, type RecordRow, recordRow, storeRows } from "./store/records.ts";
import type { AuditTables } from "./store/schema.ts";
import { decodeEntry, type OpenTrail, recordEvents, withTrail } from "./store/trail.ts";

interface Revision {
  first: AppendRevisionRequest;
  rows: RecordRow[];
  digest: string;
}

async function receive(requests: AsyncIterable<AppendRevisionRequest>): Promise<Revision> {
  let first: AppendRevisionRequest | undefined;
  const rows: RecordRow[] = [];
  const digest = createHash("sha256");
  for await (const request of requests) {
    first ??= request;
    const { huntId, revision, judge } = first;
    for (const { round, slot, verdict } of request.verdicts) {
      if (!verdict || !verdictKinds.word(verdict.kind)) throw invalid(`Record ${round}/${slot} has no verdict.`);
      const record = create(RecordSchema, { huntId, round, slot, judge, verdict: { ...verdict, revision } });
      const row = recordRow(record, revision);
      if (row.position <= (rows.at(-1)?.position ?? -1)) throw invalid("Send verdicts in round and slot order.");
      digest.update(row.record);
      rows.push(row);
    }
  }
  if (!first) throw invalid("The revision has no message.");
  return { first, rows, digest: digest.digest("hex") };
}

async function isInTrail({ db, hunt }: OpenTrail, digest: string): Promise<boolean> {
  const rows = await db
    .selectFrom("audit_entries")
    .selectAll()
    .where((row) => row.and({ hunt_id: hunt.hunt_id, kind: "revised" }))
    .execute();
  return rows.map(decodeEntry).some(({ event }) => event.case === "revised" && event.value.digest === digest);
}

/** Resolves to the trail's head. */
export async function appendRevision(
  tables: AuditTables,
  requests: AsyncIterable<AppendRevisionRequest>,
  caller: string | undefined,
): Promise<string> {
  const { first, rows: sent, digest } = await receive(requests);
  const { huntId, revision, manifest } = first;
  const { ended } = await liveHunt(tables, huntId);
  const held = new Set(await positionsIn(tables, { huntId, revision: 0, from: 0 }));
  const rows = sent.filter(({ position }) => held.has(position));
  // For a cancelled hunt, the evaluator and the audit service may have received different final verdicts.
  if (ended === HuntState.FINISHED && (rows.length < held.size || rows.length < sent.length)) {
    throw invalid(`A revision of hunt ${quote(huntId)} must have a verdict for each of its ${held.size} records.`);
  }
  for (const [round, own] of groupBy(rows, ({ position }) => Math.floor(position / MAX_SLOTS))) {
    if (await isRepeatRound(tables, huntId, round)) for (const row of own) row.priority = PRIORITY.askedAgain;
  }
  return withTrail(tables, huntId, async (trail) => {
    refuseDeleted(trail.hunt);
    const next = trail.hunt.revision + 1;
    if (revision > next) throw invalid(`The next revision of hunt ${quote(huntId)} is ${next}, not ${revision}.`);
    if (revision === next) {
      await storeRows(tables, trail.db, rows);
      await trail.append([...recordEvents(rows), { case: "revised", value: { revision, manifest, digest } }], caller);
    } else if (!(await isInTrail(trail, digest))) {
      throw new Fault("already_exists", `Hunt ${quote(huntId)} has another revision ${revision} already.`);
    }
    return trail.hunt.head;
  });
}
