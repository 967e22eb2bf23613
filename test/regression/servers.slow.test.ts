// Schedules and webhooks: on SQLite, and with two evaluators on one PostgreSQL.
import { create } from "@bufbuild/protobuf";
import { sql } from "kysely";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openPostgres } from "../../libs/db/postgres.ts";
import { WEBHOOK_EVENTS } from "../../libs/domain/regression.ts";
import { FiringOutcome, ScheduleSchema } from "../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { DeliveryState } from "../../libs/proto/halluhunter/evaluator/v1/webhook_pb.ts";
import { halluhunter } from "../support/cli.ts";
import { scratch, until } from "../support/processes.ts";
import { mustSkip, Servers, whyNoServers } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";
import { CHOICES, launch, Receiver, right, target, wrong } from "./support.ts";

const KEY = Buffer.alloc(32, "secret");
const SETTINGS = { graph: "world", target: "app", types: CHOICES, rounds: 1, questions: 6 };
/** So rare that only a test makes it due. */
const LEAP_DAY = "7 3 29 2 *";
const DAY_MS = 86_400_000;

function twoEvaluators(openPorts: () => Promise<object>) {
  const folder = scratch();
  const receiver = new Receiver();
  let one: Awaited<ReturnType<typeof launch>>;
  let two: typeof one;
  let tuning: object;
  const launchSecond = (more = {}) =>
    launch(
      folder,
      { ...tuning, ...more },
      { ...one.mode, elsewhere: () => one.system.transport, close: async () => {} },
      ["evaluator"],
    );
  const execute = async (statement) => statement.execute((await one.mode.database()).kysely);
  const status = async (name) =>
    (await two.api.schedules.listSchedules({})).schedules.find(({ schedule }) => schedule.name === name);
  const huntsOf = async (name) =>
    (await one.api.hunts.listHunts({})).hunts.filter(({ id }) => id.startsWith(`${name}-`));
  const deliveries = async (id) =>
    (await two.api.webhooks.listDeliveries({})).deliveries.filter(({ huntId }) => huntId === id);
  const makeDue = (name) =>
    execute(
      sql`update evaluator_schedules set next_at = ${Date.now() - 3000 * DAY_MS}, last_outcome = 0 where name = ${name}`,
    );
  const fired = (name) => until("a firing", async () => ((await status(name)).lastOutcome ? status(name) : undefined));

  beforeAll(async () => {
    await receiver.start();
    tuning = {
      adoptsAll: true,
      schedules: [
        create(ScheduleSchema, {
          name: "nightly",
          cron: LEAP_DAY,
          settings: { ...SETTINGS, questions: 20, gate: { minAccuracy: 0.5 } },
        }),
      ],
      webhooks: () => [{ name: "team", url: receiver.url, key: KEY, events: WEBHOOK_EVENTS }],
    };
    one = await launch(folder, tuning, await openPorts());
    two = await launchSecond();
    await one.importGraph(writeWorld(folder, 30));
    await until("the config's schedule", () => status("nightly"));
  });
  afterAll(async () => {
    await two.system.stop();
    await one.system.stop();
    receiver.stop();
  });

  test("missed times fire once, none overlaps a running hunt, and the news arrives signed", async () => {
    let release: () => void;
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    target.reply = (question) => held.then(() => wrong(question));
    await makeDue("nightly");
    const { lastHuntId, nextTime } = await fired("nightly");
    expect(Number(nextTime.seconds) * 1000).toBeGreaterThan(Date.now());
    await makeDue("nightly");
    expect(await fired("nightly")).toMatchObject({ lastOutcome: FiringOutcome.SKIPPED, lastHuntId });
    release();
    await until(
      "two deliveries",
      async () => (await deliveries(lastHuntId)).filter(({ state }) => state === DeliveryState.DELIVERED).length === 2,
    );

    expect(await huntsOf("nightly")).toMatchObject([{ id: lastHuntId, startedBy: "schedule nightly" }]);
    const verifier = new Webhook(`whsec_${KEY.toString("base64")}`);
    const events = receiver.requests.map(({ body, headers }) => verifier.verify(body, headers));
    expect(events.map(({ type }) => type).sort()).toEqual(["gate.failed", "hunt.finished"]);
    expect(events[0].data).toMatchObject({ hunt: { id: lastHuntId }, gate: { state: "GATE_STATE_FAILED" } });
  });

  test("a firing that a dead replica had claimed is carried out once, and a refused one is told", async () => {
    target.reply = right;
    await one.api.suites.createSuite({ name: "gone", settings: SETTINGS });
    await one.api.schedules.setSchedule({ schedule: { name: "weekly", cron: LEAP_DAY, settings: SETTINGS } });
    await one.api.schedules.setSchedule({
      schedule: { name: "stale", cron: LEAP_DAY, settings: { target: "app", suite: "gone" } },
    });
    await one.api.suites.deleteSuite({ name: "gone" });
    await execute(
      sql`update evaluator_schedules set firing_at = ${Date.parse("2026-01-31T02:30Z")} where name = 'weekly'`,
    );
    await makeDue("stale");
    expect((await fired("weekly")).lastHuntId).toBe("weekly-20260131-0230");
    expect(await huntsOf("weekly")).toHaveLength(1);
    expect(await fired("stale")).toMatchObject({
      lastOutcome: FiringOutcome.FAILED,
      lastReason: expect.stringContaining("no suite"),
    });
    await until(
      "every delivery",
      async () =>
        (await deliveries("weekly-20260131-0230"))[0]?.state === DeliveryState.DELIVERED &&
        (await deliveries(""))[0]?.state === DeliveryState.DELIVERED,
    );
    expect(receiver.events.filter(({ type }) => type === "schedule.failed")).toMatchObject([
      { data: { schedule: "stale" } },
    ]);
  });

  test("a delivery that fails is sent again under its id, and no redirect is followed", async () => {
    receiver.requests.length = 0;
    receiver.status = 307;
    const refuses = () => 5 as never;
    await one.run("paused", refuses, SETTINGS);
    await until("a failed attempt", async () => (await deliveries("paused"))[0]?.error.includes("307"));
    receiver.status = 200;
    await execute(sql`update evaluator_deliveries set due_at = 0`);
    await until("the delivery", async () => (await deliveries("paused"))[0].state === DeliveryState.DELIVERED);
    const [{ id, attempts, event }] = await deliveries("paused");
    expect(event).toBe("hunt.paused");
    expect(attempts).toBeGreaterThan(1);
    expect(receiver.requests.map(({ path, headers }) => [path, headers["webhook-id"]])).toEqual(
      Array(attempts).fill(["/hook", id]),
    );
  });

  test("a pending delivery outlives its hunt until it is taken", async () => {
    receiver.status = 503;
    await one.run("deleted", right, SETTINGS);
    await until("a failed attempt", async () => (await deliveries("deleted"))[0]?.error.includes("503"));
    await one.api.deletions.deleteHunt({ id: "deleted" });
    expect(await deliveries("deleted")).toMatchObject([{ state: DeliveryState.PENDING }]);
    receiver.requests.length = 0;
    receiver.status = 200;
    await execute(sql`update evaluator_deliveries set due_at = 0`);
    await until("the delivery to go", async () => (await deliveries("deleted")).length === 0);
    expect(receiver.events).toContainEqual(
      expect.objectContaining({ data: { hunt: expect.objectContaining({ id: "deleted" }) } }),
    );
  });

  test("the config's schedules are the operator's alone, and a bad one is refused at once", async () => {
    const set = (change) =>
      one.api.schedules.setSchedule({ schedule: { name: "new", cron: LEAP_DAY, settings: SETTINGS, ...change } });
    await expect(set({ name: "nightly" })).rejects.toThrow("config");
    await expect(one.api.schedules.deleteSchedule({ name: "nightly" })).rejects.toThrow("config");
    await expect(set({ settings: { ...SETTINGS, graph: "world@1" } })).rejects.toThrow("newest");
    await expect(set({ settings: { ...SETTINGS, target: "other" } })).rejects.toThrow("other");
    await two.system.stop();
    two = await launchSecond({ schedules: [] });
    await until("the schedule to go", async () => !(await status("nightly")));
    expect(await status("weekly")).toBeDefined();
  });
}

