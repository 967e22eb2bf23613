import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { halluhunter } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Endpoint } from "./endpoint.ts";
import { read } from "./support.ts";

const PREFIXES = `@prefix : <http://e.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix s: <https://schema.org/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
`;
const SHOP = `${PREFIXES}
:p1 a :DeskLamp ; s:name "Lumo"@en, "Lumeau"@fr ; skos:altLabel "L1" ; rdfs:comment """A lamp,
  for desks.""" ; :averageSpeed 4.50 ; :launchedIn "2019"^^xsd:gYear ; :dimmable true ; :code "00123" ;
  :madeBy :Acme_Works ; :soldBy :00451 ; s:url <http://e.org/page> ; :part [ :size 2 ] .
:p2 skos:prefLabel "Brisa" ; rdfs:label "Brisa fan" ; :madeBy :Acme_Works ; :part :p1 ;
  :launchedIn "2020-05-17T10:00:00+02:00"^^xsd:dateTime .
:madeBy rdfs:label "manufacturer" ; a owl:FunctionalProperty ; rdfs:range :Maker .
:Acme_Works a :Maker .
`;

describe("Turtle and N-Triples", () => {
  test("names come from RDFS, SKOS and schema.org, and literals keep their types", async () => {
    const { facts, content, job } = await read({ "shop.ttl.gz": gzipSync(SHOP) });
    expect(facts).toEqual([
      "Brisa | launched in | 17 May 2020 [date]",
      "Brisa | manufacturer | Acme Works",
      "Brisa | part | Lumo",
      "Lumo | average speed | 4.5 [quantity]",
      "Lumo | code | 00123 [text]",
      "Lumo | dimmable | yes [text]",
      "Lumo | launched in | 2019 [date]",
      "Lumo | manufacturer | Acme Works",
      "Lumo | sold by | ",
    ]);
    expect(content.nodes.find(({ label }) => label === "Lumo")).toMatchObject({
      aliases: ["L1"],
      description: "A lamp, for desks.",
    });
    expect(content.types.map(({ label }) => label)).toEqual(["desk lamp", "maker"]);
    expect(content.relations.filter(({ complete }) => complete).map(({ label }) => label)).toEqual(["manufacturer"]);
    expect(job.builder.skipped).toMatchObject({
      "in another language": 1,
      "identifier, URL or media": 1,
      "blank node without a name": 1,
    });
  });

  test("a blank node with a name is a value; one without leaves its pair open", async () => {
    const { facts } = await read({ "a.ttl": `${PREFIXES}:a :brand [ s:name "Acme" ] ; :part :b, [] .` });
    expect(facts).toEqual(["a | brand | Acme", "a | part | b [partial]"]);
  });

  test("the format is known without an extension", async () => {
    expect(
      (await read({ data: "# a note\n<http://e.org/a> <http://e.org/likes> <http://e.org/b> .\n" })).facts,
    ).toEqual(["a | likes | b"]);
  });

  const BROKEN = `${PREFIXES}:a :r :b .\n:c :r "open ;\n   :r :lost .\n:d :r nope:e .\n:f :r "x"^^<http://www.w3.org/1999/02/22-rdf-syntax-ns#langString>, :g .\n:h :r`;
  test("a bad statement is refused with its line", async () => {
    await expect(read({ "b.ttl": BROKEN })).rejects.toThrow(/^b.ttl, line 5: not valid Turtle: .*--skip-bad/);
  });

  test("on request, only the bad statements are lost", async () => {
    const { facts, job } = await read({ "b.ttl": BROKEN }, { skipBad: true });
    expect(facts).toEqual(["a | r | b"]);
    expect(job.builder.skipped["bad statement"]).toBe(4);
    expect(job.notes.map((note) => /line (\d+)/.exec(note)[1])).toEqual(["5", "7", "8"]);
  });

  test("the base holds after each skipped statement", async () => {
    const text = "@base <http://e.org/> . BASE <x/>\n<a> <r> no:b .\n<a> <r> no:c .\n<a> <r> <d> .\n";
    const { content } = await read({ "b.ttl": text }, { skipBad: true });
    expect(content.nodes.map(({ id }) => id)).toEqual(["http://e.org/x/a", "http://e.org/x/d"]);
  });

  test("skipping works across the chunks of a long file", async () => {
    const lines = Array.from(
      { length: 9000 },
      (_, i) => `<http://e.org/s${i}> <http://e.org/r> ${i % 7 ? "<http://e.org/o>" : "<bad iri>"} .`,
    );
    const { content, job } = await read({ "long.nt": lines.join("\n") }, { skipBad: true });
    expect([content.subjects.length, job.builder.skipped["bad statement"]]).toEqual([7714, 1286]);
  });

  test("saved results are read when they are triples, and otherwise refused", async () => {
    const uri = (name) => ({ type: "uri", value: `http://e.org/${name}` });
    const results = (row) => JSON.stringify({ head: { vars: Object.keys(row) }, results: { bindings: [row] } });
    expect((await read({ "r.json": results({ s: uri("a"), p: uri("r"), o: uri("b") }) })).facts).toEqual(["a | r | b"]);
    await expect(read({ "r.json": results({ genre: uri("a") }) })).rejects.toThrow("r.json, line 1: these are results");
  });
});

