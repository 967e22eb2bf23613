// Importing from somebody's own Neo4j database.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import neo4j from "neo4j-driver";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { read } from "../graphs/support.ts";
import { halluhunter } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { mustSkip, Servers, whyNoServers } from "../support/servers/index.ts";

const HOSTILE = '"}) DETACH DELETE n //';
const FILMS = `CREATE (ann:Person {name: 'Ann Ek', born: 1964, aliases: ['A. Ek'], password: 'x', embedding: range(1, 300)}),
  (twin:Person {name: 'Ann Ek', id: 7}), (odd:Person {name: $hostile}), (studio:Studio {name: 'Nord'}),
  (film:Film {title: 'Thaw', releaseDate: date('1999-03-31'), runtime_minutes: 96, code2: '007'}),
  (ann)-[:ACTED_IN]->(film), (twin)-[:ACTED_IN]->(film), (odd)-[:KNOWS]->(ann),
  (ann)-[:WORKS_FOR {since: 1990}]->(studio), (ann)-[:WORKS_FOR]->(odd)`;

describe.skipIf(mustSkip("the import from a real Neo4j", whyNoServers()))("from a real Neo4j", () => {
  let servers: Servers;
  const folder = scratch();
  const cypher = async (statement, parameters = {}) => {
    const driver = neo4j.driver(servers.neo4j.url, neo4j.auth.basic(servers.neo4j.user, servers.neo4j.password));
    return (await driver.executeQuery(statement, parameters).finally(() => driver.close())).records;
  };
  const pull = (args) =>
    halluhunter(folder, ["graph", "import", "--config", "c.yaml", "--source", "films", "--json", ...args], {
      PASSWORD: servers.neo4j.password,
    });
  const stored = async () => read({ "e.jsonl": (await halluhunter(folder, ["graph", "export", "films"])).stdout });
  const ALL = ["--entity-types", "Person,Film,Studio"];

  beforeAll(async () => {
    servers = await (await Servers.prepare()).start(["neo4j"]);
    await cypher(FILMS, { hostile: HOSTILE });
    const films = { url: servers.neo4j.url, "password-env": "PASSWORD" };
    writeFileSync(
      join(folder, "c.yaml"),
      JSON.stringify({ sources: { films, lost: { ...films, database: "nowhere" } } }),
    );
  });
  afterAll(() => servers.remove());

  test("nodes, properties and relationships become facts, and nothing is written", async () => {
    const state = async () =>
      (await cypher("MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN n, r")).map((each) => each.toObject());
    const before = await state();
    expect(JSON.parse((await pull(ALL)).stdout)).toMatchObject({
      read: { nodes: 5, relationships: 5 },
      skipped: { "identifier, secret or vector": 2 },
    });
    expect((await stored()).facts).toEqual([
      `${HOSTILE} | knows | Ann Ek`,
      "Ann Ek | acted in | Thaw",
      "Ann Ek | acted in | Thaw",
      "Ann Ek | born | 1964 [date]",
      `Ann Ek | works for | ${HOSTILE}`,
      "Ann Ek | works for | Nord [1990~~]",
      "Thaw | code2 | 007 [text]",
      "Thaw | release date | 31 March 1999 [date]",
      "Thaw | runtime | 96 minutes [quantity]",
    ]);
    expect(await state()).toEqual(before);
  });

  test("the same data under other ids of Neo4j's is the same version", async () => {
    const { version } = JSON.parse((await pull(ALL)).stdout);
    await cypher("MATCH (n:Person|Film|Studio) SET n:Old");
    await cypher(FILMS, { hostile: HOSTILE });
    await cypher("MATCH (n:Old) DETACH DELETE n");
    expect(JSON.parse((await pull(ALL)).stdout)).toMatchObject({ version, created: false });
  });

  test("labels and types narrow it, and a pair that they cut is marked", async () => {
    await pull(["--entity-types", "Person", "--relations", "WORKS_FOR"]);
    expect((await stored()).facts).toEqual([
      "Ann Ek | born | 1964 [date]",
      `Ann Ek | works for | ${HOSTILE} [partial]`,
    ]);
  });

  test("an unknown label and an unknown database are named", async () => {
    expect(await pull(["--entity-types", HOSTILE])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("has no label"),
    });
    const { code, stderr } = await pull(["--source", "lost"]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/nowhere.*Check its user, password-env and database/)]);
    expect(stderr).not.toContain(servers.neo4j.password);
  });
});
