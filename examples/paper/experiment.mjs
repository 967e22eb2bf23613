// Runs the paper's experiment with the halluhunter command, and writes its tables. See docs/paper.md.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { csvOf, tablesOf } from "./tables.mjs";

const MAIN = fileURLToPath(new URL("../../dist/apps/cli/main.js", import.meta.url));
const BAD_INPUT = 2;
const USAGE = `Usage: node examples/paper/experiment.mjs --config FILE --target A,B [--yes]
  [--graph starter] [--domains all] [--types yes-no,mc,wh] [--hops 1,2,3,4]
  [--rounds 6] [--questions 1000] [--seed 0] [--out paper-experiment]`;

function fail(message, code = BAD_INPUT) {
  console.error(message);
  process.exit(code);
}

function readOptions() {
  const defaults = {
    ...{ config: "", target: "", graph: "starter", domains: "all", types: "yes-no,mc,wh", hops: "1,2,3,4" },
    ...{ rounds: "6", questions: "1000", seed: "0", out: "paper-experiment" },
  };
  const texts = Object.entries(defaults).map(([name, value]) => [name, { type: "string", default: value }]);
  try {
    const { values } = parseArgs({ options: { ...Object.fromEntries(texts), yes: { type: "boolean" } } });
    return values.config && values.target ? values : fail(USAGE);
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`);
  }
}

const options = readOptions();
const out = resolve(options.out);
const designFile = join(out, "design.json");
const list = (text) => [...new Set(text.split(",").map((each) => each.trim()))];
const readJson = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined);

/** The experiment keeps its own data directory, so that its folder holds all that resuming needs. */
const halluhunter = (args, stdio = "pipe") =>
  spawnSync(process.execPath, [MAIN, ...args, "--config", options.config, "--data-dir", join(out, "data")], {
    stdio,
    encoding: "utf8",
  });

function jsonFrom({ status, stdout, stderr }) {
  return status === 0 ? JSON.parse(stdout) : fail(stderr.trim(), status ?? BAD_INPUT);
}

/** Hunts made with other sizes, or from another version of the graph, must not meet in one table. */
function checkDesign(design) {
  const earlier = readJson(designFile);
  if (earlier && JSON.stringify(earlier) !== JSON.stringify(design)) {
    fail(`${out} holds an experiment with ${JSON.stringify(earlier)}. Use those settings, or name another --out.`);
  }
}

/** As in the paper: WH only with one hop, later rounds with one or two, and the random control with one. */
function planHunts(domains) {
  const kinds = list(options.hops).flatMap((hops) =>
    list(options.types)
      .filter((type) => type !== "wh" || hops === "1")
      .map((type) => ({ type, hops: Number(hops), rounds: Number(hops) <= 2 ? Number(options.rounds) : 1 })),
  );
  return list(options.target).flatMap((target) =>
    domains.flatMap((domain) =>
      kinds.flatMap((kind) =>
        (kind.hops === 1 ? ["paper", "random"] : ["paper"]).map((strategy) => {
          const name = [target, domain, kind.type, kind.hops, strategy].join("-");
          const id = name.replace(/[^\w-]/gu, (letter) => (letter === " " ? "_" : letter.codePointAt(0).toString(36)));
          return { ...kind, target, domain, strategy, id, folder: join(out, "hunts", id) };
        }),
      ),
    ),
  );
}

const huntArgs = (graph, { target, domain, type, hops, rounds, strategy }) =>
  Object.entries({ preset: "paper", target, graph, topic: domain, types: type, hops, rounds, strategy })
    .concat(Object.entries({ questions: options.questions, seed: options.seed }))
    .flatMap(([name, value]) => [`--${name}`, String(value)]);

function finishedSummary({ folder }) {
  const summary = readJson(join(folder, "summary.json"));
  return summary?.state === "finished" ? summary : undefined;
}

/** Prints what the hunts would use, and returns those that have questions to ask. */
function price(graph, hunts) {
  const estimates = new Map();
  const totals = new Map();
  const possible = hunts.filter((hunt) => {
    // One dry run prices a kind of question for every target and both strategies.
    const kind = `${hunt.domain}, ${hunt.type}, ${hunt.hops}-hop`;
    if (!estimates.has(kind)) {
      const run = halluhunter(["hunt", ...huntArgs(graph, { ...hunt, target: options.target }), "--dry-run", "--json"]);
      const empty = run.stderr.includes("No fair question");
      if (empty) console.error(`Left out, because the graph has no fair question for it: ${kind}.`);
      estimates.set(kind, empty ? undefined : jsonFrom(run));
    }
    const estimate = estimates.get(kind)?.hunts.find(({ target }) => target === hunt.target);
    if (estimate) totals.set(hunt.target, [...(totals.get(hunt.target) ?? []), estimate]);
    return estimate;
  });
  for (const [target, own] of totals) {
    const total = (field) => own.reduce((sum, estimate) => sum + estimate[field], 0);
    const [calls, tokens] = [total("calls"), total("inputTokens") + total("outputTokens")];
    const cost = own.some((estimate) => estimate.cost === null) ? "no price" : `cost ${total("cost").toFixed(2)}`;
    console.log(`${target}: ${own.length} hunt(s) to finish, up to ${calls} calls, about ${tokens} tokens, ${cost}`);
  }
  return possible;
}

function run(graph, hunt) {
  const stdio = ["ignore", "ignore", "inherit"];
  const where = ["--out", hunt.folder];
  // The folder is made just before its hunt is, so there may be nothing to resume.
  let status = existsSync(hunt.folder) ? halluhunter(["resume", hunt.id, ...where], stdio).status : BAD_INPUT;
  if (status === BAD_INPUT)
    status = halluhunter(["hunt", ...huntArgs(graph, hunt), "--id", hunt.id, ...where], stdio).status;
  if (!finishedSummary(hunt)) fail(`The experiment stopped at ${hunt.id}. Run the same command to go on.`, status || 3);
}

mkdirSync(out, { recursive: true });
const stats = jsonFrom(halluhunter(["graph", "stats", options.graph, "--json"]));
const graph = `${stats.name}@${stats.version}`;
const declared = [...new Set(stats.topics.flatMap(({ domain }) => domain || []))];
const domains = options.domains === "all" ? declared : list(options.domains);
if (domains.length === 0) fail(`${stats.name} declares no domain. Name topics or criteria with --domains.`);

const design = { graph, rounds: options.rounds, questions: options.questions, seed: options.seed };
checkDesign(design);
const hunts = planHunts(domains);
const left = price(
  graph,
  hunts.filter((hunt) => !finishedSummary(hunt)),
);
if (left.length > 0 && !options.yes) {
  console.log("Nothing was asked. Add --yes to run it.");
  process.exit();
}
writeFileSync(designFile, `${JSON.stringify(design)}\n`);
for (const [i, hunt] of left.entries()) {
  console.error(`\n[${i + 1}/${left.length}]`);
  run(graph, hunt);
}
const results = hunts.map((hunt) => ({ ...hunt, figures: finishedSummary(hunt)?.rounds ?? [] }));
for (const [name, rows] of Object.entries(tablesOf(results))) writeFileSync(join(out, `${name}.csv`), csvOf(rows));
console.log(`The tables are in ${out}.`);
