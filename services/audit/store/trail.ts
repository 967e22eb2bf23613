// A hunt's audit trail. Each head is the hash of the head before it, and of one entry's kind and digest.
import { hash } from "node:crypto";
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { type Timestamp, timestampNow } from "@bufbuild/protobuf/wkt";
import type { Kysely } from "kysely";
import { chunks } from "../../../libs/collections.ts";
import { type Entry, EntrySchema } from "../../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { eventOf, type HuntRow, noSuchHunt } from "./hunts.ts";
import { type RecordRow, recordDigest } from "./records.ts";
import type { AuditTables, Schema } from "./schema.ts";

const RECORDS_PER_ENTRY = 500;
const ENTRIES_PER_PAGE = 200;

export type EntryRow = Schema["audit_entries"];
export type TrailEvent = NonNullable<MessageInitShape<typeof EntrySchema>["event"]>;
export type TrailState = Pick<HuntRow, "entries" | "head" | "sealed_rounds" | "revision" | "ended">;

export const EMPTY_TRAIL: TrailState = { entries: 0, head: "", sealed_rounds: 0, revision: 0, ended: 0 };

export const entryDigest = (entry: Uint8Array): string => hash("sha256", entry);

export const decodeEntry = (row: EntryRow): Entry => fromBinary(EntrySchema, row.entry);

/** The trail's state after one more entry. */
export function advance(
  state: TrailState,
  { kind, digest }: Pick<EntryRow, "kind" | "digest">,
  entry: Entry,
): TrailState {
  const { event } = entry;
  const ended = event.case === "ended" ? event.value.state : state.ended;
  return {
    entries: state.entries + 1,
    head: hash("sha256", `${state.head} ${kind} ${digest}`),
    sealed_rounds: state.sealed_rounds + Number(event.case === "round"),
    revision: event.case === "revised" ? event.value.revision : state.revision,
    ended: event.case === "deleted" ? HuntState.DELETED : ended,
  };
}

/** The trail entries with the digests of these rows, which must be of one revision and in order. */
export const recordEvents = (rows: RecordRow[]): TrailEvent[] =>
  [...chunks(rows, RECORDS_PER_ENTRY)].map((run) => ({
    case: "records",
    value: { revision: run[0]!.revision, positions: run.map((row) => row.position), digests: run.map(recordDigest) },
  }));

/** A trail that is locked for one transaction. */
export class OpenTrail {
  readonly db: Kysely<Schema>;
  hunt: HuntRow;

  constructor(db: Kysely<Schema>, hunt: HuntRow) {
    this.db = db;
    this.hunt = hunt;
  }

  async append(events: TrailEvent[], caller = "", time: Timestamp = timestampNow()): Promise<void> {
    const { hunt_id } = this.hunt;
    let state: TrailState = this.hunt;
    const rows = events.map((event): EntryRow => {
      const entry = create(EntrySchema, { huntId: hunt_id, time, caller, event });
      const bytes = toBinary(EntrySchema, entry);
      const row = { hunt_id, sequence: state.entries, kind: event.case!, digest: entryDigest(bytes), entry: bytes };
      state = advance(state, row, entry);
      return { ...row, head: state.head };
    });
    for (const chunk of chunks(rows, ENTRIES_PER_PAGE))
      await this.db.insertInto("audit_entries").values(chunk).execute();
    await this.db.updateTable("audit_hunts").set(state).where("hunt_id", "=", hunt_id).execute();
    this.hunt = { ...this.hunt, ...state };
  }
}

/** Locks a hunt's trail until the transaction ends, and gives it its first entry if it has none. */
export async function lockTrail(db: Kysely<Schema>, huntId: string): Promise<OpenTrail> {
  const hunt = await db
    .updateTable("audit_hunts")
    .set((row) => ({ entries: row.ref("entries") }))
    .where("hunt_id", "=", huntId)
    .returningAll()
    .executeTakeFirst();
  if (!hunt) throw noSuchHunt(huntId);
  const trail = new OpenTrail(db, hunt);
  if (hunt.entries === 0) {
    const { manifest, budget, startedBy, startTime } = eventOf(hunt);
    await trail.append([{ case: "started", value: { manifest, budget } }], startedBy, startTime);
  }
  return trail;
}

export const withTrail = <T>(tables: AuditTables, huntId: string, work: (trail: OpenTrail) => Promise<T>): Promise<T> =>
  tables.transaction(async (db) => work(await lockTrail(db, huntId)));

/** A hunt's entries in order, whatever their numbers. */
export async function* entryRows(tables: AuditTables, huntId: string, kind?: string): AsyncGenerator<EntryRow> {
  for (let after: number | undefined; ; ) {
    const rows = await tables.execute((db) =>
      db
        .selectFrom("audit_entries")
        .selectAll()
        .where("hunt_id", "=", huntId)
        .$if(after !== undefined, (query) => query.where("sequence", ">", after!))
        .$if(kind !== undefined, (query) => query.where("kind", "=", kind!))
        .orderBy("sequence")
        .limit(ENTRIES_PER_PAGE),
    );
    yield* rows;
    if (rows.length < ENTRIES_PER_PAGE) return;
    after = rows.at(-1)!.sequence;
  }
}
