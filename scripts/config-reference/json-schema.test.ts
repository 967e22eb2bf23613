// An editor that follows the schema must agree with the command about a file.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readConfig } from "../../apps/runtime/settings/config.ts";
import { packageFile } from "../../libs/paths.ts";
import { scratch } from "../../test/support/processes.ts";
import { jsonSchema } from "./json-schema.ts";

const validate = new Ajv({ allowUnionTypes: true }).compile(jsonSchema());
const read = (path) => readFileSync(packageFile(path), "utf8");

async function opinions(text) {
  const file = join(scratch(), "config.yaml");
  writeFileSync(file, text);
  const command = await readConfig(file).then(Boolean, () => false);
  return { command, editor: validate(parse(text)) };
}

const inManual = readdirSync(packageFile("docs"))
  .filter((name) => name.endsWith(".md"))
  .flatMap((name) => [...read(`docs/${name}`).matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => [name, text]))
  // The others are a table's mapping, a domains file and Prometheus's config.
  .filter(([, text]) => Object.keys(parse(text)).every((key) => key in jsonSchema().properties));
const examples = ["first-hunt.yaml", "chatbot/hunt.yaml", "paper/targets.yaml"].map((name) => [
  name,
  read(`examples/${name}`),
]);

test("the manual has configs", () => expect(inManual.length).toBeGreaterThanOrEqual(9));

test.each([...inManual, ...examples])("a config in %s is valid", async (_name, text) => {
  expect(await opinions(text)).toEqual({ command: true, editor: true });
});

test.each([
  "rounds: 0",
  "rounds: many",
  "types: yes-no, essay",
  "qestions: 10",
  "targets: { a: { modle: b } }",
  "webhooks: { chat: { events: [lunch] } }",
])("%s is refused", async (text) => {
  expect(await opinions(text)).toEqual({ command: false, editor: false });
});
