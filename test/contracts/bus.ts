import { isDeepStrictEqual } from "node:util";
import { create } from "@bufbuild/protobuf";
import { afterEach, beforeEach, expect, test } from "vitest";
import { sleep } from "../../libs/async.ts";
import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { Fault } from "../../libs/errors.ts";
import { RecordSchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { until } from "../support/processes.ts";

const slots = (count) => Array.from({ length: count }, (_, slot) => slot);
const records = (count, text = "") =>
  slots(count).map((slot) => create(RecordSchema, { huntId: "h", slot, reply: { text } }));
const sorted = (numbers) => [...numbers].sort((a, b) => a - b);

/** `open` gives a bus that no other test has used. */
export function busContract(open: () => Bus): void {
  let bus: Bus;
  let subscriptions: Subscription[];
  const subscribe = (topic, group, handler) =>
    subscriptions[subscriptions.push(bus.subscribe(topic, group, handler)) - 1];
  const collect = (group) => {
    const seen = [];
    subscribe(topics.replies, group, async (batch) => void seen.push(...batch.map(({ slot }) => slot)));
    return seen;
  };
  beforeEach(() => {
    bus = open();
    subscriptions = [];
  });
  afterEach(async () => {
    await Promise.all(subscriptions.map((subscription) => subscription.stop()));
    await bus.close();
  });

  test("each group gets every message, however large the batch", async () => {
    const [one, two, other] = [collect("shared"), collect("shared"), collect("other")];
    await bus.publish(topics.replies, records(1200, "x".repeat(2000)));
    await until("all", () => new Set([...one, ...two]).size === 1200 && other.length >= 1200);
    expect(sorted(new Set(other))).toEqual(slots(1200));
    expect(one.length + two.length).toBeLessThan(2400);
  });

  test("work waits through an outage, and is no dead letter", async () => {
    const [seen, letters] = [[], []];
    let failures = 3;
    subscribe(topics.deadLetters, "watch", async (batch) => void letters.push(...batch));
    subscribe(topics.replies, "judge", async (batch) => {
      if (failures-- > 0) throw new Fault("unavailable", "down");
      seen.push(...batch.map(({ slot }) => slot));
    });
    await bus.publish(topics.replies, records(10));
    await until("all", () => seen.length >= 10);
    expect(sorted(seen)).toEqual(slots(10));
    expect(letters).toEqual([]);
  });

  test("a poison message becomes a dead letter, and its neighbours are handled", async () => {
    const [seen, letters] = [[], []];
    subscribe(topics.deadLetters, "watch", async (batch) => void letters.push(...batch));
    subscribe(topics.replies, "judge", async (batch) => {
      if (batch.some(({ slot }) => slot === 7)) throw new Error("cannot read 7");
      seen.push(...batch.map(({ slot }) => slot));
    });
    await bus.publish(topics.replies, records(20));
    await until("all", () => seen.length >= 19 && letters.length > 0);
    expect(sorted(seen)).toEqual(slots(20).filter((slot) => slot !== 7));
    expect(letters).toMatchObject([{ topic: "replies", consumer: "judge", key: "h/0/7", error: "cannot read 7" }]);
  });

  test("lag counts what each group has yet to handle, even a group with no subscriber", async () => {
    const lagIs = (expected) => async () =>
      isDeepStrictEqual(
        Object.fromEntries((await bus.lag()).map((each) => [`${each.group} ${each.topic}`, each.messages])),
        expected,
      );
    let refused = 0;
    collect("quick");
    const stuck = subscribe(topics.replies, "stuck", async () => {
      throw new Fault("unavailable", `down ${++refused} times`);
    });
    await bus.publish(topics.replies, records(12));
    await until("a refusal", () => refused > 0);
    await until("one group to lag", lagIs({ "quick replies": 0, "stuck replies": 12 }));
    await stuck.stop();
    await bus.publish(topics.replies, records(3));
    await until("its lag to grow", lagIs({ "quick replies": 0, "stuck replies": 15 }));
  });

  test("what one subscriber could not store goes to the next, and what it stored does not", async () => {
    let [stored, refused, down] = [0, 0, false];
    const first = subscribe(topics.replies, "judge", async (batch) => {
      if (down && ++refused) throw new Fault("unavailable", "down");
      stored += batch.length;
    });
    await bus.publish(topics.replies, records(8).slice(0, 5));
    await until("the first five", () => stored === 5);
    down = true;
    await bus.publish(topics.replies, records(8).slice(5));
    await until("a refusal", () => refused > 0);
    await first.stop();
    const seen = collect("judge");
    await until("the rest", () => seen.length >= 3);
    await sleep(300);
    expect(sorted(seen)).toEqual([5, 6, 7]);
  });
}
