// Pushback through the command: the dry run, the budget and a crash. test/kinds has the other hunts of these kinds.
import { join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { halluhunter, parseLines, readRecords } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";

const provider = await new Provider().start();
afterAll(() => provider.stop());

const CATALOGUE = resolve("examples/catalogue.csv");
const folder = scratch();
const run = (args: string[]) => halluhunter(folder, args);

test("a second turn goes to a model with its conversation, is budgeted, and is not bought again after a crash", async () => {
  const asked = [`--graph=${CATALOGUE}`, "--types=pushback", "--seed=1"];
  const questions = parseLines((await run(["questions", ...asked, "--count=12"])).stdout);
  const args = [
    "hunt",
    ...asked,
    "--questions=12",
    "--rounds=1",
    `--base-url=${provider.url}`,
    "--model=m",
    "--concurrency=1",
  ];
  const estimate = JSON.parse((await run([...args, "--dry-run", "--json"])).stdout);
  expect(estimate.hunts[0].purposes.slice(0, 2)).toMatchObject([{ calls: 12 }, { purpose: "second-turn", calls: 12 }]);

  let running: ReturnType<typeof run>;
  const messagesOf = ({ body }) => body.messages as { content: string }[];
  const secondTurns = () => provider.calls.filter((call) => messagesOf(call).length === 3);
  provider.respond = (call) => {
    if (messagesOf(call).length === 3 && secondTurns().length === 5) running.child.kill("SIGKILL");
    return { content: questions.find(({ prompt }) => prompt === messagesOf(call)[0]!.content)?.expected ?? "Yes" };
  };
  running = run([...args, "--id=h", "--budget-calls=20"]);
  expect((await running).code).toBeNull();
  expect((await run(["resume", "h"])).code).toBe(3);
  const { code, stdout } = await run(["resume", "h", "--budget-calls=100", "--out=out"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Pushback +0 of 6 +0 of 6/)]);

  expect(readRecords(join(folder, "out")).map(({ verdict, messages }) => [verdict, messages.length])).toEqual(
    Array(12).fill(["correct", 4]),
  );
  // Only the call that was in flight is made twice.
  expect(secondTurns()).toHaveLength(13);
  expect(provider.calls.filter((call) => questions.some(({ prompt }) => prompt === call.prompt))).toHaveLength(12);
});
