import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { beforeEach, expect, test } from "vitest";
import { Tables } from "../../libs/db/database.ts";
import { openSqlite } from "../../libs/db/sqlite.ts";
import { packageFile } from "../../libs/paths.ts";
import { ManifestSchema } from "../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { Hunts } from "../../services/evaluator/hunt/store/hunts.ts";
import { migrations } from "../../services/evaluator/hunt/store/schema.ts";
import { halluhunter, MAIN, parseLines, readRecords, readSummary } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";
import { Endpoint } from "./endpoint.ts";
import { worldTurtle } from "./wikidata-world.ts";

const CATALOGUE = packageFile("examples/catalogue.csv");
let folder: string;
beforeEach(() => {
  folder = scratch();
});
const run = (...args) => halluhunter(folder, args);
const json = async (...args) => JSON.parse((await run(...args, "--json")).stdout);
const write = (name, text) => writeFileSync(join(folder, name), text);

test("rows with different keys and one name are told apart by their codes", async () => {
  write("a.csv", "SKU,Name,Price\n1,Tee,10\n2,Tee,12\n3,Cap,5\n4,Hat,7\n5,HAT,9\n6,Bag,77\n");
  expect((await run("graph", "import", "a.csv")).stdout).toContain('Named by "{Name}[ (SKU {SKU})]"');
  const { stdout } = await run("questions", "--graph", "a", "--types", "wh,yes-no");
  expect(new Set(parseLines(stdout).map(({ labels }) => labels[0].subject))).toEqual(
    new Set(["Tee (SKU 1)", "Tee (SKU 2)", "Cap", "Bag"]),
  );
});

test("an import gives its account, saves its guess, and makes no second version", async () => {
  const { stdout } = await run("graph", "import", CATALOGUE, "--mapping", "m.yaml");
  expect(stdout).toMatch(
    /^Stored catalogue@\w+, with 89 facts.*\nRead\n {2}rows of a wide table {2}12\nSkipped\n {2}blank cell {2}11\n/,
  );
  expect((await run("graph", "import", CATALOGUE, "--mapping", "m.yaml")).stdout).toContain("was stored before");
  write(
    "m.yaml",
    readFileSync(join(folder, "m.yaml"), "utf8").replace("  - Internal notes", "  - Internal notes\n  - Category"),
  );
  expect(await json("graph", "import", CATALOGUE, "--mapping", "m.yaml")).toMatchObject({ created: true, facts: 77 });
  expect((await run("graph", "delete", "catalogue")).stdout).toMatch(/^Deleted catalogue@\w+, catalogue@\w+\.\n$/);
  expect(await json("graph", "list")).toEqual([]);
});

test("the config and the input of judge are read as people save them", async () => {
  const wide = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  write("c.yaml", wide("Min_Accuracy: 0,8\nJUDGE: cascade\n"));
  const cases = ["Yes", "No"].map((Response) => ({ Question: "Is Zoë in?", Gold: "Yes", Response, Type: "Yes/No" }));
  write("j.json", wide(`\n${JSON.stringify(cases, null, 2)}\n\n`));
  const { stdout } = await run("judge", "j.json", "--config", "c.yaml");
  expect(parseLines(stdout)).toMatchObject([{ Question: "Is Zoë in?", verdict: "correct" }, { verdict: "incorrect" }]);
});

test("a refused import stores nothing", async () => {
  write("bad.csv", "subject,relation,object\na,r,b\nc,r\n");
  expect(await run("graph", "import", "bad.csv")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("bad.csv, line 3"),
  });
  expect(await json("graph", "list")).toEqual([]);
  expect(await json("graph", "import", "bad.csv", "--skip-bad")).toMatchObject({
    facts: 1,
    skipped: { "bad statement": 1 },
  });
});

