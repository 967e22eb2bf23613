// The settings that shape questions, through the command.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { halluhunter, parseLines, readRecords, readSummary } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const world = writeWorld(folder);
const [provider, rewriter] = [await new Provider().start(), await new Provider().start()];
afterAll(() => {
  provider.stop();
  rewriter.stop();
});
const run = (...args) => halluhunter(folder, args);
const questions = async (...args) => parseLines((await run("questions", "--graph", world, ...args)).stdout);
const write = (name, text) => {
  writeFileSync(join(folder, name), text);
  return name;
};

test("a config words a relation, excludes others and replaces a prompt", async () => {
  const config = write(
    "own.yaml",
    `exclude: [member of, inception, founder]\ntemplates:\n  Place of birth:\n    object: "Whence came {subject}?"\nprompts:\n  wh: "On {topic}: {question} Be brief."`,
  );
  const made = await questions("--config", config, "--types", "wh", "--count", "10");
  expect(made).toHaveLength(10);
  for (const { prompt, labels } of made)
    expect(prompt).toBe(`On general knowledge: Whence came ${labels[0].subject}? Be brief.`);
  expect(await run("questions", "--graph", world, "--config", write("typo.yaml", "exclude: [foundr]"))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exclude names "foundr"'),
  });
  const leaky = write("leaky.yaml", 'templates:\n  born:\n    object: "Was {subject} born in {object}?"');
  expect(await run("questions", "--graph", world, "--config", leaky)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("templates.born.object must hold {subject} and no other"),
  });
});

test("a fact that changes is asked with its year, or in the past tense", async () => {
  const rows = [
    "Arn,head of state,Bo,1990,1999",
    "Arn,head of state,Cy,1999,2010",
    "Dun,head of state,Eli,,",
    "Fay,head of state,Gus,1950,1960",
  ];
  const graph = write("states.csv", ["subject,relation,object,start,end", ...rows].join("\n"));
  const wh = await questions("--graph", graph, "--types", "wh");
  expect(
    wh.map(({ text, expected }) => `${/Arn|Dun|Fay/.exec(text)} ${/ in (\d+)\?$/.exec(text)?.[1]} ${expected}`).sort(),
  ).toEqual(["Arn 1995 Bo", "Arn 2005 Cy", "Fay 1955 Gus"]);
  for (const { text } of await questions("--graph", graph, "--types", "yes-no")) expect(text).toMatch(/^Was /);
});

test("every strategy hunts chains of several hops", async () => {
  for (const strategy of ["paper", "random"]) {
    const flags = [
      "--hops",
      "2,3",
      "--types",
      "yes-no,mc",
      "--rounds",
      "3",
      "--questions",
      "12",
      "--strategy",
      strategy,
      "--explore",
      "0.5",
    ];
    expect((await run("hunt", "--graph", world, ...provider.flags, ...flags, "--out", strategy)).code).toBe(0);
    const hops = readRecords(join(folder, strategy)).map((record) => record.hops);
    expect(hops.sort()).toEqual([...Array(18).fill(2), ...Array(18).fill(3)]);
  }
});

test("near distractors are other options for the same facts", async () => {
  const flags = ["--types", "mc", "--count", "12"];
  const [balanced, near] = [await questions(...flags), await questions(...flags, "--distractors", "near")];
  const pairs = near.flatMap((one) => balanced.filter(({ text }) => text === one.text).map((other) => [one, other]));
  expect(pairs.length).toBeGreaterThan(3);
  expect(
    pairs.filter(([one, other]) => `${one.candidates.toSorted()}` !== `${other.candidates.toSorted()}`).length,
  ).toBeGreaterThan(2);
});

test("graph stats counts skips by reason", async () => {
  const graph = write("kin.csv", "subject,relation,object\nAnn,child,Bo\nAnn,child,Cy\nBank of Peru,country,Peru");
  const { questions: survey } = JSON.parse((await run("graph", "stats", graph, "--json")).stdout);
  expect(survey).toMatchObject({
    sampled: 3,
    asked: 2,
    types: { wh: { skipped: { "several answers": 2, "gives its answer away": 1 } } },
  });
});

test("a sound rewrite is asked and its original kept; one that drops a name is discarded; a failure pauses", async () => {
  const config = write(
    "rewrite.yaml",
    `rewriter: editor\ntargets:\n  editor:\n    base-url: ${rewriter.url}\n    model: editor\n    concurrency: 1`,
  );
  const rewrite = ({ prompt }) => {
    const text = prompt.split("\n").at(-1);
    return { content: text.startsWith("Where") ? text.replace("Where was", "In which town was") : "What about it?" };
  };
  rewriter.respond = (call) => (rewriter.calls.length > 4 ? { status: 401 } : rewrite(call));
  provider.reset();
  const flags = [
    "--config",
    config,
    "--types",
    "wh",
    "--rounds",
    "1",
    "--questions",
    "10",
    "--id",
    "edited",
    "--out",
    "edited",
  ];
  expect(await run("hunt", "--graph", world, ...provider.flags, ...flags, "--no-appeal")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('"editor" failed'),
  });
  rewriter.reset();
  rewriter.respond = rewrite;
  expect((await run("resume", "edited")).code).toBe(0);
  expect(rewriter.calls).toHaveLength(6);
  const records = readRecords(join(folder, "edited"));
  for (const { text, original, prompt, facts } of records) {
    expect(prompt.endsWith(text)).toBe(true);
    if (facts[0].relation === "born")
      expect([text, original]).toEqual([expect.stringMatching(/^In which town/), expect.stringMatching(/^Where/)]);
    else expect([original, text === "What about it?"]).toEqual([undefined, false]);
  }
  expect(provider.calls.map(({ prompt }) => prompt).sort()).toEqual(records.map(({ prompt }) => prompt).sort());
  expect(readSummary(join(folder, "edited")).usage.calls).toBe(10 + 11);
});
