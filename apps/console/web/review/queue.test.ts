import { expect, test } from "vitest";
import { sleep } from "../../../../libs/async.ts";
import { Fault } from "../../../../libs/errors.ts";
import { QueueFilter, ReviewService } from "../../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { createClient, implement } from "../../../../libs/rpc/route.ts";
import { Conflict, Outbox } from "./outbox.ts";
import { Queue } from "./queue.ts";

const { REAL_ERROR, WRONG_VERDICT, BAD_QUESTION, WRONG_FACT, WITHDRAWN } = ReviewMark;

/** A server whose earlier calls are the slower. `faults` says how each of the next saves fails. */
function serve(size) {
  const server = { slots: [...Array(size).keys()], stored: new Map(), faults: [], waitMs: 12, head: 0 };
  const { stored } = server;
  const { transport } = implement(ReviewService, {
    countReviews: async () => ({
      queued: server.slots.length,
      unreviewed: server.slots.length - stored.size,
      head: String(server.head),
    }),
    async listQueue({ filter, pageSize, pageToken, start }) {
      const records = server.slots
        .slice(Math.max(0, server.slots.indexOf(pageToken ? Number(pageToken) : start?.slot)))
        .filter((slot) => filter === QueueFilter.ALL || !stored.has(slot))
        .map((slot) => ({ slot, review: stored.get(slot) }));
      return { records: records.slice(0, pageSize), nextPageToken: String(records[pageSize]?.slot ?? "") };
    },
    async reviewRecord({ slot, mark, note, answer, replaces }) {
      server.waitMs /= 2;
      await sleep(server.waitMs);
      const fault = server.faults.shift();
      if (fault === "down") throw new Fault("unavailable", "Down.");
      if (replaces.reviewer !== (stored.get(slot)?.reviewer ?? "")) throw new Fault("failed_precondition", "Changed.");
      const review = { mark, note, answer, reviewer: `save ${++server.head}` };
      if (mark === WITHDRAWN) stored.delete(slot);
      else stored.set(slot, review);
      if (fault === "response lost") throw new Fault("deadline_exceeded", "Too slow.");
      return { review };
    },
  });
  async function open() {
    const outbox = new Outbox();
    const queue = await Queue.open(createClient(ReviewService, transport), outbox, "hunt", QueueFilter.UNREVIEWED);
    const failures = () => outbox.settled().then(() => outbox.saves.value);
    return { queue, outbox, failures, marks: () => queue.state.value.entries.map(({ review }) => review?.mark) };
  }
  return { server, open, held: () => server.slots.map((slot) => stored.get(slot)?.mark) };
}

test("quick decisions are saved in order, and undo brings back what each replaced", async () => {
  const { server, open, held } = serve(3);
  const { queue, outbox, marks } = await open();
  queue.decide({ mark: REAL_ERROR, note: "first thought" });
  queue.decide({ mark: REAL_ERROR });
  queue.undo();
  queue.move(-1);
  queue.decide({ mark: BAD_QUESTION, note: "" });
  expect(marks()).toEqual([BAD_QUESTION, undefined, undefined]);
  queue.undo();
  expect(queue.state.value.reviewed).toBe(0);
  await outbox.settled();
  expect(server.stored.get(0).note).toBe("first thought");
  expect([marks(), held()]).toEqual(Array(2).fill([REAL_ERROR, undefined, undefined]));
  expect(queue.state.value).toMatchObject({ cursor: 0, reviewed: 1 });
});

test("a failed save leaves the cursor alone, and holds further decisions until it is retried or discarded", async () => {
  const { server, open, held } = serve(5);
  const { queue, outbox, failures, marks } = await open();
  server.faults = ["down", undefined, "down"];
  for (const mark of [REAL_ERROR, BAD_QUESTION, BAD_QUESTION]) queue.decide({ mark });
  const [first, third] = await failures();
  queue.decide({ mark: WRONG_FACT });
  queue.undo();
  expect(queue.state.value).toMatchObject({ cursor: 3, reviewed: 1 });

  outbox.retry(first);
  outbox.discard(third);
  queue.decide({ mark: WRONG_FACT });
  expect(await failures()).toEqual([]);
  expect([marks(), held()]).toEqual(Array(2).fill([REAL_ERROR, BAD_QUESTION, undefined, WRONG_FACT, undefined]));
});

