// The retention rule on PostgreSQL, with the services in this process and the calendar moved on by hand.
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { DAY_MS, dayAt } from "../../libs/days.ts";
import { openPostgres } from "../../libs/db/postgres.ts";
import { CHOICES, launch, right } from "../regression/support.ts";
import { scratch, until } from "../support/processes.ts";
import { mustSkip, Servers, whyNoServers } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";

const TABLES = ["audit_records", "evaluator_outcomes"];
const SETTINGS = { graph: "world", types: CHOICES, rounds: 1, questions: 6, judge: { noAppeal: true } };
const FIRST_DAY = Date.now() - 60 * DAY_MS;

describe.skipIf(mustSkip("retention on PostgreSQL", whyNoServers()))("retention on PostgreSQL", () => {
  const folder = scratch();
  let servers: Servers;
  let stop = async () => {};
  beforeAll(async () => {
    servers = await (await Servers.prepare()).start(["postgres"]);
  });
  afterEach(async () => {
    await stop();
    vi.useRealTimers();
  });
  afterAll(() => servers.remove());

  const partitions = (day) => TABLES.map((table) => `${table}_${dayAt(FIRST_DAY + day * DAY_MS).replaceAll("-", "")}`);
  const exist = async (names) =>
    (await servers.sql(`select 1 from pg_tables where tablename in ('${names.join("','")}')`)).length;
  /** The tables that hold a hunt's rows. */
  const holding = async (id) => {
    const selects = TABLES.map(
      (table) => `select tableoid::regclass::text as name from ${table} where hunt_id = '${id}'`,
    );
    return (await servers.sql(`${selects.join(" union ")} order by 1`)).map(({ name }) => name);
  };

  /** Starts the services afresh on that day, which runs the rule. */
  async function onDay(day) {
    await stop();
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true, now: FIRST_DAY + day * DAY_MS });
    const database = openPostgres({ ...servers.postgres, leaseMs: 30_000 });
    const running = await launch(folder, { adoptsAll: true, retentionDays: 30 }, { database: async () => database });
    stop = () => running.system.stop().then(() => database.close());
    await until("the next partitions", async () => (await exist(partitions(day + 2))) === 2);
    return running;
  }

  test("a partition is dropped when all its hunts have expired, and a kept hunt's neighbours are deleted by row", async () => {
    const first = await onDay(0);
    await first.importGraph(writeWorld(folder, 100));
    await first.run("before", right, SETTINGS);
    expect(await holding("before")).toEqual(TABLES);
    // As if release 0.1.0 had stored it.
    for (const table of TABLES) await servers.sql(`delete from ${table}_places`);

    const second = await onDay(2);
    for (const id of ["old", "mistake"]) await second.run(id, right, SETTINGS);
    for await (const _ of second.api.rejudging.rejudgeHunt({ id: "before" }));
    expect([await holding("before"), await holding("mistake")]).toEqual([TABLES, partitions(2)]);
    await second.api.deletions.deleteHunt({ id: "mistake" });
    expect(await holding("mistake")).toEqual([]);

    const third = await onDay(4);
    for (const id of ["baseline", "neighbour"]) await third.run(id, right, SETTINGS);
    await third.api.gates.approveBaseline({ name: "main", huntId: "baseline" });

    await onDay(33);
    await until("the drop", async () => (await exist(partitions(2))) === 0);
    expect(await holding("before")).toEqual([]);

    const { api } = await onDay(35);
    await expect(api.records.listRecords({ huntId: "neighbour" })).rejects.toThrow("was deleted");
    expect(await holding("neighbour")).toEqual(partitions(4));

    const last = await onDay(38);
    await until("the neighbour's rows to go", async () => (await holding("neighbour")).length === 0);
    expect(await holding("baseline")).toEqual(partitions(4));
    expect((await last.api.records.listRecords({ huntId: "baseline" })).records).toHaveLength(6);
    for (const huntId of ["baseline", "old"])
      for await (const { damage } of last.api.trails.verifyTrail({ huntId })) expect(damage).toBe("");
  });
});