describe("a SPARQL endpoint", () => {
  const TOKEN = "token-only-for-tests";
  const MANY = Array.from({ length: 300 }, (_, i) => `:item${i}x :madeBy :Acme_Works ; :rank ${i} .\n`).join("");
  let endpoint: Endpoint;
  let folder: string;
  const run = (args, env = { TOKEN }) =>
    halluhunter(folder, ["graph", "import", "--config", "c.yaml", "--json", ...args], env);

  beforeAll(async () => {
    endpoint = await Endpoint.start(SHOP + MANY);
  });
  beforeEach(() => {
    folder = scratch();
    const url = `url: "${endpoint.url}"`;
    writeFileSync(
      join(folder, "c.yaml"),
      `sources:\n  plm: {${url}, token-env: TOKEN}\n  basic: {${url}, user: ann, password-env: TOKEN}\n`,
    );
    const allowed = [`Bearer ${TOKEN}`, `Basic ${btoa(`ann:${TOKEN}`)}`];
    endpoint.fault = ({ headers }, response) =>
      !allowed.includes(headers.authorization) && response.writeHead(401).end(headers.authorization);
  });
  afterAll(() => endpoint.stop());

  test.each(["plm", "basic"])(
    "%s gives the same version as the file, and its secret is kept nowhere",
    async (source) => {
      expect(JSON.parse((await run(["--source", source])).stdout).version).toBe(
        (await read({ "a.ttl": SHOP + MANY })).version,
      );
      const files = readdirSync(folder, { recursive: true }).map((file) => join(folder, file));
      expect(files.filter((file) => statSync(file).isFile() && readFileSync(file).includes(TOKEN))).toEqual([]);
    },
  );

  test("an endpoint that caps its results in silence loses nothing", async () => {
    endpoint.fault = (_, response, result) => {
      const json = JSON.parse(result);
      return response.end(JSON.stringify({ ...json, results: { bindings: json.results.bindings.slice(0, 120) } }));
    };
    expect(JSON.parse((await run(["--source", "plm"])).stdout).version).toBe(
      (await read({ "a.ttl": SHOP + MANY })).version,
    );
  });

  test("a mapping leaves a relation out of a source, and holds for the next import", async () => {
    writeFileSync(join(folder, "m.yaml"), "leave-out: [manufacturer]");
    for (const flags of [["--mapping", "m.yaml"], []]) {
      const { stdout } = await run(["--source", "plm", "--name", "narrow", ...flags]);
      expect(JSON.parse(stdout).leftOut).toMatchObject([{ name: "manufacturer" }]);
    }
    expect((await halluhunter(folder, ["graph", "export", "narrow"])).stdout).not.toContain("madeBy");
  });

  test("classes and predicates narrow it, and what they lead to is still named", async () => {
    await run(["--source", "plm", "--entity-types", "http://e.org/DeskLamp", "--relations", "http://e.org/madeBy"]);
    const { facts, content } = await read({
      "e.jsonl": (await halluhunter(folder, ["graph", "export", "plm"])).stdout,
    });
    expect(facts).toEqual(["Lumo | manufacturer | Acme Works"]);
    expect(content.types.map(({ label }) => label)).toEqual(["desk lamp", "maker"]);
  });

  test.each([
    [["--source", "plm"], { TOKEN: "wrong-secret" }, "answered 401"],
    [["--source", "plm"], { TOKEN: "" }, "TOKEN is not set"],
    [["--source", "erp"], { TOKEN }, 'no source "erp"'],
    [["--source", "plm", "--relations", "http://e.org/a> } DELETE {"], { TOKEN }, "is not an IRI"],
  ])("%j with %j is refused", async (args, env, cause) => {
    const { code, stderr } = await run(args, env);
    expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
    expect(stderr).not.toContain("wrong-secret");
  });
});
