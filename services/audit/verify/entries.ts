// Replays a trail from its start, and checks everything derived from it except the records.
import { isDeepStrictEqual } from "node:util";
import { getOrAdd } from "../../../libs/collections.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { eventOf, type HuntRow } from "../store/hunts.ts";
import { type ReviewRow, reviewRow } from "../store/reviews.ts";
import type { AuditTables } from "../store/schema.ts";
import { advance, decodeEntry, EMPTY_TRAIL, entryDigest, entryRows, type TrailState } from "../store/trail.ts";
import { Damage, ifReadable, place } from "./damage.ts";

interface Replay {
  state: TrailState;
  manifest: string;
  reviews: ReviewRow[];
  /** The requested heads that do not occur in the trail. */
  unmet: string[];
}

async function replay(tables: AuditTables, hunt: HuntRow, heads: string[]): Promise<Replay> {
  const found: Replay = { state: EMPTY_TRAIL, manifest: "", reviews: [], unmet: heads };
  for await (const row of entryRows(tables, hunt.hunt_id)) {
    const { entries } = found.state;
    if (row.sequence !== entries) throw new Damage(`Entry ${entries} of the trail was removed.`);
    const purged = hunt.ended === HuntState.DELETED && row.kind === "records" && row.entry.length === 0;
    const entry = purged || entryDigest(row.entry) === row.digest ? ifReadable(() => decodeEntry(row)) : undefined;
    if (entry) found.state = advance(found.state, row, entry);
    if (!entry || found.state.head !== row.head || !(purged || entry.huntId === hunt.hunt_id)) {
      throw new Damage(`Entry ${entries} of the trail${entries === 0 ? ", the manifest," : ""} was changed or moved.`);
    }
    if (entry.event.case === "started") found.manifest = entry.event.value.manifest;
    if (entry.event.case === "reviewed") found.reviews.push(reviewRow(entry.event.value));
    found.unmet = found.unmet.filter((head) => !row.head.startsWith(head));
  }
  return found;
}

const comparable = (row: ReviewRow | undefined): unknown => row && { ...row, correction: entryDigest(row.correction) };

async function checkReviews(tables: AuditTables, huntId: string, linked: ReviewRow[]): Promise<void> {
  const newest = new Map<number, ReviewRow>();
  for (const row of linked) {
    const earlier = getOrAdd(newest, row.position, () => row);
    if (earlier !== row) earlier.replaced_by ||= row.number;
    newest.set(row.position, row);
  }
  const rows = await tables.execute((db) => db.selectFrom("audit_reviews").selectAll().where("hunt_id", "=", huntId));
  const stored = new Map(rows.map((row) => [`${row.graph} ${row.number}`, row]));
  for (const row of linked) {
    const key = `${row.graph} ${row.number}`;
    if (!isDeepStrictEqual(comparable(stored.get(key)), comparable(row))) {
      throw new Damage(`A review of record ${place(row.position)} was ${stored.has(key) ? "changed" : "removed"}.`);
    }
    stored.delete(key);
  }
  const [added] = stored.values();
  if (added) throw new Damage(`A review of record ${place(added.position)} was added outside the trail.`);
}

export async function checkEntries(tables: AuditTables, hunt: HuntRow, heads: string[]): Promise<void> {
  const { state, manifest, reviews, unmet } = await replay(tables, hunt, heads);
  if (state.entries < hunt.entries) {
    throw new Damage(`The trail's tail was removed, from entry ${state.entries} of its ${hunt.entries} on.`);
  }
  for (const [column, value] of Object.entries(state)) {
    if (hunt[column as keyof TrailState] !== value)
      throw new Damage(`The hunt's "${column}" is not what its trail says.`);
  }
  if (ifReadable(() => eventOf(hunt).manifest) !== manifest) throw new Damage("The manifest was changed.");
  if (unmet.length > 0) {
    throw new Damage(
      `The trail never had the head ${unmet[0]}: it was cut short or rewritten, or that is another hunt's.`,
    );
  }
  await checkReviews(tables, hunt.hunt_id, reviews);
}
