// A hunt decodes each record several times, so the two costly parts of that are avoided here.
import { create, fromBinary, mergeFromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import {
  type JudgeSettings,
  JudgeSettingsSchema,
  type Record,
  RecordSchema,
} from "../proto/halluhunter/common/v1/record_pb.ts";
import { blankQuestion } from "./question.ts";

const [QUESTION, JUDGE] = [RecordSchema.field.question.number, RecordSchema.field.judge.number];

let last = { bytes: new Uint8Array(), settings: create(JudgeSettingsSchema) };

/** A hunt's records have the same settings, which are a third of their fields. */
function settingsIn(bytes: Uint8Array): JudgeSettings {
  let same = bytes.length === last.bytes.length;
  for (let i = 0; same && i < bytes.length; i++) same = bytes[i] === last.bytes[i];
  if (!same) last = { bytes: Uint8Array.from(bytes), settings: Object.freeze(fromBinary(JudgeSettingsSchema, bytes)) };
  return last.settings;
}

/** Records may share one `judge` object, so it is frozen. */
export function decodeRecord(bytes: Uint8Array): Record {
  const record = create(RecordSchema);
  const reader = new BinaryReader(bytes);
  let from = 0;
  while (reader.pos < reader.len) {
    const start = reader.pos;
    const [field, wireType] = reader.tag();
    if (field === JUDGE) {
      mergeFromBinary(RecordSchema, record, bytes.subarray(from, start));
      record.judge = settingsIn(reader.bytes());
      from = reader.pos;
    } else {
      if (field === QUESTION) record.question ??= blankQuestion();
      reader.skip(wireType, field);
    }
  }
  return mergeFromBinary(RecordSchema, record, bytes.subarray(from));
}
