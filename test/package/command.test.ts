// The built command from start to report, and which of its dependencies that loads.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { buildProgram } from "../../apps/cli/program/index.ts";
import { builtFile, packageFile } from "../../libs/paths.ts";
import { halluhunter, parseLines, readRecords } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const FOR_SERVERS = [
  ...["fastify", "@grpc/grpc-js", "kafkajs", "neo4j-driver", "pg", "jose"],
  ...["prom-client", "@opentelemetry/sdk-node"],
];

const folder = scratch();
const provider = await new Provider().start();
afterAll(() => provider.stop());

async function run(...args: string[]) {
  const env = { NODE_OPTIONS: `--import=${new URL("load-hook.mjs", import.meta.url)}` };
  const { code, stdout, stderr } = await halluhunter(folder, args, env);
  expect(code, stderr).toBe(0);
  return { stdout, loaded: [...new Set(stderr.match(/(?<=^loads ).*/gm))].sort() };
}

test("--help loads next to nothing", async () => {
  expect((await run("--help")).loaded).toEqual(["@bufbuild/protobuf", "commander"]);
});

test("a hunt asks, judges, reports and exports, and loads no server's package", async () => {
  provider.respond = () => ({ content: "No" });
  const size = ["--rounds=2", "--questions=12", "--judge=levenshtein", "--seed=1", "--id=first", "--out=out"];
  const { stdout, loaded } = await run(
    "hunt",
    "--graph",
    writeWorld(folder),
    ...provider.flags,
    ...size,
    "--no-appeal",
  );
  const records = readRecords(join(folder, "out"));
  expect(provider.calls.map(({ prompt }) => prompt).sort()).toEqual(records.map(({ prompt }) => prompt).sort());
  expect([records.length, new Set(records.map(({ type }) => type)).size]).toEqual([24, 3]);
  const yesNo = records.filter(({ expected }) => ["Yes", "No"].includes(expected));
  expect(new Set(yesNo.map(({ expected, verdict }) => `${expected} ${verdict}`))).toEqual(
    new Set(["Yes incorrect", "No correct"]),
  );
  expect(stdout).toMatch(/findings.*Report: .*report\.html\n$/s);
  expect(readFileSync(join(folder, "out/report.html"), "utf8")).toContain("<svg");
  expect(parseLines((await run("export", "first", "--format=jsonl")).stdout)).toEqual(records);
  expect(loaded).toContain("openai");
  expect(loaded.filter((name) => FOR_SERVERS.includes(name))).toEqual([]);
});

test("what faces the network is declared, and not bundled", () => {
  const { dependencies } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const bundled = readFileSync(builtFile("licences.txt"), "utf8").match(/^\S+(?= \d+\.\d+\.\d+ \()/gm);
  expect(bundled).toContain("kysely");
  for (const name of [...FOR_SERVERS, "openai", "undici", "@bufbuild/protobuf"]) {
    expect([name, name in dependencies, bundled.includes(name)]).toEqual([name, true, false]);
  }
});

test("a command with many options shows at most a dozen common ones first, and the rest in groups", () => {
  const all = (command) => [command, ...command.commands.flatMap(all)];
  const large = all(buildProgram(() => {})).filter(({ options }) => options.length > 13);
  expect(large.map((command) => command.name())).toContain("hunt");
  for (const command of large) {
    const [, first, ...rest] = command.helpInformation().split(/\n\n(?=\S.*:\n)/);
    expect([command.name(), first.split("\n")[0]]).toEqual([command.name(), "Common options:"]);
    expect(first.match(/^ {2}--/gm).length).toBeLessThanOrEqual(12);
    expect(rest.length).toBeGreaterThan(0);
  }
});
