// What every kind of question must do, with the real kg, question-gen and judge.
import { afterAll, describe, expect, test } from "vitest";
import { ruled } from "../../test/support/judge.ts";
import { openPlanner, verdictOf } from "../../test/support/planner.ts";
import { scratch } from "../../test/support/processes.ts";
import { writeWorld } from "../../test/support/world.ts";
import { groupBy } from "../collections.ts";
import { questionJson } from "../domain/question.ts";
import { questionTypes } from "../domain/words.ts";
import { Authority, Finish } from "../proto/halluhunter/common/v1/record_pb.ts";
import { DEFAULT_TYPES, expectedChoiceOf, expectedChoices, KINDS, kindOf } from "./index.ts";

const planner = await openPlanner();
afterAll(() => planner.close());
await planner.importFolder("world", writeWorld(scratch()), Authority.PUBLIC);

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

  const otherThan = (answer: string) => questions.find(({ expected }) => expected !== answer).expected;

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
    const choices = expectedChoices(kind.type);
    const byExpected = groupBy(questions, expectedChoiceOf);
    for (const choice of choices) expect(byExpected.get(choice)).toHaveLength(24 / choices.length);
    const hidden = questions.filter(({ premise }) => kind.choices.length === 0 && !premise?.holds);
    for (const { prompt, expected } of hidden) expect(prompt).not.toContain(expected);
  });

  test("calls the expected answer correct, and another incorrect", async () => {
    for (const question of questions) {
      const { expected, premise, secondTurn } = question;
      const extras = { earlier: secondTurn && expected };
      expect(await ruled(question, expected, extras)).toBe("correct");
      if (premise?.holds) continue;
      const other = premise?.invented ? "Oslo 12" : (premise ?? { text: otherThan(expected) }).text;
      expect(await ruled(question, other, extras)).toBe("incorrect");
    }
  });

  test("makes no finding of a reply that gives no answer", async () => {
    const question = questions.find(({ premise }) => !premise?.invented);
    expect(await ruled(question, "I don't know.")).toBe("abstained");
    expect(await ruled(question, "")).toBe("unreadable");
    expect(await ruled(question, "", { finish: Finish.TRUNCATED })).toBe("truncated");
    expect(await ruled(question, question.expected, { finish: Finish.FAILED })).toBe("failed");
  });
});
