import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test } from "vitest";
import { tablesOf } from "../../examples/paper/tables.mjs";
import { packageFile } from "../../libs/paths.ts";
import { readSummary } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

test("the experiment is priced before anything is asked, and goes on where it stopped", async () => {
  const folder = scratch();
  const provider = await new Provider().start();
  onTestFinished(() => provider.stop());
  const target = { "base-url": provider.url, model: "fake", "input-price": 1000, "output-price": 1000, concurrency: 1 };
  writeFileSync(join(folder, "targets.yaml"), JSON.stringify({ targets: { fake: target } }));
  const args = [packageFile("examples/paper/experiment.mjs"), "--config", "targets.yaml", "--target", "fake"];
  args.push("--graph", writeWorld(folder), ..."--types mc --hops 1 --rounds 2 --questions 8 --out out".split(" "));
  const run = (...more) =>
    new Promise((resolve) => {
      execFile(process.execPath, [...args, ...more], { cwd: folder }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, output: stdout + stderr }),
      );
    });

  expect((await run()).output).toMatch(/2 hunt\(s\) to finish, up to 32 calls.*cost \d+\.\d\d\nNothing was asked/);
  expect(provider.calls).toHaveLength(0);

  const spent = { status: 429, error: { code: "insufficient_quota", message: "Spent." } };
  provider.respond = () => (provider.calls.length > 20 ? spent : undefined);
  expect(await run("--yes")).toMatchObject({ code: 3, output: expect.stringContaining("to go on") });
  provider.reset();
  expect(await run("--yes")).toMatchObject({ code: 0, output: expect.stringContaining("1 hunt(s) to finish") });
  expect(provider.calls).toHaveLength(12);

  const { rounds } = readSummary(join(folder, "out", "hunts", "fake-society-mc-1-paper"));
  expect(parse(readFileSync(join(folder, "out", "table-13.csv")))).toEqual([
    ["target", "round", "society mc"],
    ...rounds.map(({ round, accuracy }) => ["fake", String(round), (100 * accuracy).toFixed(1)]),
  ]);
});

test("the tables take means and medians over targets, and leave unmeasured cells empty", () => {
  const hunt = (target, strategy, hops, ...rounds) => ({
    ...{ target, strategy, hops, domain: "d", type: "mc", rounds: 2 },
    figures: rounds.map(([accuracy, coverage]) => ({
      accuracy,
      coverage,
      relativeChange: accuracy / rounds[0][0] - 1,
    })),
  });
  const tables = tablesOf([
    hunt("a", "paper", 1, [0.8, 0.1], [0.4, 0.2]),
    hunt("b", "paper", 1, [0.5, 0.1], [0.45, 0.3]),
    hunt("c", "paper", 1, [0.4, 0.1], [0.1, 0.7]),
    hunt("a", "random", 1, [0.8, 0.1], [0.7, 0.15]),
    hunt("a", "paper", 2, [0.6, 0.1]),
  ]);
  expect(tables["table-3"][1]).toEqual(["d", "mc", "0.400", "0.150"]);
  expect(tables["table-4"].slice(1)).toEqual([
    [0, "0.500", "0.0"],
    [1, "0.400", "-50.0"],
  ]);
  expect(tables["table-12"].slice(1, 3)).toEqual([
    ["a", "d", "mc", "80.0", "60.0"],
    ["b", "d", "mc", "50.0", ""],
  ]);
  expect(tables["table-14"].slice(1)).toEqual([
    ["a", 0, "60.0"],
    ["a", 1, ""],
  ]);
  expect(tables["table-15"].at(-1)).toEqual(["c", 1, "0.700"]);
});
