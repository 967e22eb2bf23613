import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { create } from "@bufbuild/protobuf";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { ImportSourceRequestSchema } from "../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { versionOf } from "../../services/kg/graph/content.ts";
import { fetchGraph } from "../../services/kg/sources/fetch.ts";
import { PRESETS, presetsNamed } from "../../services/kg/sources/presets.ts";
import { halluhunter, parseLines } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Endpoint } from "./endpoint.ts";
import { exportText, factsOf, read } from "./support.ts";
import { HOSTILE, worldJson, worldTurtle } from "./wikidata-world.ts";

const AURELIA = [
  "Aurelia | date of birth | 100 BC [date]",
  "Aurelia | date of death | 15 March 44 BC [date]",
  "Aurelia | height | 3.5 cubit [quantity]",
  "Aurelia | instance of | human",
  "Aurelia | nickname | Goldie [text] [partial]",
  "Aurelia | occupation | emperor",
  "Aurelia | place of birth | Tarn",
  "Aurelia | residence | Tarn [preferred]",
  "Aurelia | residence | Ulmo [outranked]",
  "Aurelia | spouse | ",
  "Aurelia | spouse | Edda [-0059~unknown~]",
];
const about = (facts, name) => facts.filter((fact) => fact.startsWith(`${name} |`));

describe("Wikidata's files", () => {
  test("a dump keeps what fairness needs, and leaves out the rest", async () => {
    const { facts, content, job } = await read({ "dump.json.gz": gzipSync(worldJson()) });
    expect(about(facts, "Aurelia")).toEqual(AURELIA);
    expect(about(facts, "Brann")).toContain("Brann | place of birth | Ulmo [partial]");
    expect(about(facts, "Brann")).toContain("Brann | date of birth | the 12th century [date]");
    expect(content.nodes.find(({ id }) => id === "Q100")).toMatchObject({
      description: "first ruler",
      aliases: ["the Bold, of Tarn"],
      types: ["Q5"],
    });
    expect(job.builder.skipped).toEqual({
      ...{ deprecated: 1, "identifier, URL or media": 3, "in another language": 1 },
      ...{ "no value": 1, "unknown value": 1, "Wikimedia housekeeping": 1 },
    });
  });

  test("JSON, Turtle in any order, an entity file and an export are one version", async () => {
    const { version, content } = await read({ "dump.json": worldJson() });
    const lines = worldTurtle().split("\n");
    const reversed = [
      ...lines.filter((line) => line.startsWith("@")),
      ...lines.filter((line) => !line.startsWith("@")).reverse(),
    ];
    const entities = Object.fromEntries(JSON.parse(worldJson()).map((entity) => [entity.id, entity]));
    expect((await read({ "a.ttl": worldTurtle() })).version).toBe(version);
    expect((await read({ "a.ttl": reversed.join("\n") })).version).toBe(version);
    expect((await read({ "a.json": JSON.stringify({ entities }, null, 2) })).version).toBe(version);
    expect((await read({ "a.jsonl": exportText(content) })).version).toBe(version);
  });

  test("a dump that is cut off is refused", async () => {
    await expect(read({ "d.json": worldJson().slice(0, -3) })).rejects.toThrow(
      /d.json, line \d+: the file ends before/,
    );
  });

  test("truthy triples alone give no precision, unit or completeness that they lack", async () => {
    const truthy = worldTurtle()
      .split("\n")
      .filter((line) => !/wds:|^wdv:/.test(line) || line.startsWith("@"));
    const { facts, content } = await read({ "t.ttl": truthy.join("\n") });
    expect(facts).toContain("Aurelia | date of birth | 100 BC [date]");
    expect(facts.join()).not.toContain("height");
    expect(content.qualifiers.table.map(({ known }) => known)).not.toContain("all");
  });

  test("an ended fact is asked in the past tense, an outranked one never; a pair with an unknown value gets no WH", async () => {
    const folder = scratch();
    writeFileSync(join(folder, "w.ttl"), worldTurtle());
    const { stdout, stderr } = await halluhunter(folder, ["questions", "--graph", "w.ttl", "--count", "3000"]);
    const asked = parseLines(stdout).map(({ type, expected, text, facts: [{ subject, relation, object }] }) => ({
      ...{ type, expected, text },
      fact: `${subject} ${relation} ${object}`,
    }));
    expect(asked.map(({ fact }) => fact)).toContain("Q100 P19 Q201");
    expect(asked.find(({ fact }) => fact === "Q100 P26 Q301").text).toBe("Was Aurelia married to Edda?");
    expect(asked.filter(({ fact }) => fact === "Q100 P551 Q202")).toEqual([]);
    expect(
      asked.filter(
        ({ fact, type, expected }) => fact.startsWith("Q100 P551") && (type !== "yes-no" || expected === "No"),
      ),
    ).toEqual([]);
    expect(asked.filter(({ fact, type }) => fact.startsWith("Q101 P19") && type === "wh")).toEqual([]);
    expect(stderr).toContain("changes with time");
    expect(parseLines(stdout).filter(({ text }) => /\bQ\d+/.test(text))).toEqual([]);
  });
});

