// npm run bench [-- NAME] [-- --data FOLDER]. The figures and their method are in docs/benchmarks.md.
import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({ options: { data: { type: "string" } }, allowPositionals: true });
const known = readdirSync(new URL(".", import.meta.url)).flatMap(
  (file) => /^(?!main\.)([\w-]+)\.ts$/.exec(file)?.[1] ?? [],
);
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose among: ${known.join(", ")}.`);
  process.exit(2);
}
for (const name of positionals.length > 0 ? positionals : known) {
  const { run } = (await import(`./${name}.ts`)) as { run?: (dataFolder?: string) => Promise<void> };
  if (!run) continue;
  console.log(`\n# ${name}`);
  // A benchmark that takes a folder of public data has nothing to measure without one.
  if (run.length > 0 && !values.data) console.log("Skipped: name the folder of public data with --data.");
  else await run(values.data && resolve(values.data));
}
process.exit();
