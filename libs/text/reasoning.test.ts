import { expect, test } from "vitest";
import { splitReasoning } from "./reasoning.ts";

test.each([
  "<think>Lyon?</think>Paris",
  "Lyon?</think>Paris",
  "[THINK]Lyon?[/THINK]Paris",
  "Lyon?[/think]Paris",
  "◁think▷Lyon?◁/think▷Paris",
  "<|channel|>analysis<|message|>Lyon?<|channel|>final<|message|>Paris",
  "analysisLyon?assistantfinalParis",
  "Lyon?assistantfinalParis",
  "Here is my thought process: Lyon? Here is my response: Paris",
  "Lyon? Here is my response: Paris",
  "Lyon? [BEGIN FINAL RESPONSE] Paris",
  "Lyon?\n...done thinking.\nParis",
  '<details type="reasoning">Lyon?</details>Paris',
  "```thinking\nLyon?```Paris",
])("the answer of %j is Paris", (reply) => {
  expect(splitReasoning(reply)).toMatchObject({ text: "Paris", unfinished: false });
});

test.each(["[think]Lyon?", "Here is my thought process: Lyon?", "Here are my reasoning steps: Lyon?"])(
  "%j ends inside its reasoning",
  (reply) => {
    expect(splitReasoning(reply).unfinished).toBe(true);
  },
);
