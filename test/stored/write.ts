// Writes a small data directory with this version, and what it reads from it. `npm run freeze` runs it.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { withApi } from "../../apps/runtime/connect.ts";
import { packageFile } from "../../libs/paths.ts";
import { parseLines } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { readStored, succeed } from "./readings.ts";

const folder = scratch();
const provider = await new Provider().start();
const run = (command: string, code = 0) => succeed(folder, command, code);
const hunt = (flags: string, code = 0) => run(`hunt ${provider.flags.join(" ")} ${flags}`, code);

await run(`graph import ${packageFile("examples/planets.csv")}`);
await hunt("--id searched --graph planets --rounds 2 --questions 9 --seed 1");
const [{ round, slot }] = parseLines(await run("review list searched --json"));
await run(`review mark searched --record ${round}/${slot} --mark bad-question --note ambiguous`);
await run("rejudge searched --judge ngram");
await run("suite create core --graph planets --types yes-no,mc --count 8 --seed 2");
await hunt("--id approved --suite core");
await run("baseline approve standard approved");
await hunt("--id gated --suite core --baseline standard", 3);
await hunt("--id deleted --suite core");
await run("delete deleted");
await hunt("--id paused --graph planets --types yes-no --rounds 2 --questions 6 --concurrency 1 --budget-calls 4", 3);
await run("key create reader --role viewer");
const dataDir = join(folder, ".halluhunter");
const targets = new Map([["nightly", { kind: "endpoint", baseUrl: provider.url, model: "fake" }]]);
await withApi(
  { "data-dir": dataDir, flags: {} },
  { needs: ["evaluator", "kg", "question-gen", "target-gateway", "judge"], targets },
  (api) =>
    api.schedules.setSchedule({
      schedule: { name: "leap-day", cron: "0 2 29 2 *", settings: { suite: "core", target: "nightly" } },
    }),
);

const files = { "readings.json": Buffer.from(JSON.stringify(await readStored(folder))) };
for (const name of readdirSync(dataDir, { recursive: true, encoding: "utf8" })) {
  const stored = statSync(join(dataDir, name)).isFile() && !/(\.html|\.jsonl|-shm)$/.test(name);
  if (stored) files[`.halluhunter/${name}`] = readFileSync(join(dataDir, name));
}
const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
writeFileSync(packageFile(`test/stored/${version}.zip`), zipSync(files, { level: 9 }));
process.exit();
