// What every kind of question must do, with the real kg, question-gen and judge.
import { afterAll, describe, expect, test } from "vitest";
import { ruled } from "../../test/support/judge.ts";
import { openPlanner, verdictOf } from "../../test/support/planner.ts";
import { scratch } from "../../test/support/processes.ts";
import { writeWorld } from "../../test/support/world.ts";
import { groupBy } from "../collections.ts";
import { questionJson } from "../domain/question.ts";
import { questionTypes } from "../domain/words.ts";
import { Finish } from "../proto/halluhunter/common/v1/record_pb.ts";
import { DEFAULT_TYPES, KINDS, kindOf } from "./index.ts";

const planner = await openPlanner();
afterAll(() => planner.close());
await planner.importFolder("world", writeWorld(scratch()));

async function roundOf(settings) {
  const [{ records }] = await planner.play({ graph: "world", rounds: 1, questions: 24, seed: 1, ...settings }, () =>
    verdictOf(false),
  );
  return records.map(({ question }) => question);
}

test("no two kinds share a number or a name", () => {
  for (const field of ["type", "name", "label"])
    expect(new Set(KINDS.map((kind) => kind[field])).size).toBe(KINDS.length);
});

test("a hunt that names no types asks the same three, whatever kinds are added", async () => {
  expect(DEFAULT_TYPES.map(questionTypes.word)).toEqual(["yes-no", "mc", "wh"]);
  expect(await roundOf({})).toEqual(await roundOf({ types: DEFAULT_TYPES }));
});

test("a type that no kind has is refused, and not judged as another", () => {
  expect(() => kindOf({ type: 999 })).toThrow(/no question type 999/);
});

describe.each(KINDS)("$name", async (kind) => {
  const questions = await roundOf({ types: [kind.type] });

  test("fills a round with distinct questions, the same for the same seed", async () => {
    expect(new Set(questions.map(({ id }) => id)).size).toBe(24);
    expect(await roundOf({ types: [kind.type] })).toEqual(questions);
  });

  test("names itself, and sends its instruction, text and options", () => {
    expect(questionTypes.parse(kind.name)).toBe(kind.type);
    for (const question of questions) {
      expect([question.kind, questionJson(question).type]).toEqual([kind.name, kind.name]);
      for (const part of [kind.instruction, question.text, ...question.options])
        expect(question.prompt).toContain(part);
      expect(question.options).toHaveLength(kind.listsOptions ? kind.choices.length : 0);
    }
  });

  test("expects each choice equally often, or else keeps its answer out of the prompt", () => {
    const byExpected = groupBy(questions, ({ expected }) => expected);
    for (const choice of kind.choices) expect(byExpected.get(choice)).toHaveLength(24 / kind.choices.length);
    if (kind.choices.length === 0) for (const { prompt, expected } of questions) expect(prompt).not.toContain(expected);
  });

  test("calls the expected answer correct, and another incorrect", async () => {
    for (const question of questions) {
      const other = questions.find(({ expected }) => expected !== question.expected).expected;
      expect(await ruled(question, question.expected)).toBe("correct");
      expect(await ruled(question, other)).toBe("incorrect");
    }
  });

  test("makes no finding of a reply that gives no answer", async () => {
    const [question] = questions;
    expect(await ruled(question, "I don't know.")).toBe("abstained");
    expect(await ruled(question, "")).toBe("unreadable");
    expect(await ruled(question, "", { finish: Finish.TRUNCATED })).toBe("truncated");
    expect(await ruled(question, question.expected, { finish: Finish.FAILED })).toBe("failed");
  });
});