describe("Wikidata's query service", () => {
  let endpoint: Endpoint;
  let folder: string;
  let clean: string;
  let messages: string[];

  function pull(request, source = {}) {
    const sources = {
      folder,
      declared: new Map([["wikidata", { url: endpoint.url, contact: "me@example.org", ...source }]]),
    };
    const watching = { signal: new AbortController().signal, progress: (message) => messages.push(message) };
    return fetchGraph(sources, create(ImportSourceRequestSchema, request), watching, async (job) => {
      const content = job.builder.finish();
      return { job, content, version: versionOf(content), facts: factsOf(content) };
    });
  }
  const emperors = (source = {}) => pull({ wikidataTopics: ["occupation: emperor"] }, source);
  const reset = () => {
    [folder, messages, endpoint.fault, endpoint.queries] = [scratch(), [], undefined, []];
  };

  beforeAll(async () => {
    endpoint = await Endpoint.start(worldTurtle());
    reset();
    clean = (await emperors()).version;
  });
  beforeEach(reset);
  afterAll(() => endpoint.stop());

  test("names become ids, and the topic's entities come with the same facts as from a file", async () => {
    const { facts, content, job } = await emperors();
    expect(about(facts, "Aurelia")).toEqual(AURELIA);
    expect(about(facts, "Tarn")).toEqual([]);
    expect(job.read["Wikidata entities"]).toBe(120);
    expect(content.topics).toEqual([{ name: "emperor", domain: "", criteria: "P106: Q39018" }]);
    expect(content.types).toEqual([
      { id: "Q5", label: "human" },
      { id: "Q515", label: "city" },
    ]);
    expect(endpoint.queries[0].headers["user-agent"]).toMatch(/^HalluHunter\/[\d.]+ \(me@example.org\)/);
    expect(readdirSync(folder)).toEqual([]);
  });

  test("ids, aliases and other capitals give the same version", async () => {
    for (const topic of ["P106: Q39018", "Occupation: Empress"])
      expect((await pull({ wikidataTopics: [topic] })).version).toBe(clean);
  });

  test("criteria combine, and neighbours bring their facts", async () => {
    const { facts, job } = await pull({
      wikidataTopics: ["occupation: emperor | philosopher; place of birth: Tarn"],
      neighbours: true,
    });
    expect(job.read["Wikidata entities"]).toBe(61);
    expect(facts).toContain("Tarn | country | Vesland");
    expect(about(facts, "Brann")).toEqual([]);
  });

  test("a cap takes the best known, and says so", async () => {
    const { facts, job } = await pull({ wikidataTopics: ["P106: Q39018"], maxEntities: 3 });
    expect([...new Set(facts.map((fact) => fact.split(" |")[0]))]).toEqual(["Aurelia", "Brann", "Ruler 117"]);
    expect(job.notes[0]).toContain("more than 3 entities");
  });

  test("an ambiguous name lists its candidates, and an unknown one is named", async () => {
    await expect(pull({ wikidataTopics: ["occupation: smith"] })).rejects.toThrow(
      /Q601 {2}works iron\n {2}Q602 {2}works words/,
    );
    await expect(pull({ wikidataTopics: ["occupation: wizard"] })).rejects.toThrow('named "wizard"');
    await expect(pull({ wikidataTopics: ["Alchemy"] })).rejects.toThrow("nor a preset");
  });

  test("the presets are nine topics in three domains", async () => {
    expect(["Humanities", "social-science", "stem", "all"].map((name) => presetsNamed(name).length)).toEqual([
      3,
      3,
      3,
      PRESETS.length,
    ]);
    const { content, job } = await pull({ wikidataTopics: ["Humanities"] });
    expect(content.topics).toEqual([{ name: "Philosophy", domain: "Humanities", criteria: "P106: Q4964182" }]);
    expect(job.notes).toEqual(['No entity meets "Art".', 'No entity meets "History".']);
  });

  test("SPARQL in a criterion stays text", async () => {
    const size = endpoint.store.size;
    const { content } = await pull({ wikidataTopics: [`occupation: ${HOSTILE}`] });
    expect(content.topics).toEqual([{ name: HOSTILE, domain: "", criteria: "P106: Q603" }]);
    for (const name of ["\\u0022} DELETE {", "\\", "a\n}"]) {
      await expect(pull({ wikidataTopics: [`occupation: ${name}`] })).rejects.toThrow("Wikidata has no value");
    }
    expect(endpoint.store.size).toBe(size);
  });

  const tooLong = (result) => JSON.parse(result).results.bindings.length > 100;
  test.each([
    [
      "half a result and a Java exception",
      (response, result) =>
        response.end(`${result.slice(0, result.length / 2)}\njava.util.concurrent.TimeoutException`),
    ],
    [
      "a dropped connection",
      (response, result) => response.write(result.slice(0, 99), () => response.destroy()) || true,
    ],
    ["QLever's 429", (response) => response.writeHead(429).end('{"exception": "Operation timed out."}')],
    ["a 500 that names a timeout", (response) => response.writeHead(500).end("java.util.concurrent.TimeoutException")],
  ])("after %s, it asks for less and loses nothing", async (_, fail) => {
    endpoint.fault = (_query, response, result) => tooLong(result) && fail(response, result);
    expect((await emperors()).version).toBe(clean);
    expect(messages.join()).toContain("Asking for less");
  });

  test("a query that gets no answer is given up, and asked again", async () => {
    endpoint.fault = () => endpoint.queries.length === 1;
    expect((await emperors({ timeout: 2 })).version).toBe(clean);
  });

  test("members come in pages when a whole list is too much", async () => {
    endpoint.fault = ({ query }, response) =>
      Number(/LIMIT (\d+) OFFSET/.exec(query)?.[1]) > 70 && response.writeHead(504).end();
    const { version, job } = await emperors();
    expect([version, job.notes]).toEqual([clean, []]);
    expect(endpoint.queries.map(({ query }) => query).join()).toContain("OFFSET 63");
  });

  test("it waits as long as Retry-After says", async () => {
    endpoint.fault = (_, response) =>
      endpoint.queries.length === 2 && response.writeHead(429, { "retry-after": "1" }).end();
    expect((await emperors()).version).toBe(clean);
    expect(endpoint.queries[2].time - endpoint.queries[1].time).toBeGreaterThanOrEqual(990);
  });

  test("a 403 is never asked again, and a day's wait is not sat out", async () => {
    endpoint.fault = (_, response) => response.writeHead(403).end();
    await expect(emperors()).rejects.toThrow("--contact");
    endpoint.fault = (_, response) => response.writeHead(429, { "retry-after": "86400" }).end();
    await expect(emperors()).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringContaining("86400 s"),
    });
    expect(endpoint.queries).toHaveLength(2);
  });

  test("a killed import stores nothing, and goes on where it stopped", async () => {
    const args = ["graph", "import", "--wikidata", "occupation: emperor", "--source-url", endpoint.url, "--json"];
    const first = halluhunter(folder, args);
    endpoint.fault = () => endpoint.queries.length === 7 && first.child.kill("SIGKILL");
    await first;
    expect((await halluhunter(folder, ["graph", "list", "--json"])).stdout).toBe("[]\n");
    const answered = endpoint.queries.slice(0, 6).map(({ query }) => query);
    [endpoint.fault, endpoint.queries] = [undefined, []];
    expect(JSON.parse((await halluhunter(folder, args)).stdout)).toMatchObject({
      name: "occupation-emperor",
      version: clean,
    });
    expect(endpoint.queries.filter(({ query }) => answered.includes(query))).toEqual([]);
    const { stdout } = await halluhunter(folder, [
      "questions",
      "--graph",
      "occupation-emperor",
      "--topic",
      "emperor",
      "--count",
      "30",
    ]);
    expect(new Set(parseLines(stdout).map(({ facts }) => facts[0].relation))).not.toContain("P106");
    expect(stdout).toContain("P19");
  });
});
