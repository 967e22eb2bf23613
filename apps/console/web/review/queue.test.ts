import { expect, test } from "vitest";
import { sleep } from "../../../../libs/async.ts";
import { Fault } from "../../../../libs/errors.ts";
import { QueueFilter, ReviewService } from "../../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { createClient, implement } from "../../../../libs/rpc/route.ts";
import { Queue } from "./queue.ts";

const { REAL_ERROR, BAD_QUESTION, WITHDRAWN } = ReviewMark;

/** A server whose earlier calls are the slower, and that can be taken down. */
async function open(size) {
  const server = { stored: new Map(), down: false, waitMs: 12 };
  const { transport } = implement(ReviewService, {
    countReviews: async () => ({ queued: size, unreviewed: size }),
    async listQueue({ pageSize, pageToken }) {
      const [from, to] = [Number(pageToken), Math.min(size, Number(pageToken) + pageSize)];
      const records = Array.from({ length: to - from }, (_, i) => ({ slot: from + i }));
      return { records, nextPageToken: to < size ? String(to) : "" };
    },
    async reviewRecord({ slot, mark, note }) {
      server.waitMs /= 2;
      await sleep(server.waitMs);
      if (server.down) throw new Fault("unavailable", "Down.");
      if (mark === WITHDRAWN) server.stored.delete(slot);
      else server.stored.set(slot, [mark, note]);
      return { review: { mark, note } };
    },
  });
  const queue = await Queue.open(createClient(ReviewService, transport), "hunt", QueueFilter.UNREVIEWED);
  return { server, queue, marks: () => queue.state.value.entries.map(({ review }) => review?.mark) };
}

test("quick decisions are saved in order, and undo brings back what each replaced", async () => {
  const { server, queue, marks } = await open(3);
  queue.decide({ mark: REAL_ERROR, note: "first thought" });
  queue.decide({ mark: REAL_ERROR });
  queue.undo();
  queue.move(-1);
  queue.decide({ mark: BAD_QUESTION });
  expect(marks()).toEqual([BAD_QUESTION, undefined, undefined]);
  queue.undo();
  await queue.settled();
  expect([...server.stored]).toEqual([[0, [REAL_ERROR, "first thought"]]]);
  expect(marks()).toEqual([REAL_ERROR, undefined, undefined]);
  expect(queue.state.value).toMatchObject({ cursor: 0, reviewed: 1 });
});

test("decisions that could not be saved are taken back, and the cursor returns to the first", async () => {
  const { server, queue, marks } = await open(4);
  queue.decide({ mark: REAL_ERROR });
  await queue.settled();
  server.down = true;
  queue.decide({ mark: REAL_ERROR });
  queue.decide({ mark: BAD_QUESTION });
  await queue.settled();
  expect(marks()).toEqual([REAL_ERROR, undefined, undefined, undefined]);
  expect(queue.state.value).toMatchObject({ cursor: 1, reviewed: 1, error: { code: "unavailable" } });
});

test("a long queue is read as the cursor nears its end, each record once", async () => {
  const { queue } = await open(120);
  expect(queue.state.value.entries).toHaveLength(50);
  for (let step = 0; step < 15; step++) {
    queue.move(5);
    queue.move(5);
    await sleep(0);
  }
  expect(queue.state.value.entries.map(({ record }) => record.slot)).toEqual([...Array(120).keys()]);
  expect(queue.state.value.cursor).toBe(119);
});
