import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { RecordSchema } from "../proto/halluhunter/common/v1/record_pb.ts";
import { givesOneOf } from "./marks.ts";

test.each([
  ["YORK.", "", true],
  ["I believe that it is York.", "York", true],
  ["New York", "New York", false],
  ["Not York, but Leeds", "Leeds", false],
  ["?", "", false],
])("the reply %j, read as %j, gives an accepted answer: %s", (text, choice, gives) => {
  const record = create(RecordSchema, { reply: { text }, verdict: { choice } });
  expect(givesOneOf(record, ["York", "…"])).toBe(gives);
});
