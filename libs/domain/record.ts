import { create, toBinary } from "@bufbuild/protobuf";
import { invalid } from "../errors.ts";
import {
  type Record,
  RecordSchema,
  type Reply,
  type Verdict,
  VerdictKind,
} from "../proto/halluhunter/common/v1/record_pb.ts";
import { isName } from "../rpc/validate.ts";
import { decodeRecord } from "./decode-record.ts";
import { verdictKinds } from "./words.ts";

export const MAX_ROUNDS = 1000;
export const MAX_SLOTS = 1_000_000;

export interface Place {
  round: number;
  slot: number;
}

/** A record's place in its hunt as one number, which sorts in round and slot order. */
export const positionOf = ({ round, slot }: Place): number => round * MAX_SLOTS + slot;

export const roundStart = (round: number): number => round * MAX_SLOTS;

export const recordKey = (record: Record): string => `${record.huntId}/${record.round}/${record.slot}`;

export const encodeRecord = (record: Record): Uint8Array => toBinary(RecordSchema, record);
export { decodeRecord };

/** The encoded form of records that are only passed on, so that no part of one is encoded twice. */
const encoded = new WeakMap<Record, Uint8Array>();

/** Like `encodeRecord` and `decodeRecord`, for a record that is never changed afterwards. */
export const passing = {
  encode: (record: Record): Uint8Array => encoded.get(record) ?? encoded.set(record, encodeRecord(record)).get(record)!,
  decode(bytes: Uint8Array): Record {
    const record = decodeRecord(bytes);
    encoded.set(record, bytes);
    return record;
  },
};

/** The record with its next part. In protobuf, appending a field's bytes to a message sets that field. */
export function withPart(record: Record, part: { reply: Reply } | { verdict: Verdict }): Record {
  const [whole, before] = [{ ...record, ...part }, encoded.get(record)];
  if (!before || record.verdict || (record.reply && "reply" in part)) return whole;
  const added = encodeRecord(create(RecordSchema, part));
  const bytes = new Uint8Array(before.length + added.length);
  bytes.set(before);
  bytes.set(added, before.length);
  encoded.set(whole, bytes);
  return whole;
}

/** The columns by which stores find a record. */
export const keyOf = (record: Record): { hunt_id: string; position: number } => ({
  hunt_id: record.huntId,
  position: positionOf(record),
});

/** Refuses a record that is out of bounds or lacks a part that its consumer needs. */
export function checkRecord(record: Record, ...parts: ("reply" | "verdict")[]): void {
  if (!isName(record.huntId) || record.round >= MAX_ROUNDS || record.slot >= MAX_SLOTS) {
    throw invalid("The record has no valid hunt, round and slot.");
  }
  for (const part of ["question", ...parts] as const) {
    if (!record[part]) throw invalid(`Record ${recordKey(record)} has no ${part}.`);
  }
  if (parts.includes("verdict") && !verdictKinds.word(record.verdict!.kind)) {
    throw invalid(`Record ${recordKey(record)} has a verdict of no known kind.`);
  }
}

/** Whether a strategy may learn from it. A disputed reply may be the graph's fault. */
export const steers = (kind: VerdictKind): boolean =>
  kind === VerdictKind.CORRECT || kind === VerdictKind.INCORRECT || kind === VerdictKind.ABSTAINED;

/** Whether it counts toward accuracy. */
export const isGraded = (kind: VerdictKind): boolean => steers(kind) || kind === VerdictKind.DISPUTED;

/** Whether the reply went against the graph, and was not cleared. */
export const isAgainstGraph = (kind: VerdictKind): boolean =>
  kind === VerdictKind.INCORRECT || kind === VerdictKind.DISPUTED;

/** Roughly how much a record adds to a message. Passages may be far longer than the reply. */
export const charsOf = ({ question, reply }: Record): number =>
  reply!.passages.reduce((total, { length }) => total + length, question!.prompt.length + reply!.text.length);
