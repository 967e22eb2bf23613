import type { DescMessage } from "@bufbuild/protobuf";
import { passing, recordKey } from "../domain/record.ts";
import {
  DeadLetterSchema,
  type HuntEvent,
  HuntEventSchema,
  HuntState,
} from "../proto/halluhunter/common/v1/event_pb.ts";
import { RecordSchema } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { Topic } from "./bus.ts";

function topic<S extends DescMessage>(name: string, schema: S, key: Topic<S>["key"]): Topic<S> {
  return { name, schema, key };
}

const records = (name: string): Topic<typeof RecordSchema> => ({
  ...topic(name, RecordSchema, recordKey),
  codec: passing,
});

export const topics = {
  questions: records("questions"),
  replies: records("replies"),
  verdicts: records("verdicts"),
  huntEvents: topic("hunt-events", HuntEventSchema, (event) => event.huntId),
  deadLetters: topic("dead-letters", DeadLetterSchema, (letter) => letter.key),
};

/** An event holds its hunt's whole state, so of a batch only the newest of each hunt needs handling. */
export function newestEvents(events: HuntEvent[]): HuntEvent[] {
  // A deletion is final, whatever follows it.
  const isFinal = ({ state }: HuntEvent): number => Number(state === HuntState.DELETED);
  const ordered = events.toSorted((a, b) => isFinal(a) - isFinal(b) || a.sequence - b.sequence);
  return [...new Map(ordered.map((event) => [event.huntId, event])).values()];
}
