// Seals a hunt: appends the digests of its records to its trail, one round at a time.
import { decodeRecord, roundStart } from "../../libs/domain/record.ts";
import { RoundDigest } from "../../libs/domain/round-digest.ts";
import { HuntState, type RoundClose } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { eventOf, findHunt, type HuntRow } from "./store/hunts.ts";
import { indexOf, positionsIn, recordRow, type Span, storedRows, storeRows } from "./store/records.ts";
import type { AuditTables } from "./store/schema.ts";
import { recordEvents, type TrailEvent, withTrail } from "./store/trail.ts";

export interface Seal {
  closedRounds: number;
  sealedRounds: number;
  head: string;
  lackingSlots: number[];
}

/** The trail entries for a span of records, and the digest to compare with the evaluator's. */
async function readSpan(tables: AuditTables, span: Span): Promise<{ events: TrailEvent[]; digest: string }> {
  const digest = new RoundDigest();
  const events: TrailEvent[] = [];
  for await (const rows of storedRows(tables, span)) {
    const asSent = rows.map((row) => {
      const record = decodeRecord(row.record);
      digest.add(record);
      return { ...row, ...indexOf(record) };
    });
    events.push(...recordEvents(asSent));
  }
  return { events, digest: digest.finish() };
}

/** The entries that seal the next round, or the slots that keep it from being sealed. */
async function readRound(
  tables: AuditTables,
  { hunt_id: huntId, sealed_rounds: round }: HuntRow,
  close: RoundClose,
): Promise<{ events?: TrailEvent[]; lacking: number[] }> {
  const span = { huntId, revision: 0, from: roundStart(round), to: roundStart(round) + close.count };
  const slots = Array.from({ length: close.count }, (_, slot) => slot);
  const present = new Set(await positionsIn(tables, span));
  if (present.size < close.count) return { lacking: slots.filter((slot) => !present.has(span.from + slot)) };
  const { events, digest } = await readSpan(tables, span);
  // With a wrong digest there is no telling which record differs.
  if (digest !== close.digest) return { lacking: slots };
  return { events: [...events, { case: "round", value: { round, records: close.count } }], lacking: [] };
}

/** The last seal that was asked for, by hunt. An event and a call ask at the same moment, and would each read the round. */
const sealing = new Map<string, Promise<Seal>>();

/** Seals every closed round that has all its records. Once `rounds` are sealed, the hunt is finished. */
export function sealHunt(tables: AuditTables, huntId: string, rounds = 0): Promise<Seal> {
  const work = (): Promise<Seal> => seal(tables, huntId, rounds);
  const sealed = (sealing.get(huntId)?.then(work, work) ?? work()).finally(() => {
    if (sealing.get(huntId) === sealed) sealing.delete(huntId);
  });
  sealing.set(huntId, sealed);
  return sealed;
}

async function seal(tables: AuditTables, huntId: string, rounds: number): Promise<Seal> {
  for (;;) {
    const hunt = await findHunt(tables, huntId);
    if (!hunt) return { closedRounds: 0, sealedRounds: 0, head: "", lackingSlots: [] };
    const { closedRounds, state, controls } = eventOf(hunt);
    const close = hunt.ended ? undefined : closedRounds[hunt.sealed_rounds];
    const round = close && (await readRound(tables, hunt, close));

    let events = round?.events;
    const cancels = !events && !hunt.ended && state === HuntState.CANCELLED;
    if (cancels) {
      // Its last round will never close, so it is sealed as far as it got.
      const rest = await readSpan(tables, { huntId, revision: 0, from: roundStart(hunt.sealed_rounds) });
      events = [...rest.events, { case: "ended", value: { state } }];
    } else if (!close && !hunt.ended && rounds > 0 && hunt.sealed_rounds >= rounds) {
      events = [{ case: "ended", value: { state: HuntState.FINISHED } }];
    }
    if (!events) {
      const { head, sealed_rounds: sealedRounds } = hunt;
      return { closedRounds: closedRounds.length, sealedRounds, head, lackingSlots: round?.lacking ?? [] };
    }
    // Reading held no lock, so another replica may have sealed or replaced the same records.
    await withTrail(tables, huntId, async (trail) => {
      const unchanged = (["sealed_rounds", "ended", "restores"] as const).every((key) => trail.hunt[key] === hunt[key]);
      if (unchanged) await trail.append(events, cancels ? controls.at(-1)?.caller : "");
    });
  }
}

/** Replaces records with the evaluator's copies, unless they are sealed. */
export function restoreRecords(tables: AuditTables, huntId: string, records: Record[]): Promise<void> {
  return withTrail(tables, huntId, async ({ db, hunt }) => {
    if (hunt.ended) return;
    const rows = records.filter(({ round }) => round >= hunt.sealed_rounds).map((record) => recordRow(record, 0));
    await storeRows(tables, db, rows, true);
    await db
      .updateTable("audit_hunts")
      .set({ restores: hunt.restores + 1 })
      .where("hunt_id", "=", huntId)
      .execute();
  });
}
