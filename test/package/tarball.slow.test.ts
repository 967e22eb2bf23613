// The packed package, installed as a user would: in an empty folder, by a plain `npm install`.
import { execFile } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../libs/paths.ts";
import { parseLines, readRecords } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";

const project = scratch();
const provider = await new Provider().start();
// Without what `npm test` tells its children about this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
);
const run = async (command, args, cwd = project) => (await promisify(execFile)(command, args, { cwd, env })).stdout;

beforeAll(async () => {
  await run(process.execPath, ["scripts/build-types.js"], packageFile("."));
  // A copy without the scripts, since packing would build again under the other tests.
  const [copy, { scripts, ...manifest }] = [scratch(), JSON.parse(readFileSync(packageFile("package.json"), "utf8"))];
  for (const name of manifest.files.filter((each) => !each.includes("/")))
    cpSync(packageFile(name), join(copy, name), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify(manifest));
  const tarball = (await run("npm", ["pack", "--silent"], copy)).trim();
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  await run("npm", ["install", "--prefer-offline", "--no-audit", "--engine-strict", join(copy, tarball)]);
});
afterAll(() => provider.stop());

test("the command hunts with the starter graph and the default judge, and its model runs", async () => {
  await run("npx", ["--no", "halluhunter", "hunt", ...provider.flags, "--rounds=2", "--questions=9", "--out=out"]);
  expect(readRecords(join(project, "out"))).toHaveLength(18);
  const replies = ["automobile", "banana"].map((response) =>
    JSON.stringify({ question: "?", gold: ["car"], response }),
  );
  writeFileSync(join(project, "replies.jsonl"), replies.join("\n"));
  const judged = await run("npx", ["--no", "halluhunter", "judge", "replies.jsonl", "--judge=sentence-transformer"]);
  expect(parseLines(judged).map(({ verdict }) => verdict)).toEqual(["correct", "incorrect"]);
});

test("the programs in the manual pass a strict type check, run, and end by themselves", async () => {
  const [grpcPort, httpPort] = [await freePort(), await freePort()];
  const flags = [`--grpc-port=${grpcPort}`, `--http-port=${httpPort}`, ...provider.flags];
  const main = join(project, "node_modules/.bin/halluhunter");
  const server = new Daemon(join(project, "log"), main, ["serve", ...flags], { cwd: project }).start();
  onTestFinished(() => server.stop());

  const manual = readFileSync(packageFile("docs/library.md"), "utf8").replace(
    "localhost:50051",
    `127.0.0.1:${grpcPort}`,
  );
  const names = [...manual.matchAll(/```ts\n(.*?)```/gs)].map(([, program], i) => {
    writeFileSync(join(project, `${i}.ts`), program);
    return `${i}.ts`;
  });
  const tsc = [packageFile("node_modules/typescript/bin/tsc"), "--strict", "--module", "nodenext", "--types", "node"];
  await run(process.execPath, [...tsc, ...names]).catch(({ stdout }) => expect.unreachable(stdout));

  expect(await run(process.execPath, ["0.js"])).toMatch(/\? Expected No, but got: Yes\n/);
  await until("the server", async () => (await fetch(`http://127.0.0.1:${httpPort}/readyz`)).ok);
  expect(await (await fetch(`http://127.0.0.1:${httpPort}/`)).text()).toContain("console.js");
  const graph = "node_modules/halluhunter/examples/planets.csv";
  await run(main, ["graph", "import", graph, `--server=127.0.0.1:${grpcPort}`]);
  expect(await run(process.execPath, ["1.js"])).toMatch(/^planets: \d+ findings\n$/);
});

test("the protos and the config's schema can be found by name", async () => {
  const find = (name) =>
    run(process.execPath, ["-p", `fs.readFileSync(require.resolve("halluhunter/${name}"), "utf8")`]);
  expect(await find("proto/halluhunter/evaluator/v1/evaluator.proto")).toContain("rpc StartHunt");
  expect(JSON.parse(await find("config.schema.json")).properties).toHaveProperty("base-url");
});
