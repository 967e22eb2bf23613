// Many hunts at once, in one process: what waiting costs, how replicas share them, and what is kept.
import { statSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, onTestFinished, test, vi } from "vitest";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { sleep } from "../../libs/async.ts";
import { topics } from "../../libs/bus/topics.ts";
import { decodeRecord, encodeRecord } from "../../libs/domain/record.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { CHOICES, launch, right, target } from "../regression/support.ts";
import { scratch, until } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const SETTINGS = { graph: "world", target: "app", types: CHOICES, rounds: 1, questions: 4, judge: { noAppeal: true } };

async function setUp(tuning = {}) {
  const folder = scratch();
  const one = await launch(folder, tuning);
  const stop = vi.fn(() => one.system.stop());
  onTestFinished(() => (stop.mock.calls.length > 0 ? undefined : stop()));
  await one.importGraph(writeWorld(folder, 200));
  const { kysely } = await one.mode.database();
  const rows = async (statement) => (await sql.raw<Record<string, never>>(statement).execute(kysely)).rows;
  const addEvaluator = async () => {
    const ports = { ...one.mode, elsewhere: () => one.system.transport, close: async () => {} };
    const other = await launch(
      folder,
      tuning,
      ports,
      SERVICE_NAMES.filter((name) => name === "evaluator"),
    );
    onTestFinished(() => other.system.stop());
  };
  return { ...one, folder, kysely, rows, addEvaluator, stop };
}

test("waiting hunts share their queries, a new replica takes half of them, and no question is asked twice", async () => {
  const { api, kysely, rows, addEvaluator, ended } = await setUp({ adoptsAll: true, leaseSeconds: 6 });
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  Object.assign(target, { asked: [], reply: (question) => held.then(() => right(question)) });
  const ids = Array.from({ length: 20 }, (_, i) => `hunt-${i}`);
  for (const id of ids) await api.hunts.startHunt({ id, settings: SETTINGS });
  const ends = ids.map(ended);
  await until("every call", () => target.asked.length === 80);
  await sleep(1500);

  const statements = vi.spyOn(kysely.getExecutor(), "executeQuery");
  const started = performance.now();
  await sleep(2500);
  expect(statements.mock.calls.length).toBeGreaterThan(0);
  expect((1000 * statements.mock.calls.length) / (performance.now() - started)).toBeLessThan(20);

  await addEvaluator();
  const loads = async () => (await rows("select count(*) as n from evaluator_hunts group by owner")).map(({ n }) => n);
  await until("an even share", async () => (await loads()).join() === "10,10");
  release();
  for (const hunt of await Promise.all(ends)) expect(hunt).toMatchObject({ state: HuntState.FINISHED, judged: 4 });
  expect(target.asked).toHaveLength(80);
});

test("while replies go nowhere only a few questions are sent again, and then the hunt recovers", async () => {
  const { mode, run } = await setUp({ leaseSeconds: 0.6 });
  const bus = await mode.bus();
  const publish = bus.publish.bind(bus);
  const sent: number[] = [];
  vi.spyOn(bus, "publish").mockImplementation(async (topic, messages) => {
    if (topic.name === topics.questions.name) sent.push(messages.length);
    if (topic.name !== topics.replies.name || sent.length > 3) await publish(topic, messages);
  });
  const { hunt } = await run("lost", right, { ...SETTINGS, questions: 200 });
  expect(hunt).toMatchObject({ state: HuntState.FINISHED, judged: 200 });
  expect(sent.slice(0, 4)).toEqual([200, 10, 10, 10]);
  expect(target.asked).toHaveLength(200);
});

test("a finished hunt's replies are stored once, the file shrinks to that, and an altered copy is not used", async () => {
  const { api, folder, kysely, rows, run, stop } = await setUp();
  const long = (question) => `${right(question)}\n${"-".repeat(8000)}`;
  await run("long", long, { ...SETTINGS, questions: 400 });
  const count = async (table) => (await rows(`select count(*) as n from ${table}`))[0].n;
  await until("the gateway to drop its replies", async () => (await count("gateway_replies")) === 0);
  expect([await count("evaluator_verdicts"), await count("audit_records")]).toEqual([0, 400]);

  await run("short", right, SETTINGS);
  const compare = () => api.comparisons.compareHunts({ a: "long", b: "short" });
  await compare();
  const record = decodeRecord(
    (await rows("select record from audit_records where hunt_id = 'long' and position = 0"))[0].record,
  );
  record.reply.text = "altered";
  await sql`update audit_records set record = ${encodeRecord(record)} where hunt_id = 'long' and position = 0`.execute(
    kysely,
  );
  await expect(compare()).rejects.toThrow(/Round 0 of hunt "long" has changed since it was sealed/);

  await stop();
  expect(statSync(join(folder, "data", "halluhunter.db")).size).toBeLessThan(1.5 * 400 * 8000);
});
