// Checks the stored records against the digests in a trail that has been verified.
import { addCount } from "../../../libs/collections.ts";
import { decodeRecord, positionOf, roundStart } from "../../../libs/domain/record.ts";
import { verdictKinds } from "../../../libs/domain/words.ts";
import type { RecordDigests } from "../../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { HuntRow } from "../store/hunts.ts";
import { PRIORITY, positionsIn, type RecordRow, recordDigest, storedRows } from "../store/records.ts";
import type { AuditTables } from "../store/schema.ts";
import { decodeEntry, entryRows } from "../store/trail.ts";
import { Damage, ifReadable, place } from "./damage.ts";

/** Below any position that a row can have. */
const LOWEST = -(2 ** 31);

export interface RecordCounts {
  sealedRecords: number;
  unsealedRecords: number;
  verdicts: Record<string, number>;
}

const damaged = (revision: number, position: number, how: string): Damage =>
  new Damage(`Record ${place(position)}${revision ? ` of revision ${revision}` : ""} ${how}.`);

function whatChanged(row: RecordRow): string {
  const own = ifReadable(() => decodeRecord(row.record));
  const moved = own?.huntId === row.hunt_id && positionOf(own) !== row.position;
  return moved ? `was reordered: record ${place(positionOf(own))} is in its place` : "was changed";
}

class Check {
  readonly counts: RecordCounts = { sealedRecords: 0, unsealedRecords: 0, verdicts: {} };
  readonly #tables: AuditTables;
  readonly #hunt: HuntRow;
  /** For each revision, the first position that is not checked yet. */
  readonly #cursors = new Map<number, number>();

  constructor(tables: AuditTables, hunt: HuntRow) {
    this.#tables = tables;
    this.#hunt = hunt;
  }

  async run({ revision, positions, digests }: RecordDigests): Promise<void> {
    const span = {
      huntId: this.#hunt.hunt_id,
      revision,
      from: this.#cursors.get(revision) ?? LOWEST,
      to: positions.at(-1)! + 1,
    };
    this.#cursors.set(revision, span.to);
    let next = 0;
    for await (const rows of storedRows(this.#tables, span)) {
      for (const row of rows) {
        if (row.position > positions[next]!) throw damaged(revision, positions[next]!, "was removed");
        if (row.position < positions[next]!) this.#unsealed(revision, row.position);
        else this.#sealed(row, digests[next++]!);
      }
    }
    if (next < positions.length) throw damaged(revision, positions[next]!, "was removed");
  }

  /** Checks the rows after the last one that the trail covers. */
  async rest(): Promise<void> {
    const huntId = this.#hunt.hunt_id;
    const revisions = await this.#tables.execute((db) =>
      db.selectFrom("audit_records").select("revision").distinct().where("hunt_id", "=", huntId),
    );
    for (const { revision } of revisions) {
      const from = this.#cursors.get(revision) ?? LOWEST;
      for (const position of await positionsIn(this.#tables, { huntId, revision, from }))
        this.#unsealed(revision, position);
    }
  }

  #sealed(row: RecordRow, digest: Uint8Array): void {
    if (!recordDigest(row).equals(digest)) throw damaged(row.revision, row.position, whatChanged(row));
    if (row.revision === 0) this.counts.sealedRecords++;
    const counted = row.revision === this.#hunt.revision && row.priority !== PRIORITY.askedAgain;
    if (counted) addCount(this.counts.verdicts, verdictKinds.word(row.verdict));
  }

  /** An open round has such rows. So may a cancelled hunt, whose last replies came late, and one that is being purged. */
  #unsealed(revision: number, position: number): void {
    const { ended, sealed_rounds } = this.#hunt;
    const open = revision === 0 && ended !== HuntState.FINISHED && position >= roundStart(sealed_rounds);
    if (!open && ended !== HuntState.DELETED) throw damaged(revision, position, "was added outside the trail");
    this.counts.unsealedRecords++;
  }
}

export async function checkRecords(tables: AuditTables, hunt: HuntRow): Promise<RecordCounts> {
  const check = new Check(tables, hunt);
  for await (const row of entryRows(tables, hunt.hunt_id, "records")) {
    if (row.sequence >= hunt.entries) break;
    const { event } = decodeEntry(row);
    if (event.case === "records") await check.run(event.value);
  }
  await check.rest();
  return check.counts;
}
