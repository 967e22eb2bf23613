import { timestampMs } from "@bufbuild/protobuf/wkt";
import { expect, test } from "vitest";
import { statusOf } from "./store.ts";

test("a firing with no outcome yet is the schedule's next time, so that it shows as overdue", () => {
  const next = (firing_at) => timestampMs(statusOf({ schedule: new Uint8Array(), next_at: 9000, firing_at }).nextTime);
  expect([next(1000), next(0)]).toEqual([1000, 9000]);
});
