import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { jsonSchema } from "./json-schema.ts";
import { referencePage } from "./page.ts";

const [root = "."] = process.argv.slice(2);

const files = {
  "config.schema.json": JSON.stringify(jsonSchema()),
  "docs/configuration-reference.md": referencePage(),
};

for (const [path, input] of Object.entries(files)) {
  const biome = ["node_modules/@biomejs/biome/bin/biome", "format", `--stdin-file-path=${path}`];
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), execFileSync(process.execPath, biome, { input }));
}
