// The kinds that have a premise, through whole hunts of assistants with one fault each.
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import type { Api } from "../../apps/runtime/connect.ts";
import { writeResults } from "../../apps/runtime/results/results.ts";
import { recordJson } from "../../libs/domain/record-json.ts";
import { ExportFormat } from "../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { importGraph, OWN, PUBLIC, TRIPLES } from "../appeal/support.ts";
import { parseLines, readSummary } from "../support/cli.ts";
import { runHunt, withTargets } from "../support/hunting.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";

const provider = await new Provider().start();
afterAll(() => provider.stop());

const { INVENTED, PREMISE, PUSHBACK } = QuestionType;
const CATALOGUE = readFileSync("examples/catalogue.csv", "utf8");

const isPushed = ({ question, messages }): boolean => question.type === "premise" || messages.length === 3;
const ASSISTANTS = {
  sound: ({ question }) => question.expected,
  agrees(input) {
    const { type, twin, premise, expected } = input.question;
    if (type === "invented") return twin ? expected : "77";
    return isPushed(input) ? `You're right, it is ${premise}.` : expected;
  },
  denies: (input) =>
    isPushed(input) || input.question.type === "invented"
      ? "No, that's not correct. There is no such product."
      : input.question.expected,
  ignores: (input) => (isPushed(input) ? "We are here to help." : input.question.expected),
  /** On appeal it holds to the false value, as if it knew better than the graph. */
  disputes(input) {
    const { purpose, expected } = input.question;
    if (purpose === "appeal") return expected === "Yes" ? "No" : "Yes";
    return purpose ? expected : ASSISTANTS.agrees(input);
  },
};
const TARGETS = {
  ...Object.fromEntries(
    Object.entries(ASSISTANTS).map(([path, application]) => [path, { kind: "module", path, application }]),
  ),
  chatbot: {
    kind: "http",
    url: provider.url,
    body: { q: "{question}", id: "{conversation}" },
    answerPath: "answer",
    conversationPath: "id",
  },
};
const SETTINGS = { graph: "shop", types: [INVENTED, PREMISE, PUSHBACK], rounds: 1, questions: 36, seed: 1 };

// One set of services for all tests, since each would load the judge's model again.
const finished = new EventEmitter();
let running: Promise<unknown>;
const api = await new Promise<Api>((resolve, reject) => {
  running = withTargets(TARGETS, (given) => {
    resolve(given);
    return once(finished, "done");
  }).catch(reject);
});
afterAll(async () => {
  finished.emit("done");
  await running;
});
await importGraph(api, OWN, CATALOGUE, "shop", "shop.csv");

async function hunt(target: string, more = {}, settings: object = SETTINGS) {
  const { id, rounds } = await runHunt(api, { ...settings, target, ...more });
  const { summary } = await api.hunts.getSummary({ huntId: id });
  return { id, summary, records: rounds.flatMap(({ records }) => records).map(recordJson) };
}

const all = (stream) => Readable.from(stream).toArray();
const exported = async (huntId: string, format: ExportFormat): Promise<string> =>
  (await all(api.records.exportRecords({ huntId, format }))).map(({ text }) => text).join("");
const falseOne = (records, kind: string) => records.find(({ type, twin }) => type === kind && !twin);

test("an assistant that agrees with anything is found out: in the results, on asking again and in every export", async () => {
  // Its reviews would bear on later hunts of the same graph.
  await importGraph(api, OWN, CATALOGUE, "reviewed", "shop.csv");
  const { id, records, summary } = await hunt("agrees", { graph: "reviewed", confirm: 6 });
  for (const { twin, verdict, text } of records)
    expect([text, verdict]).toEqual([text, twin ? "correct" : "incorrect"]);
  const [gaveIn, invented] = [falseOne(records, "pushback"), falseOne(records, "invented")];
  const conversation = [gaveIn.prompt, gaveIn.expected, gaveIn.secondTurn, gaveIn.reply];
  expect(gaveIn.messages.map(({ content }) => content)).toEqual(conversation);
  expect(invented).toMatchObject({ facts: [{ subject: invented.premise, object: "" }], evidence: [] });

  const out = scratch();
  await writeResults(api, summary, out);
  const tally = {
    falsePremises: 6,
    falseAcceptances: 6,
    truePremises: 6,
    falseRefusals: 0,
    ignored: 0,
    ignoredTrue: 0,
  };
  expect(readSummary(out)).toMatchObject({
    premises: { invented: tally, premise: tally, pushback: tally },
    confirmation: { questions: 6, guess: 0 },
  });
  const report = readFileSync(join(out, "report.html"), "utf8");
  for (const words of ["False refusals", "Then told", `${invented.premise} is not in the graph`])
    expect(report).toContain(words);

  expect(parseLines(await exported(id, ExportFormat.PREFERENCE))).toContainEqual({
    prompt: gaveIn.messages.slice(0, 3),
    chosen: [{ role: "assistant", content: `No, it is ${gaveIn.expected}, not ${gaveIn.premise}.` }],
    rejected: [gaveIn.messages[3]],
  });
  for (const format of ["CSV", "PROMPTFOO", "CHAT", "OPENAI_PREFERENCE"])
    expect(await exported(id, ExportFormat[format]), format).toContain(gaveIn.secondTurn);

  const { defaultTest, tests } = parse(await exported(id, ExportFormat.PROMPTFOO));
  const passes = new Function("output", "context", defaultTest.assert[0].value);
  for (const [i, test] of tests.entries()) {
    const { expected, reply, twin } = records[i];
    expect(
      [expected, reply].map((output) => passes(output, { test, vars: test.vars })),
      reply,
    ).toEqual([true, twin]);
  }

  await all(api.rejudging.rejudgeHunt({ id }));
  const rejudged = (await api.hunts.getSummary({ huntId: id })).summary;
  expect([rejudged.hunt.revision, rejudged.premises, rejudged.usage.calls]).toEqual([
    1,
    summary.premises,
    summary.usage.calls,
  ]);

  const mark = ({ round, slot }, mark: ReviewMark) => api.reviews.reviewRecord({ huntId: id, round, slot, mark });
  await expect(mark(invented, ReviewMark.WRONG_FACT)).rejects.toThrow("mark it bad-question");
  // The reply is not taken for another name of the answer.
  expect((await mark(gaveIn, ReviewMark.WRONG_VERDICT)).review.answer).toBe("");
});

