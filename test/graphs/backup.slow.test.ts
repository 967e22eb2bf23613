import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { halluhunter } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";

test("a backup keeps each version, the newest, the authority and the evidence; a damaged one stores nothing", async () => {
  const folder = scratch();
  const run = (dataDir: string, ...args: string[]) => halluhunter(folder, [...args, "--data-dir", dataDir]);
  for (const price of [10, 12, 10]) {
    writeFileSync(
      join(folder, "shop.csv"),
      `product,price,colour\nKettle,${price},red\nToaster,30,blue\nMixer,45,green\n`,
    );
    expect((await run("a", "graph", "import", "shop.csv", "--authority", "public")).code).toBe(0);
  }
  expect((await run("a", "graph", "backup", "copy")).stdout).toBe("Wrote 2 graph versions to copy.\n");
  expect((await run("b", "graph", "restore", "copy")).stdout).toBe("Restored 2 graph versions from copy.\n");
  const questions = ["questions", "--graph", "shop", "--types", "wh", "--count", "3"];
  for (const args of [questions, ["graph", "stats", "shop"]]) {
    const [before, after] = await Promise.all([run("a", ...args), run("b", ...args)]);
    expect(after.stdout).toBe(before.stdout);
    expect(before.stdout).toContain(args === questions ? "shop.csv" : "public");
  }

  const damaged = readdirSync(join(folder, "copy")).find((name) => name.endsWith(".gz"));
  writeFileSync(join(folder, "copy", damaged), "");
  expect(await run("c", "graph", "restore", "copy")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(damaged),
  });
  expect((await run("c", "graph", "list")).stdout).not.toContain("shop");
});
