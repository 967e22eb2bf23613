import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readGraph } from "../../services/kg/import/files.ts";
import { read } from "./support.ts";

const QUICK_MS = 20_000;

/** `start`, then `piece` for ever. */
const endless = (name, start, piece) => ({
  name,
  async *open() {
    yield Buffer.from(start);
    for (;;) yield piece;
  },
});

test.each([
  ["a.csv", "subject,relation,object\n", `${"a".repeat(100)},b,c\n`],
  ["a.tsv", "subject\trelation\tobject\n", "a\tb\tc\n"],
  ["a.nt", "", "<a:b> <a:c> <a:d> .\n"],
  ["a.jsonl", "", '{"subject": "a", "relation": "b", "object": "c"}\n'],
])("a gzip bomb in %s is refused", { timeout: QUICK_MS }, async (name, start, line) => {
  const member = gzipSync(line.repeat(2 ** 22 / line.length));
  await expect(readGraph([endless(`${name}.gz`, gzipSync(start), member)])).rejects.toThrow(
    "unpacks to over 200 times its size",
  );
});

test("endless empty lines are refused", { timeout: QUICK_MS }, async () => {
  await expect(readGraph([endless("a.csv", "s,p,o", Buffer.alloc(2 ** 16, "\n"))])).rejects.toThrow(
    "empty lines in a row",
  );
});

test.each(["a.csv", "a.ttl", "a.nt", "a.json"])(
  "an endless line in %s is refused",
  { timeout: QUICK_MS },
  async (name) => {
    await expect(readGraph([endless(name, "x", Buffer.alloc(2 ** 16, "x"))], { skipBad: true })).rejects.toThrow(
      `${name}, line 1: longer than`,
    );
  },
);

test.each([
  ["a.ttl", '<a> <b> """', "goes on and on"],
  ["a.csv", 'subject,relation,object\na,b,"', "a quoted cell never ends"],
  ["a.json", "{\n", "a document of over"],
])("an endless value in %s is refused", { timeout: QUICK_MS }, async (name, start, cause) => {
  await expect(readGraph([endless(name, start, Buffer.from(`${"x".repeat(1023)}\n`.repeat(64)))])).rejects.toThrow(
    cause,
  );
});

test.each([
  ["a.ttl", `<a> <b> ${"[ <b> ".repeat(200_000)}`],
  ["a.ttl", `<a> <b> ${"(".repeat(200_000)}`],
  ["a.json", `${"[".repeat(200_000)}${"]".repeat(200_000)}`],
  ["a.jsonl", `${'{"a":'.repeat(200_000)}1${"}".repeat(200_000)}`],
])("deep nesting in %s is refused", { timeout: QUICK_MS }, async (name, text) => {
  await expect(read({ [name]: text })).rejects.toThrow("line 1: nested more than 100 levels");
});

test.each([
  [gzipSync("subject,relation,object\na,b,c\n").subarray(0, 30), "cut-off gzip"],
  [Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0]), "line 1: this is not valid UTF-8"],
  [Buffer.from("d0cf11e0a1b11ae1", "hex"), "Save it as xlsx"],
  ['<?xml version="1.0"?><rdf:RDF/>', "Convert it to Turtle"],
])("a file of another kind is named (%#)", (data, cause) => expect(read({ "a.csv": data })).rejects.toThrow(cause));

test.each([
  ["a.json", '\n[\n {\n  "name": "Lamp"\n },\n {\n  "name" "Fan"\n }\n]', "a.json, line 7: not valid JSON"],
  ["a.json", '[\n {\n  "name": "Lamp"\n },\n {\n  "name": [[1]]\n }\n]', 'a.json, line 5: "name" is nested'],
  ["a.jsonl", '{"name": "Lamp"}\n{"name" "Fan"}\n', "a.jsonl, line 2: not valid JSON"],
  ["a.tsv", 'head\trelation\ttail\na\tr\t"b\nc\tr\td"\n', "a.tsv, line 2: a quoted cell never ends"],
])("a fault in %s is found by its line (%#)", (file, text, message) =>
  expect(read({ [file]: text })).rejects.toThrow(message),
);
