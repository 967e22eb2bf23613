import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import fc from "fast-check";
import { expect, test } from "vitest";
import { QuestionSchema, RecordSchema } from "../proto/halluhunter/common/v1/record_pb.ts";
import { decodeRecord } from "./decode-record.ts";
import { blankQuestion } from "./question.ts";

const text = fc.string({ unit: "grapheme", maxLength: 8 });
const part = (fields) => fc.option(fc.record(fields), { nil: undefined });
const records = fc.record({
  huntId: text,
  slot: fc.nat(1000),
  question: part({ prompt: text, options: fc.array(text), subjectFame: fc.option(fc.nat(20), { nil: undefined }) }),
  judge: part({ method: fc.constantFrom("", "exact", "bleu1", "cascade"), noAppeal: fc.boolean() }),
  reply: part({ text }),
});

test("a blank question has every field that the schema gives one", () => {
  expect(blankQuestion()).toStrictEqual(create(QuestionSchema));
});

test("records decode as the library decodes them, whatever came before", () => {
  const agrees = fc.property(records, (record) => {
    const bytes = toBinary(RecordSchema, create(RecordSchema, record));
    expect(decodeRecord(bytes)).toStrictEqual(fromBinary(RecordSchema, bytes));
  });
  fc.assert(agrees, { seed: 1, numRuns: 300 });
});

test("a record that is cut short is refused", () => {
  const bytes = toBinary(
    RecordSchema,
    create(RecordSchema, { question: { prompt: "Is it?" }, judge: { method: "exact" } }),
  );
  for (const length of [4, bytes.length - 1]) expect(() => decodeRecord(bytes.subarray(0, length))).toThrow();
});
