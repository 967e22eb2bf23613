// A cluster whose servers all demand TLS, a client certificate and credentials, with mutual TLS between its services.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { connect } from "node:tls";
import { SignJWT } from "jose";
import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { KafkaBus } from "../../libs/bus/kafka.ts";
import { kafkaClient } from "../../libs/bus/kafka-client.ts";
import { openPostgres } from "../../libs/db/postgres.ts";
import { GraphService } from "../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClient } from "../../libs/rpc/route.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { readTls } from "../../libs/tls.ts";
import { Neo4jClient } from "../../services/kg/store/neo4j-client.ts";
import { read } from "../graphs/support.ts";
import { worldTurtle } from "../graphs/wikidata-world.ts";
import { scrape } from "../monitoring/prometheus.ts";
import { Authority } from "../support/certificates.ts";
import { halluhunter, readRecords, readSummary } from "../support/cli.ts";
import { Cluster } from "../support/cluster.ts";
import { scratch, until } from "../support/processes.ts";
import { mustSkip, Servers } from "../support/servers/index.ts";
import { missingPrograms } from "../support/servers/local.ts";
import { Security } from "../support/servers/security.ts";
import { writeWorld } from "../support/world.ts";

const missing = missingPrograms().join(", ");

describe.skipIf(mustSkip("the secured cluster", missing ? `It needs ${missing}.` : undefined))(
  "a secured cluster",
  () => {
    const security = new Security();
    const stranger = new Authority().issue("stranger");
    const folder = scratch();
    let servers: Servers;
    let cluster: Cluster;
    const run = (...args) => halluhunter(folder, [...args, "--server", cluster.of("evaluator")[0].grpc]);
    const succeed = async (...args) => {
      const { code, stdout, stderr } = await run(...args);
      expect(code, stderr).toBe(0);
      return stdout;
    };

    beforeAll(async () => {
      writeFileSync(join(folder, "oracle.mjs"), "export default async ({ question }) => question.expected;");
      writeFileSync(join(folder, "yes.mjs"), "export default async () => 'Yes';");
      writeFileSync(
        join(folder, "stale.mjs"),
        `export default ({ question: { purpose, expected } }) =>
          purpose === "control" ? expected : { Yes: "No", No: "Yes" }[expected];`,
      );
      const targets = Object.fromEntries(
        ["oracle", "yes", "stale"].map((name) => [name, { "target-module": join(folder, `${name}.mjs`) }]),
      );
      servers = await (await Servers.prepare(security)).start();
      const { ca, cert, key } = security.authority.issue("services", [...SERVICE_NAMES]);
      cluster = await Cluster.prepare(servers, {
        tls: { ca, cert, key },
        replicas: () => 1,
        config: { targets },
      });
      await cluster.start();
    });
    afterAll(async () => {
      await cluster?.stop();
      await servers?.remove();
    });

    test("a graph comes back from Neo4j as the same version, and can be deleted", async () => {
      writeFileSync(join(folder, "w.ttl"), worldTurtle());
      await run("graph", "import", "w.ttl");
      // A new process has nothing in memory.
      await cluster.of("kg")[0].daemon.stop();
      await cluster.start(cluster.of("kg"));
      await until("kg", async () => (await run("graph", "list")).code === 0);
      const { version } = await read({ "w.ttl": worldTurtle() });
      expect((await read({ "e.jsonl": (await run("graph", "export", "w")).stdout })).version).toBe(version);
      expect((await run("graph", "delete", "w")).stdout).toBe(`Deleted w@${version}.\n`);
      expect(await servers.cypher("MATCH (n:GraphNode) RETURN count(n) AS left")).toEqual([{ left: 0 }]);
    });

    test("a hunt reports by domain, and its version cannot be deleted", async () => {
      const flags = ["--target", "oracle", "--types", "yes-no", "--rounds", "1", "--questions", "8", "--out", "out"];
      await run("hunt", "--graph", writeWorld(folder), "--topic", "society", "--id", "h", ...flags);
      expect(readSummary(join(folder, "out")).domains).toMatchObject([{ name: "society", correct: 8 }]);
      expect(await run("graph", "delete", "world")).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('the hunt "h" pins it'),
      });
    });

    test("a regression is gated within a budget, compared, judged again, reviewed, verified and deleted", async () => {
      await succeed("suite", "create", "core", "--graph", "world", "--types", "yes-no", "--count", "40");
      await succeed("hunt", "--suite", "core", "--target", "oracle", "--id", "good");
      await succeed("baseline", "approve", "main", "good");
      const gated = [
        "--suite",
        "core",
        "--target",
        "yes",
        "--baseline",
        "main",
        "--id",
        "bad",
        "--out",
        "bad",
        "--no-appeal",
      ];
      expect(await run("hunt", ...gated, "--budget-calls", "10")).toMatchObject({
        code: 3,
        stderr: expect.stringMatching(/budget/i),
      });
      expect((await run("resume", "bad", "--budget-calls", "1000")).code).toBe(1);
      expect(readSummary(join(folder, "bad"))).toMatchObject({ gate: { state: "failed" }, usage: { calls: 80 } });
      expect(await succeed("compare", "good", "bad")).toContain("20 broke and 0 were mended");

      await succeed("rejudge", "bad", "--judge", "ngram", "--out", "again");
      expect(readSummary(join(folder, "again"))).toMatchObject({ revision: 1, findings: 20 });
      const { round, slot } = readRecords(join(folder, "again")).find(({ verdict }) => verdict === "incorrect");
      await succeed("review", "mark", "bad", "--record", `${round}/${slot}`, "--mark", "bad-question");
      await succeed("audit", "verify");
      expect((await cluster.api.trends.getTrends({})).targets).toEqual(["oracle", "yes"]);

      expect((await run("delete", "good")).code).toBe(2);
      await succeed("delete", "bad");
      for (const table of ["evaluator_verdicts", "gateway_replies", "audit_records"]) {
        await until(
          table,
          async () => (await servers.sql(`select 1 from ${table} where hunt_id = 'bad'`)).length === 0,
        );
      }
    });

    test("a new import keeps its name's mapping and authority, and its changed facts are asked and appealed", async () => {
      const importShop = (rise, ...flags) => {
        const names = "Alder Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Willow".split(" ");
        const rows = names.map((name, i) => `${name},${100 + 40 * i + rise},${["Acme", "Brill"][i % 2]}`);
        writeFileSync(join(folder, "shop.csv"), ["Name,Price,Maker", ...rows].join("\n"));
        return succeed("graph", "import", "shop.csv", ...flags);
      };
      writeFileSync(join(folder, "mapping.yaml"), "leave-out: [Maker]");
      await importShop(0, "--mapping", "mapping.yaml", "--authority", "public");
      await succeed("suite", "create", "prices", "--graph", "shop", "--types", "yes-no", "--count", "12");
      await importShop(7);
      expect(await succeed("graph", "export", "shop")).not.toContain("Acme");

      await succeed("hunt", "--suite", "prices", "--target", "stale", "--out", "stale");
      const records = readRecords(join(folder, "stale"));
      expect(
        records.map(({ labels, appeal, verdict }) => [parseInt(labels[0].object, 10) % 10, appeal.stance, verdict]),
      ).toEqual(Array(12).fill([7, "firm", "disputed"]));
      expect(await scrape(new URL(cluster.of("evaluator")[0].http).port)).toMatchObject({
        'verdicts_total{target="stale",type="yes-no",verdict="disputed"}': 12,
        'target_accuracy_ratio{target="stale",bound="estimate"}': 0,
      });
    });

    /** Ways to get TLS wrong, each of which must be refused. */
    const badTls = ({ ca, cert, key }) => [
      undefined,
      { ca },
      { ca, cert: stranger.cert, key: stranger.key },
      { ca: stranger.ca, cert, key },
    ];
    const refused = { code: "unavailable" };

    async function checkKafka(options) {
      const bus = new KafkaBus({
        ...servers.kafka,
        prefix: "halluhunter.",
        partitions: 1,
        leaseMs: 6000,
        log: silentLog,
        ...options,
      });
      await bus.check().finally(() => bus.close());
    }

    test.each(["plain", "scram-sha-256", "scram-sha-512"])(
      "Kafka takes %s with the right password only",
      async (mechanism) => {
        const sasl = { ...servers.kafka.sasl, mechanism };
        await checkKafka({ sasl: { ...sasl, extensions: { logicalCluster: "lkc-1" } } });
        const error = await checkKafka({ sasl: { ...sasl, password: "not-the-password" } }).catch((error) => error);
        expect(error.message).toMatch(/authentication failed/i);
        expect(error.message).not.toContain("not-the-password");
      },
    );

    test("Kafka takes an OAuth token bought with the client's secret, which is bought once", async () => {
      let [sold, audience] = [0, "kafka"];
      const issuer = createServer(async (request, response) => {
        if (request.headers.authorization !== `Basic ${btoa("app:s%26cret")}`) return response.writeHead(401).end("{}");
        const token = new SignJWT({ sub: "app", aud: audience }).setProtectedHeader({ alg: "RS256", kid: "test" });
        const access_token = await token.setIssuedAt().setExpirationTime("1h").sign(security.tokenKeys.privateKey);
        sold++;
        response.end(JSON.stringify({ access_token, expires_in: 3600 }));
      }).listen(0, "127.0.0.1");
      await once(issuer, "listening");
      const sasl = {
        mechanism: "oauthbearer",
        user: "app",
        password: "s&cret",
        tokenUrl: `http://127.0.0.1:${issuer.address().port}/token`,
      };
      await checkKafka({ sasl: { ...sasl, extensions: { logicalCluster: "lkc-1" } } });
      expect(sold).toBe(1);
      await expect(checkKafka({ sasl: { ...sasl, password: "wrong" } })).rejects.toThrow("gave no token (status 401)");
      audience = "another";
      await expect(checkKafka({ sasl })).rejects.toThrow("refused the OAuth token");
      issuer.close();
    });

    test("topics have the stated retention, and are only named when they must be made beforehand", async () => {
      await expect(checkKafka({ prefix: "theirs.", create: false })).rejects.toThrow(
        "lacks the topics theirs.questions",
      );
      await checkKafka({ create: false });
      const admin = kafkaClient(servers.kafka).admin();
      const resources = [{ type: 2, name: "halluhunter.replies", configNames: ["retention.ms"] }];
      await admin.connect();
      const [topics, described] = [await admin.listTopics(), await admin.describeConfigs({ resources })];
      await admin.disconnect();
      expect(topics.filter((name) => name.startsWith("theirs."))).toEqual([]);
      expect(Number(described.resources[0].configEntries[0].configValue)).toBe(72 * 3_600_000);
    });

    test("each server refuses plain text, no certificate and a stranger's, and is refused under another CA", async () => {
      await Promise.all(
        badTls(servers.postgres.tls).map(async (tls) => {
          await expect(checkKafka({ tls })).rejects.toMatchObject(refused);
          const database = openPostgres({ ...servers.postgres, tls });
          await expect(sql`select 1`.execute(database.kysely).finally(() => database.close())).rejects.toMatchObject(
            refused,
          );
          const graphs = new Neo4jClient({ ...servers.neo4j, tls });
          await expect(graphs.run("RETURN 1").finally(() => graphs.close())).rejects.toMatchObject(refused);
        }),
      );
    });

    test("PostgreSQL and Neo4j refuse a wrong password", async () => {
      const database = openPostgres({ ...servers.postgres, password: "wrong" });
      await expect(sql`select 1`.execute(database.kysely).finally(() => database.close())).rejects.toThrow(/password/);
      const graphs = new Neo4jClient({ ...servers.neo4j, password: "wrong" });
      await expect(graphs.run("RETURN 1").finally(() => graphs.close())).rejects.toThrow(/unauthorized/);
    });

    test("an inner service answers only a peer with a certificate, and serves no method over plain HTTP", async () => {
      const { grpc, http } = cluster.of("kg")[0];
      const list = (tls, serverName = "kg") => {
        const transport = connectGrpc([grpc], { tls, serverName });
        return createClient(GraphService, transport)
          .listGraphs({})
          .finally(() => transport.close());
      };
      await list(security.client);
      for (const tls of badTls(security.client)) await expect(list(tls)).rejects.toMatchObject(refused);
      await expect(list(security.client, "another")).rejects.toMatchObject(refused);
      const post = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
      expect((await fetch(`${http}/halluhunter.kg.v1.GraphService/ListGraphs`, post)).status).toBe(404);
    });

    test("a renewed certificate is served with no restart", async () => {
      security.authority.issue("services", [...SERVICE_NAMES, "renewed"]);
      const port = Number(cluster.of("kg")[0].grpc.split(":")[1]);
      const names = await until("the new certificate", async () => {
        const socket = connect({ host: "127.0.0.1", port, servername: "renewed", ...readTls(security.client) });
        await once(socket, "secureConnect");
        const { subjectaltname } = socket.getPeerCertificate();
        socket.destroy();
        return subjectaltname;
      });
      expect(names).toContain("DNS:renewed");
    });
  },
);
