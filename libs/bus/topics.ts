import type { DescMessage } from "@bufbuild/protobuf";
import { recordKey } from "../domain/record.ts";
import { DeadLetterSchema, HuntEventSchema } from "../proto/halluhunter/common/v1/event_pb.ts";
import { RecordSchema } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { Topic } from "./bus.ts";

function topic<S extends DescMessage>(name: string, schema: S, key: Topic<S>["key"]): Topic<S> {
  return { name, schema, key };
}

export const topics = {
  questions: topic("questions", RecordSchema, recordKey),
  replies: topic("replies", RecordSchema, recordKey),
  verdicts: topic("verdicts", RecordSchema, recordKey),
  huntEvents: topic("hunt-events", HuntEventSchema, (event) => event.huntId),
  deadLetters: topic("dead-letters", DeadLetterSchema, (letter) => letter.key),
};