test("a retry of a save whose response was lost is no conflict, and a failed undo can be made again", async () => {
  const { server, open, held } = serve(1);
  const { queue, outbox, failures } = await open();
  server.faults = ["response lost", undefined, "down"];
  queue.decide({ mark: REAL_ERROR });
  outbox.retry((await failures())[0]);
  expect(await failures()).toEqual([]);
  queue.undo();
  outbox.discard((await failures())[0]);
  expect(held()).toEqual([REAL_ERROR]);
  queue.undo();
  expect([await failures(), held()]).toEqual([[], [undefined]]);
});

test.each([false, true])("another's review is replaced only by choice (refreshed: %s)", async (refreshed) => {
  const { server, open } = serve(2);
  const [a, b] = [await open(), await open()];
  a.queue.decide({ mark: WRONG_FACT, note: "See the register" });
  await a.outbox.settled();
  if (refreshed) await b.queue.refresh();
  expect(b.marks()[0]).toBe(refreshed ? WRONG_FACT : undefined);

  b.queue.decide({ mark: REAL_ERROR, note: "" });
  const [save] = await b.failures();
  expect(save.failure).toBeInstanceOf(Conflict);
  expect(server.stored.get(0)).toMatchObject({ mark: WRONG_FACT, note: "See the register" });
  b.outbox.retry(save);
  await b.outbox.settled();
  await a.queue.refresh();
  expect(a.marks()[0]).toBe(REAL_ERROR);
  b.queue.undo();
  await b.outbox.settled();
  expect(server.stored.get(0)).toMatchObject({ mark: WRONG_FACT, note: "See the register" });
});

test("a decision and its quick undo do not withdraw another's review", async () => {
  const { open, held } = serve(1);
  const [a, b] = [await open(), await open()];
  a.queue.decide({ mark: REAL_ERROR });
  await a.outbox.settled();
  b.queue.decide({ mark: REAL_ERROR });
  b.queue.undo();
  const saves = await b.failures();
  expect(saves).toHaveLength(1);
  b.outbox.discard(saves[0]);
  expect([held(), b.marks(), b.queue.state.value.history]).toEqual([[REAL_ERROR], [REAL_ERROR], []]);
});

test("new findings join at the end, even those that sort first", async () => {
  const { server, open } = serve(2);
  const { queue, outbox } = await open();
  queue.decide({ mark: REAL_ERROR });
  await outbox.settled();
  server.slots = [7, 0, 1, 8];
  await queue.refresh();
  expect(queue.state.value.entries.map(({ record }) => record.slot)).toEqual([0, 1, 7, 8]);
  expect(queue.state.value).toMatchObject({ cursor: 1, queued: 4, reviewed: 1 });
});

test("deciding passes over decided findings, and past the end decides nothing", async () => {
  const { open, held } = serve(3);
  const { queue, outbox } = await open();
  queue.move(1);
  for (const mark of [REAL_ERROR, REAL_ERROR, WRONG_FACT]) queue.decide({ mark });
  queue.goTo(0);
  for (const mark of [BAD_QUESTION, WRONG_FACT]) queue.decide({ mark });
  await outbox.settled();
  expect(held()).toEqual([BAD_QUESTION, REAL_ERROR, REAL_ERROR]);
});

test("a note waits for a decision, outlasts an undo, and joins a review without changing the rest", async () => {
  const { server, open } = serve(2);
  const { queue, outbox } = await open();
  queue.typeNote("Checked");
  queue.saveNote();
  queue.decide({ mark: WRONG_FACT });
  queue.undo();
  queue.decide({ mark: WRONG_VERDICT, answer: "NYC" });
  await outbox.settled();
  expect(server.stored.get(0).note).toBe("Checked");
  queue.move(-1);
  queue.typeNote("Checked twice");
  queue.saveNote();
  await outbox.settled();
  expect(server.stored.get(0)).toMatchObject({ mark: WRONG_VERDICT, answer: "NYC", note: "Checked twice" });
  expect(outbox.drafts.value.size).toBe(0);
});

test("a long queue is read as the cursor nears its end, each record once", async () => {
  const { queue } = await serve(120).open();
  expect(queue.state.value.entries).toHaveLength(50);
  for (let step = 0; step < 15; step++) {
    queue.move(5);
    queue.move(5);
    await sleep(0);
  }
  expect(queue.state.value.entries.map(({ record }) => record.slot)).toEqual([...Array(120).keys()]);
  expect(queue.state.value.cursor).toBe(120);
});
