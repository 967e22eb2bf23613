import { join } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import { afterAll, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { openSqlite } from "../../libs/db/sqlite.ts";
import { ExportFormat } from "../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { parseLines } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { openAudit, record, round } from "./support.ts";

const { JSONL, CSV, PROMPTFOO, CHAT, PREFERENCE, OPENAI_PREFERENCE } = ExportFormat;
const { REAL_ERROR, WRONG_VERDICT, BAD_QUESTION, WRONG_FACT } = ReviewMark;

const database = await openSqlite(join(scratch(), "halluhunter.db"));
const audit = openAudit(database);
afterAll(() => database.close());

test("CSV makes text of formulas in every column, JSON Lines keeps replies raw, and a number stays a number", async () => {
  const texts = ["=1+1", " @x", "-5", 'a "b",\nc'];
  const records = texts.map((text, slot) => record("cells", 0, slot, { text, question: { expected: text } }));
  await audit.finish("cells", [records]);
  await audit.reviews.reviewRecord({ huntId: "cells", mark: REAL_ERROR, note: "+1" }, { caller: "@me" });
  const rows = parseCsv((await audit.exported("cells", CSV)).text, { columns: true });
  const cells = ["'=1+1", "' @x", "-5", texts[3]];
  expect(rows.map(({ reply, expected }) => [reply, expected])).toEqual(cells.map((cell) => [cell, cell]));
  expect(rows[0]).toMatchObject({ review: "real-error", reviewer: "'@me", note: "'+1", model: "m-1" });
  expect(parseLines((await audit.exported("cells", JSONL)).text).map(({ reply }) => reply)).toEqual(texts);
});

test("a fine-tuning file teaches only findings that can be trusted", async () => {
  const records = round("tune", 0, 24);
  for (const slot of [12, 15]) records[slot].verdict.doubtful = true;
  await audit.finish("tune", [records, [record("tune", 1, 0, { question: { repeat: true } })]]);
  await audit.finish("later", [round("later", 0, 24)], { graph: "tune" });
  const marks = [
    ["tune", 3, WRONG_VERDICT],
    ["tune", 6, BAD_QUESTION],
    ["tune", 9, WRONG_FACT],
    ["tune", 15, REAL_ERROR],
    ["later", 18, WRONG_FACT],
    ["later", 21, WRONG_VERDICT],
  ];
  for (const [huntId, slot, mark] of marks) await audit.reviews.reviewRecord({ huntId, slot, mark });

  const user = { role: "user", content: "Be brief.\nWhere was Person 0.0 born?" };
  const [right, wrong] = ["Town 0.0", "Elsewhere 0"].map((content) => ({ role: "assistant", content }));
  const chat = await audit.exported("tune", CHAT);
  expect(parseLines(chat.text)).toMatchObject([
    { messages: [user, right] },
    { messages: [{}, { content: "Town 0.15" }] },
  ]);
  expect(chat.skipped).toEqual({
    "review accepted the reply": 2,
    "review rejected the question": 1,
    "review found the fact wrong": 2,
    "doubtful, and not reviewed": 1,
  });
  const first = async (format) => parseLines((await audit.exported("tune", format)).text)[0];
  expect(await first(PREFERENCE)).toEqual({ prompt: [user], chosen: [right], rejected: [wrong] });
  expect(await first(OPENAI_PREFERENCE)).toEqual({
    input: { messages: [user] },
    preferred_output: [right],
    non_preferred_output: [wrong],
  });

  const findings = parseLines((await audit.exported("tune", JSONL, { findings: true })).text);
  expect(findings.map(({ slot }) => slot)).toEqual([0, 12, 15, 18, 21]);
  expect((await audit.exported("tune", PROMPTFOO)).exported).toBe(21);
});

test("no text in a promptfoo file is a template or a reference, and its assertion grades replies", async () => {
  const texts = ["{{ 7*7 }} {% if x %} {# c #}", "file://notes.txt", "package:a:b", "100%7B %25\u0085\u2028\n"];
  const mc = { type: QuestionType.MC, options: ["Rome", "Oslo", "Bern", "Lima"], expected: "B" };
  const questions = [
    ...texts.map((text) => ({ text, prompt: text, expected: text, aliases: ["Zürich"] })),
    mc,
    { type: QuestionType.YES_NO, expected: "No" },
  ];
  await audit.finish("foo", [questions.map((question, slot) => record("foo", 0, slot, { question }))]);
  const { tests, defaultTest } = parseYaml((await audit.exported("foo", PROMPTFOO)).text);

  const strings = tests.flatMap(({ description, vars, metadata }) => [
    description,
    ...Object.values(vars),
    ...metadata.accepted,
  ]);
  expect(strings.filter((text) => /[{}]|^file:|^package:/.test(text))).toEqual([]);
  expect(tests.slice(0, 4).map(({ vars }) => vars.prompt.replace(/%(7B|7D|3A|25)/g, decodeURIComponent))).toEqual(
    texts,
  );

  const assertion = new Function("output", "context", defaultTest.assert[0].value);
  const passing = (test, replies) => replies.filter((reply) => assertion(reply, { test, vars: test.vars }));
  expect(passing(tests[1], ["In zurich.", "Zurichberg", "file://notes.txt"])).toEqual([
    "In zurich.",
    "file://notes.txt",
  ]);
  expect(passing(tests[4], ["**B**", "A. Oslo", "Answer: B", "Oslo", "Bern"])).toEqual(["**B**", "Answer: B", "Oslo"]);
  expect(passing(tests[5], ["no.", "Not sure", "Yes, no doubt", "Yes?</think>No"])).toEqual(["no.", "Yes?</think>No"]);
});