test("the list of schedules shows a failed gate, until its hunt is deleted", async () => {
  const folder = scratch();
  const { api, mode, system, ended, importGraph } = await launch(folder, { adoptsAll: true });
  onTestFinished(() => system.stop());
  await importGraph(writeWorld(folder, 30));
  target.reply = wrong;
  const settings = { ...SETTINGS, questions: 20, gate: { minAccuracy: 0.5 } };
  await api.schedules.setSchedule({ schedule: { name: "nightly", cron: LEAP_DAY, settings } });
  await sql`update evaluator_schedules set next_at = ${Date.now() - DAY_MS}`.execute((await mode.database()).kysely);
  const id = await until("a firing", async () => (await api.schedules.listSchedules({})).schedules[0].lastHuntId);
  await ended(id);
  const listed = async () => (await halluhunter(folder, ["schedule", "list", "--data-dir", "data"])).stdout;
  expect(await listed()).toMatch(new RegExp(`${id} +failed\\n`));
  await api.deletions.deleteHunt({ id });
  expect(await listed()).toMatch(new RegExp(`${id} +–\\n`));
});

describe("on SQLite", () => twoEvaluators(async () => ({})));

describe.skipIf(mustSkip("two evaluators on PostgreSQL", whyNoServers()))("on PostgreSQL", () => {
  let servers: Servers;
  let database: ReturnType<typeof openPostgres>;
  afterAll(async () => {
    await database.close();
    await servers.remove();
  });
  twoEvaluators(async () => {
    servers = await (await Servers.prepare()).start(["postgres"]);
    database = openPostgres(servers.postgres);
    return { database: async () => database };
  });
});
