// Runs the shell steps of the GitHub Actions example, in a small project whose application can be made to fail.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { MAIN } from "../support/cli.ts";
import { freePort, scratch } from "../support/processes.ts";

const workflow = parse(readFileSync("examples/ci/github-actions.yml", "utf8"));
const NAMES = Array.from({ length: 40 }, (_, i) => `Lamp ${"ABCDE"[i % 5]}${100 + 7 * i}`);
const PRICES = Object.fromEntries(NAMES.map((name, i) => [name, 20 + 3 * i]));

/** A checkout of the project, whose application is wrong about the first `wrong` prices. */
async function checkout(wrong: number) {
  const [cwd, port] = [scratch(), await freePort()];
  const told = Object.fromEntries(NAMES.map((name, i) => [name, PRICES[name] + (i < wrong ? 1000 : 0)]));
  const target = { url: `http://127.0.0.1:${port}/`, query: { q: "{question}" } };
  const files = {
    "prices.csv": `Name,Price (USD)\n${NAMES.map((name) => `${name},${PRICES[name]}\n`).join("")}`,
    "halluhunter.yaml": JSON.stringify({
      graph: "prices.csv",
      types: "wh",
      target: "app",
      targets: { app: target },
    }),
    "package.json": JSON.stringify({ name: "app", scripts: { start: "node app.cjs" } }),
    "package-lock.json": JSON.stringify({ name: "app", lockfileVersion: 3, packages: { "": { name: "app" } } }),
    "app.cjs": `require("fs").writeFileSync("pid", String(process.pid));
      require("http").createServer((request, response) => {
        const asked = new URL(request.url, "http://app").searchParams.get("q") ?? "";
        response.end(Object.entries(${JSON.stringify(told)}).find(([name]) => asked.includes(name))?.[1] + " USD");
      }).listen(${port}, "127.0.0.1");`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  mkdirSync(join(cwd, "bin"));
  writeFileSync(join(cwd, "bin/halluhunter"), `#!/bin/sh\nexec node "${MAIN}" "$@"\n`, { mode: 0o755 });
  const env = {
    ...{ ...process.env, ...workflow.env, APP_URL: target.url, PATH: `${cwd}/bin:${process.env.PATH}` },
    ...{ GITHUB_RUN_ID: String(port), GITHUB_RUN_ATTEMPT: "1", GITHUB_SHA: "abc", GITHUB_STEP_SUMMARY: "summary.md" },
    ...{
      REPORT: "https://example.org/artifact",
      PULL_REQUEST: "",
      npm_config_audit: "false",
      npm_config_update_notifier: "false",
    },
  };
  const run = (name: string) =>
    new Promise<{ code: unknown; said: string }>((resolve) => {
      const step = workflow.jobs.gate.steps.find((each) => each.name === name);
      execFile("bash", ["-e", "-c", step.run], { cwd, env }, (error, ...said) =>
        resolve({ code: error?.code ?? 0, said: said.join("") }),
      );
    });
  async function hunt() {
    expect(await run("Start this build")).toMatchObject({ code: 0 });
    return run("Hunt").finally(() => process.kill(Number(readFileSync(join(cwd, "pid"), "utf8"))));
  }
  return { cwd, run, hunt };
}

test("main's run becomes the baseline, and a pull request that breaks prices fails against it", async () => {
  expect(Object.keys(workflow.on)).toContain("schedule");
  const main = await checkout(0);
  expect(await main.hunt()).toMatchObject({ code: 0 });
  expect(await main.run("Make this run the baseline")).toMatchObject({ code: 0 });

  // Too few to break --max-wrong, so only the baseline can catch them.
  const pull = await checkout(6);
  cpSync(join(main.cwd, ".halluhunter"), join(pull.cwd, ".halluhunter"), { recursive: true });
  expect(await pull.hunt()).toMatchObject({ code: 1 });
  expect(await pull.run("Say what was found")).toMatchObject({ code: 0 });
  const summary = readFileSync(join(pull.cwd, "summary.md"), "utf8");
  expect(summary).toContain("Lamp A100");
  expect(summary).toContain("(https://example.org/artifact)");
});
