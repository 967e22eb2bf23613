import { expect, test } from "vitest";
import { checkTiming, nextTime } from "./times.ts";

function times(cron, timeZone, from, count) {
  let at = Date.parse(from);
  return Array.from({ length: count }, () => {
    at = nextTime({ cron, timeZone }, at);
    return new Date(at).toISOString().slice(5, 16);
  });
}

test("a time that the clocks skip fires as they jump, and one that comes twice fires once", () => {
  expect(times("30 2 * * *", "Europe/Berlin", "2027-03-27T00:00Z", 3)).toEqual([
    "03-27T01:30",
    "03-28T01:00",
    "03-29T00:30",
  ]);
  expect(times("30 2 * * *", "Europe/Berlin", "2026-10-25T00:00Z", 2)).toEqual(["10-25T00:30", "10-26T01:30"]);
  // As a server that comes back during the repeated hour sees it.
  expect(times("30 1 * * *", "America/New_York", "2026-11-01T06:10Z", 1)).toEqual(["11-02T06:30"]);
});

test("an hourly schedule keeps its pace while the clocks go back", () => {
  expect(times("0 * * * *", "Europe/Berlin", "2026-10-24T23:30Z", 3)).toEqual([
    "10-25T00:00",
    "10-25T01:00",
    "10-25T02:00",
  ]);
});

test.each([
  ["* * * * * *", "", "five fields"],
  ["2031-05-01T00:00:00", "", "five fields"],
  ["61 * * * *", "", "minute"],
  ["0 0 30 2 *", "", "never comes"],
  ["@daily", "Mars/Olympus", "time-zone"],
])("%s in %s is refused", (cron, timeZone, message) => {
  expect(() => checkTiming({ cron, timeZone })).toThrow(message);
});
