import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GateState, HuntState, resumeHunt, runHunt } from "../../apps/library/index.ts";
import { sleep } from "../../libs/async.ts";
import { readRecords, readSummary } from "../support/cli.ts";
import { scratch, until } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const dataDir = scratch();
const options = {
  dataDir,
  graph: writeWorld(dataDir),
  types: ["yes-no"],
  strategy: "random",
  rounds: 2,
  questions: 20,
};

test("a function is hunted, and its gate is in the result", async () => {
  const judged = [];
  const { state, summary, findings, gate, out } = await runHunt({
    ...{ ...options, target: () => "Yes", model: "org/agreeable", minAccuracy: 0.9 },
    onProgress: (hunt) => judged.push(hunt.judged),
  });
  expect([state, gate.state, judged.at(-1)]).toEqual([HuntState.FINISHED, GateState.FAILED, 40]);
  expect(summary.hunt.manifest.targetModel).toBe("org/agreeable");
  expect(findings.map(({ question }) => question.expected)).toEqual(Array(20).fill("No"));
  expect(["report.html", "junit.xml"].filter((name) => !existsSync(join(out, name)))).toEqual([]);
});

test("a signal pauses a hunt, whose gate is then unmeasured, and resuming asks nothing twice", async () => {
  const [asked, pausing] = [[], new AbortController()];
  async function target({ question }) {
    if (asked.push(question.id) === 3) await until("the signal", () => pausing.signal.aborted);
    await sleep(pausing.signal.aborted && asked.length < 6 ? 300 : 0);
    return question.expected;
  }
  const paused = await runHunt({
    ...{ ...options, target, concurrency: 1, minAccuracy: 1, signal: pausing.signal },
    // A hunt has no summary to write until a reply has been judged.
    onProgress: ({ judged }) => judged > 0 && pausing.abort(),
  });
  expect([paused.state, paused.gate.state]).toEqual([HuntState.PAUSED, GateState.UNMEASURED]);
  expect(readSummary(paused.out).gate.state).toBe("unmeasured");
  const { gate, out } = await resumeHunt(paused.id, { dataDir, target });
  expect([gate.state, readSummary(out).gate.state]).toEqual([GateState.PASSED, "passed"]);
  expect(asked.toSorted()).toEqual(
    readRecords(out)
      .map(({ id }) => id)
      .toSorted(),
  );
});

test("options lie over a config file", async () => {
  const config = join(dataDir, "config.yaml");
  writeFileSync(config, "rounds: 1\nquestions: 50\nprovider: openai\nmodel: unused");
  const { rounds, ...given } = options;
  const { summary } = await runHunt({ ...given, config, target: () => "No" });
  expect(summary.rounds.map(({ questions }) => questions)).toEqual([20]);
});

test.each([
  [{}, /Name one target/],
  [{ target: () => "", round: 2 }, /no option "round"/],
  [{ target: () => "", rounds: 0 }, /rounds must be a whole number/],
  [{ target: () => "", server: "localhost:1" }, /use connect/],
])("%o is refused", async (change, message) => {
  await expect(runHunt({ ...options, ...change })).rejects.toMatchObject({
    code: "invalid_argument",
    message: expect.stringMatching(message),
  });
});
