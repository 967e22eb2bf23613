// The contracts, on Kafka, Neo4j and PostgreSQL, and what only these adapters have to get right.

import { create } from "@bufbuild/protobuf";
import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { sleep } from "../../libs/async.ts";
import { KafkaBus } from "../../libs/bus/kafka.ts";
import { kafkaClient } from "../../libs/bus/kafka-client.ts";
import { topics } from "../../libs/bus/topics.ts";
import { openPostgres } from "../../libs/db/postgres.ts";
import { RecordSchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { Neo4jGraphStore } from "../../services/kg/store/neo4j.ts";
import { busContract } from "../contracts/bus.ts";
import { graphStoreContract, sampleGraph } from "../contracts/graph-store.ts";
import { tablesContract } from "../contracts/tables.ts";
import { until } from "../support/processes.ts";
import { mustSkip, Servers, whyNoServers } from "../support/servers/index.ts";
import { startPgBouncer, whyNoPgBouncer } from "../support/servers/pgbouncer.ts";

describe.skipIf(mustSkip("the contract tests on real servers", whyNoServers()))("on real servers", () => {
  let servers: Servers;
  let buses = 0;
  const stores = [];
  const openStore = () => stores[stores.push(new Neo4jGraphStore(servers.neo4j)) - 1];
  const openBus = () =>
    new KafkaBus({ ...servers.kafka, prefix: `t${buses++}.`, partitions: 3, leaseMs: 6000, log: silentLog });
  beforeAll(async () => {
    servers = await Servers.prepare();
    await servers.start();
  });
  afterAll(async () => {
    await Promise.all(stores.map((store) => store.close()));
    await servers.remove();
  });

  describe("the bus on Kafka", () => busContract(openBus));
  describe("tables in PostgreSQL", () => tablesContract(async () => openPostgres(servers.postgres)));
  describe("graphs in Neo4j", () => graphStoreContract(openStore));

  test.skipIf(mustSkip("the pooler's test", whyNoPgBouncer()))(
    "through PgBouncer, a transaction that stalls still loses its locks",
    async () => {
      const { kysely, close } = openPostgres({ ...(await startPgBouncer(servers.postgres)), leaseMs: 300 });
      const stall = (ms: number) =>
        kysely.transaction().execute(async (db) => {
          await sql`select pg_advisory_xact_lock(${1})`.execute(db);
          await sleep(ms);
          return (await sql`select 1 as one`.execute(db)).rows;
        });
      await expect(stall(1500)).rejects.toMatchObject({ code: "unavailable" });
      expect(await stall(0)).toEqual([{ one: 1 }]);
      await close();
    },
  );

  test("topics that the broker compresses are read", async () => {
    const codecs = ["lz4", "snappy", "zstd", "gzip"];
    const admin = kafkaClient(servers.kafka).admin();
    await admin.connect();
    const compressed = codecs.map((value) => ({
      topic: `${value}.${topics.replies.name}`,
      configEntries: [{ name: "compression.type", value }],
    }));
    await admin.createTopics({ waitForLeaders: false, topics: compressed });
    await admin.disconnect();
    // Enough for several of each codec's blocks.
    const reply = (slot: number) => ({ text: `reply ${slot ** 3} `.repeat(100) });
    const sent = Array.from({ length: 300 }, (_, slot) =>
      create(RecordSchema, { huntId: "h", slot, reply: reply(slot) }),
    );
    await Promise.all(
      codecs.map(async (codec) => {
        const bus = new KafkaBus({
          ...servers.kafka,
          prefix: `${codec}.`,
          partitions: 1,
          leaseMs: 6000,
          log: silentLog,
        });
        const seen = [];
        const subscription = bus.subscribe(topics.replies, "reader", async (batch) => void seen.push(...batch));
        await bus.publish(topics.replies, sent);
        await until(`the messages in ${codec}`, () => seen.length === sent.length, 60_000);
        expect(seen.sort((a, b) => a.slot - b.slot)).toEqual(sent);
        await subscription.stop();
        await bus.close();
      }),
    );
  });

  test("a handler that outlasts the consumer's session keeps its partitions", async () => {
    const bus = openBus();
    const seen = [];
    const subscription = bus.subscribe(topics.replies, "slow", async (batch) => {
      seen.push(...batch.map(({ slot }) => slot));
      if (seen.length === 1) await sleep(8000);
    });
    for (const slot of [0, 1]) {
      await bus.publish(topics.replies, [create(RecordSchema, { huntId: "h", slot })]);
      await until(`message ${slot}`, () => seen.includes(slot));
    }
    await subscription.stop();
    await bus.close();
    expect(seen).toEqual([0, 1]);
  });

  test("a graph can be browsed as nodes and relationships", async () => {
    const { content, version } = sampleGraph("browsed");
    await openStore().save("browsed", version, content);
    const rows = await servers.cypher(
      `MATCH (:GraphName {name: 'browsed'})-[:HAS_VERSION]->(v)
       MATCH (:Entity {copy: v.copy, label: 'Ada Løve'})-[:OCCUPATION]->(job) RETURN job.label AS job ORDER BY job`,
    );
    expect(rows).toEqual([{ job: "poet" }, { job: "smith" }]);
  });

  test("an interrupted import leaves no version, and is swept away later", async () => {
    const { content, version } = sampleGraph("interrupted", 11_000);
    // Some batches of nodes are written, and a later one breaks off.
    const store = openStore();
    await expect(
      store.save("interrupted", version, { ...content, nodes: content.nodes.with(10_500, undefined) }),
    ).rejects.toThrow();
    const [{ copy }] = await servers.cypher(
      "MATCH (i:GraphImport) MATCH (:GraphNode {copy: i.copy, place: 0}) RETURN i.copy AS copy",
    );
    expect(await store.find("interrupted")).toBeUndefined();
    await expect(store.load(version)).rejects.toMatchObject({ code: "not_found" });

    await servers.cypher("MATCH (i:GraphImport) SET i.touched = 1");
    const next = sampleGraph("next");
    await store.save("next", next.version, next.content);
    expect(await servers.cypher("MATCH (n:GraphNode {copy: $copy}) RETURN count(n) AS left", { copy })).toEqual([
      { left: 0 },
    ]);
  });
});
