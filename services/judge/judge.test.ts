// How the judge runs a list of steps, whatever the steps are.
import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { graded } from "../../libs/domain/verdict.ts";
import { QuestionSchema, ReplySchema, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { Judge } from "./judge.ts";
import { readSettings } from "./settings.ts";

const call = (prompt, resume) => ({
  target: "model",
  purpose: Purpose.JUDGE,
  questions: [{ prompt, text: prompt }],
  resume: ([reply]) => resume(reply),
});

const steps = [
  { name: "plain", decide: ({ text }) => (text === "right" ? graded(true, "plain", "") : undefined) },
  {
    name: "asks twice",
    decide: ({ text }) =>
      text === "hard" ? call("one", (first) => call(`${first.text} two`, () => undefined)) : undefined,
  },
  {
    name: "last",
    prepare: async (cases) => cases.map(({ text }) => text.toUpperCase()),
    decide: (_, prepared) => graded(false, "last", prepared),
  },
  {
    name: "appeal",
    review: ({ text }, { kind }) =>
      kind === VerdictKind.INCORRECT && text === "hard" ? call("three", () => graded(true, "appeal", "")) : undefined,
  },
];

async function start(failures = 0) {
  const prompts = [];
  async function complete({ questions }) {
    if (prompts.length === 1 && failures-- > 0) throw new Error("outage");
    prompts.push(...questions.map(({ prompt }) => prompt));
    return { replies: questions.map(({ prompt }) => ({ text: `re ${prompt}` })) };
  }
  const judge = new Judge({ ledger: { complete } }, steps);
  const exchanges = ["right", "hard", "wrong"].map((text) => ({
    question: create(QuestionSchema),
    reply: create(ReplySchema, { text }),
  }));
  return { judge, prompts, batch: await judge.start(exchanges, readSettings(undefined)) };
}

test("cases that need no model are settled before any call is made", async () => {
  const { batch, prompts } = await start();
  expect(batch.map(({ call, verdict }) => (call ? "waits" : verdict.step))).toEqual(["plain", "waits", "last"]);
  expect(batch[2].verdict.reason).toBe("WRONG");
  expect(prompts).toEqual([]);
});

test("a step can call a model several times and pass the case on, and the verdict keeps the calls", async () => {
  const { judge, batch } = await start();
  const verdicts = await judge.finish(batch, "hunt", {});
  expect(verdicts.map(({ step, checks }) => [step, checks.length])).toEqual([
    ["plain", 0],
    ["appeal", 3],
    ["last", 0],
  ]);
  expect(verdicts[1].checks[1]).toMatchObject({
    step: "asks twice",
    target: "model",
    question: "re one two",
    reply: "re re one two",
  });
});

test("after an outage it goes on from the call that failed", async () => {
  const { judge, batch, prompts } = await start(1);
  await expect(judge.finish(batch, "hunt", {})).rejects.toThrow("outage");
  expect((await judge.finish(batch, "hunt", {}))[1].step).toBe("appeal");
  expect(prompts).toEqual(["one", "re one two", "three"]);
});
