// Writes the starter graph: tsx scripts/starter-graph/build.ts OUT_DIR
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { arithmeticFacts } from "./arithmetic.ts";
import { asciiFacts } from "./ascii.ts";
import { cityFacts } from "./cities.ts";
import { countryFacts } from "./countries.ts";
import { elementFacts } from "./elements.ts";
import { languageFacts } from "./languages.ts";
import { graphTables } from "./tables.ts";

const folder = process.argv[2];
if (!folder) {
  console.error("Usage: tsx scripts/starter-graph/build.ts OUT_DIR");
  process.exit(2);
}

const sources = [countryFacts, cityFacts, elementFacts, languageFacts, asciiFacts, arithmeticFacts];
const tables = graphTables(sources.flatMap((source) => source()));

mkdirSync(folder, { recursive: true });
for (const [file, text] of Object.entries(tables)) writeFileSync(join(folder, file), text);
copyFileSync(new URL("LICENSE.md", import.meta.url), join(folder, "LICENSE.md"));