test("a hunt over a domain reports by topic and domain, and pins its version", async () => {
  const { version } = await json("graph", "import", writeWorld(folder));
  write(
    "t.mjs",
    'export default async ({ question }) => (question.facts[0].relation === "born" ? "I do not know" : question.expected);',
  );
  const flags = [
    "--target-module",
    "t.mjs",
    "--types",
    "yes-no",
    "--strategy",
    "random",
    "--rounds",
    "2",
    "--questions",
    "20",
  ];
  const { stdout } = await run("hunt", "--graph", "world", "--topic", "Society", ...flags, "--id", "h", "--out", "out");
  const { topics, domains } = readSummary(join(folder, "out"));
  const missed = readRecords(join(folder, "out")).filter(
    ({ round, verdict }) => round === 0 && verdict !== "correct",
  ).length;
  expect(missed).toBeGreaterThan(0);
  expect(topics).toMatchObject([
    { name: "people", domain: "society", correct: 10 - missed, abstained: missed },
    { name: "places", domain: "society", accuracy: 1, allRounds: { correct: 20 } },
  ]);
  expect(domains).toMatchObject([{ name: "society", accuracy: (20 - missed) / 20 }]);
  expect(stdout).toMatch(/\nsociety .*\n {2}people .*\n {2}places +100/);
  expect(readFileSync(join(folder, "out", "report.html"), "utf8")).toContain("Accuracy by domain and topic");

  const other = await json("graph", "import", CATALOGUE, "--name", "world");
  const refused = await run("graph", "delete", "world");
  expect([refused.code, refused.stderr]).toEqual([
    2,
    expect.stringContaining(`world@${version} cannot be deleted: the hunt "h" pins it`),
  ]);
  expect(await json("graph", "delete", `world@${other.version}`)).toEqual({ deleted: [`world@${other.version}`] });
  expect(await json("graph", "list")).toMatchObject([{ name: "world", version }]);
});

test("a hunt cannot pin a version while it is being deleted", async () => {
  const database = await openSqlite(join(folder, "db"));
  const hunts = new Hunts(new Tables(database, "evaluator", migrations));
  const start = (checkGraph = async () => {}) =>
    hunts.insert("h", "", create(ManifestSchema, { settings: { graph: "g@1" } }), 1, checkGraph);
  await expect(hunts.whileDeleting("g", () => start())).rejects.toThrow("being deleted");
  await expect(start(() => hunts.whileDeleting("g@1", async () => {}))).rejects.toThrow("being deleted");
  await start();
  expect(await hunts.whileDeleting("g", async (pins) => pins)).toEqual({ "g@1": 'the hunt "h"' });
  await database.close();
});

test("through a server: files are uploaded, sources are only named, and removal is not public", async () => {
  const endpoint = await Endpoint.start(worldTurtle());
  write("c.yaml", `sources:\n  wikidata: {url: "${endpoint.url}"}\n`);
  const [grpc, http] = [await freePort(), await freePort()];
  const args = [
    MAIN,
    "serve",
    "--config",
    "c.yaml",
    "--data-dir",
    "served",
    "--grpc-port",
    `${grpc}`,
    "--http-port",
    `${http}`,
  ];
  const server = new Daemon(join(folder, "log"), process.execPath, args, { cwd: folder }).start();
  await until("the server", () => server.log.includes("Listening"));
  const [overGrpc, overHttp] = [
    ["--server", `127.0.0.1:${grpc}`],
    ["--server", `http://127.0.0.1:${http}`],
  ];

  const { version } = await json("graph", "import", "--wikidata", "Philosophy", ...overGrpc);
  write("e.jsonl", (await run("graph", "export", "philosophy", ...overHttp)).stdout);
  expect(await json("graph", "import", "e.jsonl", ...overHttp)).toMatchObject({ version, created: false });
  expect(await run("graph", "import", "--source-url", endpoint.url, ...overGrpc)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--source"),
  });
  const direct = await fetch(`http://127.0.0.1:${http}/halluhunter.kg.v1.GraphRemovalService/RemoveGraph`, {
    ...{ method: "POST", headers: { "content-type": "application/json" }, body: '{"graph":"e"}' },
  });
  expect(direct.status).toBe(404);
  expect(await json("graph", "delete", "e", ...overGrpc)).toEqual({ deleted: [`e@${version}`] });
  await server.stop();
  endpoint.stop();
});
