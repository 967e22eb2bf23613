// A hunt's hash chain starts from its manifest and takes in each record's stored bytes, in round and slot order.
import { createHash } from "node:crypto";
import { fromBinary } from "@bufbuild/protobuf";
import type { Tables } from "../../libs/db/database.ts";
import { decodeRecord, RoundDigest, roundStart } from "../../libs/domain/record.ts";
import { HuntEventSchema, type RoundClose } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { readRecords, type Schema } from "./store.ts";

const PAGE = 500;

export interface Seal {
  closedRounds: number;
  sealedRounds: number;
  head: string;
  lackingSlots: number[];
}

const link = (head: string, data: string | Uint8Array): string =>
  createHash("sha256").update(head).update(data).digest("hex");

/** The head after a round, or the slots that keep it from being sealed. */
async function chainRound(
  tables: Tables<Schema>,
  huntId: string,
  round: number,
  close: RoundClose,
  previous: string,
): Promise<string | number[]> {
  const digest = new RoundDigest();
  const start = roundStart(round);
  const present = new Set<number>();
  let head = previous;
  for (let from = start; from < start + close.count; from += PAGE) {
    const to = Math.min(from + PAGE, start + close.count);
    for (const row of await tables.query((db) => readRecords(db, { huntId, from, to, limit: PAGE }))) {
      present.add(row.position - start);
      digest.add(decodeRecord(row.record));
      head = link(head, row.record);
    }
  }
  const slots = Array.from({ length: close.count }, (_, slot) => slot);
  if (present.size < close.count) return slots.filter((slot) => !present.has(slot));
  // With a wrong digest there is no telling which record differs.
  return digest.finish() === close.digest ? head : slots;
}

export async function sealHunt(tables: Tables<Schema>, huntId: string): Promise<Seal> {
  const [hunt, last] = await tables.query(
    async (db) =>
      [
        await db.selectFrom("audit_hunts").select("event").where("hunt_id", "=", huntId).executeTakeFirst(),
        await db
          .selectFrom("audit_seals")
          .selectAll()
          .where("hunt_id", "=", huntId)
          .orderBy("round", "desc")
          .limit(1)
          .executeTakeFirst(),
      ] as const,
  );
  if (!hunt) return { closedRounds: 0, sealedRounds: 0, head: "", lackingSlots: [] };
  const { manifest, closedRounds } = fromBinary(HuntEventSchema, hunt.event);
  const seal: Seal = {
    closedRounds: closedRounds.length,
    sealedRounds: last ? last.round + 1 : 0,
    head: last?.head ?? link("", manifest),
    lackingSlots: [],
  };
  for (let round = seal.sealedRounds; round < closedRounds.length; round++) {
    const head = await chainRound(tables, huntId, round, closedRounds[round]!, seal.head);
    if (typeof head !== "string") return { ...seal, lackingSlots: head };
    await tables.query((db) =>
      db
        .insertInto("audit_seals")
        .values({ hunt_id: huntId, round, head })
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
    Object.assign(seal, { head, sealedRounds: round + 1 });
  }
  return seal;
}
