import { create } from "@bufbuild/protobuf";
import { sql } from "kysely";
import { afterEach, expect, test } from "vitest";
import { sleep } from "../../libs/async.ts";
import { type Database, Tables } from "../../libs/db/database.ts";
import { isOutage } from "../../libs/errors.ts";
import { HuntEventSchema, HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { RecordSchema, ReplySchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { AppealLeases } from "../../services/target-gateway/appeal-leases.ts";
import { Hunts } from "../../services/target-gateway/hunts.ts";
import { Ledger } from "../../services/target-gateway/ledger.ts";
import { migrations } from "../../services/target-gateway/schema.ts";
import { Account } from "../../services/target-gateway/spending/account.ts";
import { until } from "../support/processes.ts";

/** `open` gives a new connection to one and the same store. */
export function tablesContract(open: () => Promise<Database>): void {
  const opened = [];
  const connect = async () => opened[opened.push(await open()) - 1];
  afterEach(() => Promise.all(opened.splice(0).map((database) => database.close())));
  const step = (statement) => (db) => sql.raw(statement).execute(db);
  const rows = (tables, statement) => tables.query(async (db) => (await sql.raw(statement).execute(db)).rows);

  test("replicas that start together migrate once; a later release goes on from there; an earlier one refuses", async () => {
    const first = [step("create table steps (n integer)"), step("insert into steps values (1)")];
    const replicas = await Promise.all([1, 2, 3, 4].map(async () => new Tables(await connect(), "steps", first)));
    await Promise.all(replicas.map((tables) => tables.check()));
    const later = new Tables(await connect(), "steps", [...first, step("insert into steps values (2)")]);
    expect(await rows(later, "select n from steps order by n")).toEqual([{ n: 1 }, { n: 2 }]);
    await expect(new Tables(await connect(), "steps", first).check()).rejects.toThrow(/schema 3.*Upgrade/);
  });

  test("a migration that fails leaves nothing behind", async () => {
    const start = step("create table halves (n integer)");
    await expect(new Tables(await connect(), "halves", [start, step("not sql")]).check()).rejects.toThrow();
    expect(await rows(new Tables(await connect(), "halves", [start]), "select * from halves")).toEqual([]);
  });

  test("bytes and large numbers come back as they went in, and a broken rule is no outage", async () => {
    const make = (db, { bytes }) => sql`create table things (id bigint primary key, data ${bytes})`.execute(db);
    const tables = new Tables(await connect(), "things", [make]);
    const thing = { id: 2 ** 45, data: new Uint8Array([9, 0, 255, 1]).subarray(1) };
    const insert = (db, id) =>
      db
        .insertInto("things")
        .values({ ...thing, id })
        .execute();
    await tables.query((db) => insert(db, thing.id));
    const error = await tables
      .transaction((db) => insert(db, 1).then(() => insert(db, thing.id)))
      .catch((each) => each);
    expect(error).toBeInstanceOf(Error);
    expect(isOutage(error)).toBe(false);
    expect((await rows(tables, "select * from things")).map(({ id, data }) => [id, [...data]])).toEqual([
      [2 ** 45, [0, 255, 1]],
    ]);
  });

  const event = (huntId, sequence, state, run = 1) =>
    create(HuntEventSchema, { huntId, sequence, state, run, target: "t", concurrency: 5 });
  const questions = (huntId, count) =>
    Array.from({ length: count }, (_, slot) => create(RecordSchema, { huntId, slot, question: {} }));
  const replied = (record, text) => ({
    record,
    run: 1,
    outcome: { kind: "replied", reply: create(ReplySchema, { text }) },
  });

  async function gateway(leaseMs) {
    const tables = new Tables(await connect(), "target-gateway", migrations);
    const ledger = new Ledger(tables, "bus", leaseMs);
    const order = (huntId, settled, wanted = 0) => {
      const account = new Account(tables, { hunt_id: huntId, budget: "" }, Purpose.TARGET);
      return { huntId, account, settled, wanted };
    };
    return Object.assign(ledger, {
      order,
      hunts: new Hunts(tables, "bus"),
      claim: async (huntId, wanted) => (await ledger.exchange([order(huntId, [], wanted)])).claimed,
      settle: (settled, wanted = 0) => ledger.exchange([order(settled[0].record.huntId, settled, wanted)]),
    });
  }

  test("gateways never claim the same question, nor more than the hunt's concurrency", async () => {
    const ledgers = await Promise.all([1, 2, 3, 4].map(() => gateway(60_000)));
    await ledgers[0].accept(questions("race", 20));
    expect(await ledgers[0].claim("race", 5)).toEqual([]);
    await ledgers[0].hunts.applyEvent(event("race", 1, HuntState.RUNNING));
    const claimed = (await Promise.all(ledgers.map((ledger) => ledger.claim("race", 2)))).flat();
    expect(claimed.map(({ slot }) => slot).sort()).toEqual([0, 1, 2, 3, 4]);
  });

  test("a lapsed lease is taken over, the first reply wins, and a repeated question gets that reply", async () => {
    const [slow, quick] = [await gateway(50), await gateway(60_000)];
    await slow.hunts.applyEvent(event("lease", 1, HuntState.RUNNING));
    await slow.accept(questions("lease", 1));
    const [record] = await slow.claim("lease", 1);
    await sleep(100);
    expect(await quick.claim("lease", 1)).toEqual([record]);
    expect((await quick.settle([replied(record, "first\0")])).stored).toHaveLength(1);
    expect(await slow.settle([replied(record, "second")], 1)).toEqual({ stored: [], claimed: [] });
    expect(await slow.accept([record])).toMatchObject([{ reply: { text: "first\0" } }]);
    expect(await quick.claim("lease", 1)).toEqual([]);
    expect(await quick.hunts.find("lease")).toMatchObject({ interrupted_calls: 1 });
  });

  test("gateways make an appeal's call once, and before any new question, within the hunt's concurrency", async () => {
    const ledgers = [await gateway(60_000), await gateway(60_000)];
    const [one, two] = ledgers.map(({ tables }) => new AppealLeases(tables, 60_000, () => {}));
    await ledgers[0].hunts.applyEvent(event("appeal", 1, HuntState.RUNNING));
    await ledgers[0].accept(questions("appeal", 20));
    const claimed = await ledgers[0].claim("appeal", 4);
    const [calls, replies, ends] = [[], new Map(), []];
    const buy = (leases, key) =>
      leases.run(
        "appeal",
        key,
        () => replies.get(key),
        async () => {
          calls.push(key);
          await new Promise((resolve) => ends.push(resolve));
          return replies.set(key, `reply to ${key}`).get(key);
        },
      );
    const first = buy(one, "a");
    await until("the first call", () => calls.length === 1);
    const others = [buy(two, "a"), buy(two, "b")];
    const leased = () => rows(ledgers[0].tables, "select key from gateway_appeal_leases");
    await until("a call that waits", async () => (await leased()).length === 2);
    expect(calls).toEqual(["a"]);

    expect((await ledgers[0].settle([replied(claimed[0], "done")], 1)).claimed).toEqual([]);
    await until("the second call", () => calls.length === 2);
    for (const end of ends) end();
    expect(await Promise.all([first, ...others])).toEqual(["reply to a", "reply to a", "reply to b"]);
    expect(calls).toEqual(["a", "b"]);
    expect(await ledgers[1].claim("appeal", 5)).toHaveLength(2);
  });

  test("a dead gateway's appeal call is made again once its lease runs out", async () => {
    const { tables, hunts } = await gateway(60_000);
    await hunts.applyEvent(event("dead", 1, HuntState.RUNNING));
    const lease = sql`insert into gateway_appeal_leases values ('dead', 'a', 'gone', ${tables.now} + 100, 1)`;
    await tables.query((db) => lease.execute(db));
    const leases = new AppealLeases(tables, 60_000, () => {});
    expect(
      await leases.run(
        "dead",
        "a",
        () => undefined,
        async () => "bought",
      ),
    ).toBe("bought");
  });

  test("one exchange serves many hunts, and a closed round's replies are dropped and never asked for again", async () => {
    const ledger = await gateway(60_000);
    const ids = ["one", "two"];
    for (const id of ids) await ledger.hunts.applyEvent(event(id, 1, HuntState.RUNNING));
    await ledger.accept(ids.flatMap((id) => questions(id, 3)));
    const { claimed } = await ledger.exchange(ids.map((id) => ledger.order(id, [], 3)));
    const repliesOf = (id) => claimed.filter(({ huntId }) => huntId === id).map((record) => replied(record, id));
    expect((await ledger.exchange(ids.map((id) => ledger.order(id, repliesOf(id))))).stored).toHaveLength(6);

    await ledger.hunts.applyEvent({ ...event("one", 2, HuntState.RUNNING), closedRounds: [{} as never] });
    const again = await ledger.accept(ids.flatMap((id) => questions(id, 3)));
    expect(again.map(({ reply }) => reply.text)).toEqual(["two", "two", "two"]);
    expect(await ledger.claim("one", 3)).toEqual([]);
    const kept = () => rows(ledger.tables, "select position from gateway_replies where hunt_id = 'one'");
    expect(await kept()).toEqual([{ position: 0 }]);
    await ledger.hunts.applyEvent({ ...event("one", 3, HuntState.FINISHED), closedRounds: [{} as never] });
    expect(await kept()).toEqual([]);
  });

  test("an appeal waits while a later round has a few questions left to send", async () => {
    const ledger = await gateway(60_000);
    const leases = new AppealLeases(ledger.tables, 60_000, () => {});
    const yielding = () => leases.yieldToQuestions("ending", new AbortController().signal);
    const later = questions("ending", 26).map((record) => ({ ...record, round: 1 }));
    await ledger.hunts.applyEvent({ ...event("ending", 1, HuntState.RUNNING), closedRounds: [{} as never] });
    await ledger.accept(later);
    await yielding();
    await ledger.claim("ending", 1);
    const waiting = yielding().then(() => "goes on");
    expect(await Promise.race([waiting, sleep(150)])).toBeUndefined();
    await ledger.hunts.applyEvent(event("ending", 2, HuntState.PAUSED));
    expect(await waiting).toBe("goes on");
  });

  test("an event that arrives late changes nothing", async () => {
    const ledger = await gateway(60_000);
    await ledger.accept(questions("order", 1));
    await ledger.hunts.applyEvent(event("order", 2, HuntState.PAUSED));
    await ledger.hunts.applyEvent(event("order", 1, HuntState.RUNNING));
    expect(await ledger.claim("order", 1)).toEqual([]);
    await ledger.hunts.applyEvent(event("order", 3, HuntState.RUNNING, 2));
    expect(await ledger.claim("order", 1)).toHaveLength(1);
  });
}
