// Weak spots, confirmation, the stopping rule and the paper's preset, through the command.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { halluhunter, readRecords, readSummary } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const world = writeWorld(folder, 400);

// It holds that everyone was born in the next town along, and knows the rest but for a slip now and then.
const towns = readFileSync(join(world, "entities.tsv"), "utf8").match(/(?<=\t)\w+(?=\t\t\w+\ttown)/g);
writeFileSync(
  join(folder, "believer.mjs"),
  `const towns = ${JSON.stringify(towns)};
  export default async ({ question: { type, labels: [{ relation, object }], text, options, expected, confirms } }) => {
    if (relation === "place of birth") {
      const belief = towns[(towns.indexOf(object) + 1) % towns.length];
      if (type === "yes-no") return text.includes(belief) ? "Yes" : "No";
      if (type === "wh") return belief;
      return "ABCD"[options.includes(belief) ? options.indexOf(belief) : options.findIndex((each) => each !== object)];
    }
    const slips = !confirms && type === "yes-no" && text.length % 3 === 0;
    return slips ? (expected === "Yes" ? "No" : "Yes") : expected;
  };`,
);
writeFileSync(join(folder, "mumbler.mjs"), `export default async () => "Bananas";`);

const hunt = (id, target, ...more) =>
  halluhunter(folder, [
    "hunt",
    "--graph",
    world,
    "--target-module",
    target,
    "--id",
    id,
    "--out",
    id,
    "--no-appeal",
    ...more,
  ]);

test("a hunt names the weak relation, stops when accuracy is level, and tells false beliefs from slips", async () => {
  const flags = ["--strategy", "random", "--rounds", "9", "--questions", "45", "--confirm", "200"];
  const stopping = ["--stop-when", "accuracy", "--stop-tolerance", "0.5"];
  // The budget runs out among the confirmation's questions.
  const paused = await hunt("b", "believer.mjs", ...flags, ...stopping, "--budget-calls", "200");
  expect(paused.code, paused.stderr).toBe(3);
  const { code, stdout, stderr } = await halluhunter(folder, ["resume", "b", "--budget-calls", "1000"]);
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/levelled off after round 3.*\d+ firm.*place of birth \(kind of fact\)/s);

  const [summary, records] = [readSummary(join(folder, "b")), readRecords(join(folder, "b"))];
  const own = records.filter(({ confirms }) => !confirms);
  const findings = own.filter(({ verdict }) => verdict === "incorrect");
  expect(own).toHaveLength(4 * 45);
  expect(summary.rounds).toHaveLength(4);
  expect(summary).toMatchObject({ findings: findings.length, errorsPerQuestion: findings.length / own.length });
  expect(summary.usage.calls).toBe(records.length);

  expect(summary.weakSpots.filter(({ kind }) => kind === "relation").map(({ id }) => id)).toEqual(["born"]);
  const [{ incorrect, examples }] = summary.weakSpots;
  expect(incorrect).toBe(findings.filter(({ facts }) => facts[0].relation === "born").length);
  expect(examples).toHaveLength(3);
  for (const { round, slot, text, reply } of examples) expect(own[45 * round + slot]).toMatchObject({ text, reply });

  for (const { confirms, type, facts, round } of records.slice(own.length)) {
    expect(round).toBe(4);
    expect(own[45 * confirms.round + confirms.slot]).toMatchObject({ facts, verdict: "incorrect" });
    expect(own[45 * confirms.round + confirms.slot].type).not.toBe(type);
  }
  const beliefs = (onBirth, type) =>
    new Set(
      summary.confirmation.findings.flatMap(({ round, slot, belief }) => {
        const finding = own[45 * round + slot];
        return (finding.facts[0].relation === "born") === onBirth && finding.type === type ? belief : [];
      }),
    );
  expect(beliefs(true, "wh")).toEqual(new Set(["firm"]));
  expect(beliefs(false, "yes-no")).toEqual(new Set(["guess"]));
});

test("the paper's preset counts an unreadable reply as wrong, and lists what still differs", async () => {
  const { code, stderr } = await hunt("p", "mumbler.mjs", "--preset", "paper", "--types", "yes-no", "--rounds", "1");
  expect(code, stderr).toBe(0);
  const { manifest, rounds, departures } = readSummary(join(folder, "p"));
  expect(manifest).toMatchObject({
    strategy: "paper",
    questions: 1000,
    judge: { method: "sentence-transformer", threshold: 0.6 },
  });
  expect(rounds[0]).toMatchObject({ accuracy: 0, unreadable: 0, incorrect: rounds[0].questions });
  expect(departures[0]).toBe("The number of rounds is 1; the paper's is 6.");
  expect(readFileSync(join(folder, "p", "report.html"), "utf8")).toContain(departures.at(-1));
});
