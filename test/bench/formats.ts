// The importer on other people's files: the W3C's RDF tests, and Wikidata's entities as JSON, as Turtle and by SPARQL.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Store } from "oxigraph";
import { fileSource } from "../../libs/text/source.ts";
import { tidy } from "../../services/kg/graph/labels.ts";
import type { Term } from "../../services/kg/import/rdf/terms.ts";
import { readTurtle } from "../../services/kg/import/rdf/turtle.ts";
import { Endpoint } from "../graphs/endpoint.ts";
import { factsOf, read } from "../graphs/support.ts";
import { halluhunter } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";

const BASE = "https://w3c.github.io/rdf-tests/rdf/rdf11/rdf-turtle/";
const MANIFEST = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#";

/** The file's triples as the importer receives them. A blank node is named by its surroundings, refined a few times. */
async function triplesOf(folder: string, file: string): Promise<string[]> {
  const triples: Term[][] = [];
  await readTurtle(fileSource(join(folder, file)), {
    format: file.endsWith(".nt") ? "N-Triples" : "Turtle",
    base: BASE + file,
    onTriple: ({ subject, predicate, object }) => triples.push([subject, predicate, object]),
    onBad(message) {
      throw new Error(message);
    },
  });
  let names = new Map<string, string>();
  const text = ({ termType, value, language, datatype }: Term): string =>
    termType === "BlankNode" ? `_:${names.get(value)}` : JSON.stringify([tidy(value), language, datatype?.value]);
  for (let pass = 0; pass < 6; pass++) {
    const blanks = triples.flat().filter(({ termType }) => termType === "BlankNode");
    const around = (node: string): string[] =>
      triples.flatMap((triple) =>
        triple.flatMap(({ value }, place) => (value === node ? `${place} ${triple.map(text)}` : [])),
      );
    names = new Map(
      [...new Set(blanks.map(({ value }) => value))].map((node) => [
        node,
        createHash("sha256").update(around(node).sort().join()).digest("hex"),
      ]),
    );
  }
  return [...new Set(triples.map((triple) => triple.map(text).join(" ")))].sort();
}

async function w3c(folder: string): Promise<void> {
  const store = new Store();
  store.load(readFileSync(join(folder, "manifest.ttl"), "utf8"), { format: "text/turtle", base_iri: BASE });
  const query = `SELECT * { ?t a ?type ; <${MANIFEST}action> ?action OPTIONAL { ?t <${MANIFEST}result> ?result } }`;
  const tests = store.query(query) as Map<string, { value: string }>[];
  const failed: string[] = [];
  for (const test of tests) {
    const [action, result] = ["action", "result"].map((key) => test.get(key)?.value.slice(BASE.length)) as [
      string,
      string?,
    ];
    const outcome = await read({ [action]: readFileSync(join(folder, action)) }).then(
      () => "read",
      (error: Error) => error.message,
    );
    const passed = test.get("type")!.value.includes("Negative")
      ? outcome.startsWith(`${action}, line `)
      : outcome === "read" &&
        (!result || isDeepStrictEqual(await triplesOf(folder, action), await triplesOf(folder, result)));
    if (!passed) failed.push(`\n  ${action}: ${outcome}`);
  }
  console.log(`${basename(folder)}: ${tests.length - failed.length} of ${tests.length} pass${failed.join("")}`);
}

async function entity(folder: string, id: string): Promise<void> {
  const [json, turtle] = ["json", "ttl"].map((extension) =>
    readFileSync(join(folder, `${id}.${extension}`), "utf8"),
  ) as [string, string];
  const fromJson = factsOf((await read({ "e.json": json })).content, "id");
  const fromTurtle = await read({ "e.ttl": turtle });
  const endpoint = await Endpoint.start(turtle);
  const cwd = scratch();
  const criteria = `P31: ${fromTurtle.content.nodes.find((node) => node.id === id)!.types[0]}`;
  await halluhunter(cwd, ["graph", "import", "--wikidata", criteria, "--source-url", endpoint.url, "--name", "g"]);
  endpoint.stop();
  const fetched = await read({ "e.jsonl": (await halluhunter(cwd, ["graph", "export", "g"])).stdout });
  const verdict = (a: string[], b: string[]): string =>
    isDeepStrictEqual(a, b)
      ? "the same"
      : `others: ${[...a, ...b].filter((fact) => !a.includes(fact) || !b.includes(fact)).join("; ")}`;
  console.log(
    `${id}: ${fromJson.length} facts from JSON; from Turtle ${verdict(fromJson, factsOf(fromTurtle.content, "id"))}; ` +
      `by SPARQL ${verdict(fromTurtle.facts, fetched.facts)}`,
  );
}

export async function run(dataFolder: string): Promise<void> {
  for (const suite of ["rdf-n-triples", "rdf-turtle"]) await w3c(join(dataFolder, "files", "w3c-rdf-tests", suite));
  const folder = join(dataFolder, "files", "wikidata-entities");
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".json")))
    await entity(folder, basename(file, ".json"));
}
