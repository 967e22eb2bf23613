// Exporting, pinning and deleting a graph when the pins are in PostgreSQL and the graph is in Neo4j.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { read } from "../graphs/support.ts";
import { worldTurtle } from "../graphs/wikidata-world.ts";
import { halluhunter, readSummary } from "../support/cli.ts";
import { Cluster } from "../support/cluster.ts";
import { scratch, until } from "../support/processes.ts";
import { mustSkip, Servers, whyNoServers } from "../support/servers/index.ts";
import { writeWorld } from "../support/world.ts";

describe.skipIf(mustSkip("the graph commands on a cluster", whyNoServers()))("graphs on a cluster", () => {
  const folder = scratch();
  let servers: Servers;
  let cluster: Cluster;
  const run = (...args) => halluhunter(folder, [...args, "--server", cluster.of("evaluator")[0].grpc]);

  beforeAll(async () => {
    const module = join(folder, "t.mjs");
    writeFileSync(module, "export default async ({ question }) => question.expected;");
    servers = await (await Servers.prepare()).start();
    cluster = await Cluster.prepare(servers, {
      replicas: () => 1,
      config: { targets: { oracle: { "target-module": module } } },
    });
    await cluster.start();
  });
  afterAll(async () => {
    await cluster.stop();
    await servers.remove();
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
});