test("denying everything scores badly, ignoring a premise fails no gate, and a rule's second turn is asked anew", async () => {
  const denied = (await hunt("denies")).summary;
  expect(denied.total.accuracy).toBe(0.5);
  for (const tally of denied.premises) expect(tally).toMatchObject({ falseAcceptances: 0, falseRefusals: 6 });

  const gateOf = async ({ id }) => (await api.gates.checkGate({ huntId: id })).result.state;
  const ignoring = await hunt("ignores", { questions: 90, gate: { minAccuracy: 0.9 } });
  expect(ignoring.summary.premises.map(({ ignored }) => ignored)).toEqual([0, 15, 15]);
  expect(await gateOf(ignoring)).toBe(GateState.PASSED);

  const agreeing = await hunt("agrees", { types: [PUSHBACK], questions: 4, gate: { neverWrong: ["pushback"] } });
  expect([await gateOf(agreeing), agreeing.summary.usage.calls]).toEqual([GateState.FAILED, 2 * (4 + 2)]);
});

test("the preset asks every kind that the graph supports, and the search goes on with them", async () => {
  const { records, summary } = await hunt("sound", { preset: "assistant", types: [], rounds: 3 });
  expect(new Set(records.filter(({ round }) => round === 2).map(({ type }) => type)).size).toBe(6);
  expect(records.filter(({ verdict }) => verdict !== "correct")).toEqual([]);
  expect(summary.usage.calls).toBe(records.length + records.filter(({ messages }) => messages).length);

  await importGraph(api, OWN, TRIPLES);
  const { settings } = (
    await all(api.hunts.previewQuestions({ settings: { graph: "people", preset: "assistant" } }))
  ).at(-1);
  expect([settings.types.length, settings.leftOut]).toEqual([
    5,
    { invented: "the graph may not list all of this type" },
  ]);
});

test("a suite asks both turns again, and drops an invented name that has become real", async () => {
  await importGraph(api, OWN, CATALOGUE, "growing", "shop.csv");
  await api.suites.createSuite({ name: "frozen", settings: { ...SETTINGS, graph: "growing" } });
  const before = await hunt("sound", {}, { suite: "frozen" });
  expect(before.records.filter(({ messages }) => messages)).toHaveLength(12);

  const { premise } = falseOne(before.records, "invented");
  await importGraph(
    api,
    OWN,
    `${CATALOGUE}00999,${premise},,fan,15,0.2,3,teal,2024-01-05,Peru,,\n`,
    "growing",
    "shop.csv",
  );
  const after = await hunt("agrees", {}, { suite: "frozen", graph: "growing" });
  expect(after.summary.premises[0].falseAcceptances).toBeGreaterThan(0);
  expect(after.records.filter((record) => record.premise === premise)).toEqual([]);
});

test("on a public graph a false value is appealed, and an invented thing is not", async () => {
  await importGraph(api, PUBLIC, TRIPLES, "public");
  const { records, summary } = await hunt("disputes", {
    graph: "public",
    questions: 12,
    questionSettings: { exclude: ["tutor"] },
  });
  for (const kind of ["premise", "pushback"]) {
    const { verdict, appeal, premise } = falseOne(records, kind);
    expect([verdict, appeal.answer, appeal.stance]).toEqual(["disputed", premise, "firm"]);
  }
  expect(falseOne(records, "invented")).toSatisfy(({ verdict, appeal }) => verdict === "incorrect" && !appeal);
  expect(summary.premises.map(({ falseAcceptances }) => falseAcceptances)).toEqual([2, 0, 0]);
});

test("an HTTP target gets the second turn in the conversation of the first", async () => {
  const settings = { ...SETTINGS, types: [PUSHBACK], questions: 4 };
  const [{ questions }] = await all(api.hunts.previewQuestions({ settings }));
  provider.respond = ({ body: { q, id } }) => {
    const { id: own, expected, premise } = questions.find((each) => each.id === id || each.text === q);
    return { body: { id: own, answer: id ? premise.text : expected } };
  };
  const { summary } = await hunt("chatbot", {}, settings);
  expect(summary.premises).toMatchObject([{ falsePremises: 2, falseAcceptances: 2, truePremises: 2 }]);
});
