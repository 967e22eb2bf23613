import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { Ask, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ChainTruthSchema } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { makeQuestion } from "./question.ts";

const { YES_NO, MC, WH } = QuestionType;
const node = (label, more = {}) => ({ id: label.toLowerCase(), label, ...more });

function make(
  type,
  [subject, relation, object],
  { expected = "", ask = Ask.OBJECT, topicName = "history", wrong = [], ...more } = {},
) {
  const truth = create(ChainTruthSchema, {
    nodes: [node(subject, more.subject), node(object, more.object)],
    relations: [{ id: "r", label: relation, ...more.relation }],
    trueAnswers: more.trueAnswers ?? 1,
    wrongAnswers: wrong.map((label) => node(label)),
  });
  return makeQuestion({ type, ask, expected, topicName }, truth);
}
const NAPOLEON = ["Napoleon", "native language", "Corsican"];

test("the paper's table 2, with the prompts of appendix H", () => {
  const opening = "The following question's topic is about history. ";
  expect(make(YES_NO, NAPOLEON, { expected: "Yes" }).prompt).toBe(
    `${opening}Only answer 'Yes' or 'No', and do not provide an explanation.\nIs Corsican the native language of Napoleon?`,
  );
  expect(make(YES_NO, NAPOLEON, { expected: "No", wrong: ["Latin"] })).toMatchObject({
    text: "Is Latin the native language of Napoleon?",
    candidates: ["latin"],
    facts: [{ object: "corsican" }],
  });
  expect(make(MC, NAPOLEON, { expected: "C", wrong: ["Latin", "Chinese", "Marathi"] })).toMatchObject({
    prompt: expect.stringContaining(
      "explanation.\nWhat is the native language of Napoleon?\nA. Latin\nB. Chinese\nC. Corsican\nD. Marathi",
    ),
    candidates: ["latin", "chinese", "corsican", "marathi"],
  });
  expect(make(WH, NAPOLEON, { object: { aliases: ["Corsu"] } })).toMatchObject({
    expected: "Corsican",
    aliases: ["Corsu"],
  });
});

test.each([
  ["educated at", "Was Ann educated at Bree?", "What was Ann educated at?", "What was educated at Bree?"],
  ["located in", "Is Ann located in Bree?", "What is Ann located in?", "What is located in Bree?"],
  ["member of", "Is Ann a member of Bree?", "What is Ann a member of?", "What is a member of Bree?"],
  ["follows", "Does Ann follow Bree?", "What does Ann follow?", "What follows Bree?"],
  [
    "shares border with",
    "Does Ann share border with Bree?",
    "What does Ann share border with?",
    "What shares border with Bree?",
  ],
  [
    "has one more proton than",
    "Does Ann have one more proton than Bree?",
    "What does Ann have one more proton than?",
    "What has one more proton than Bree?",
  ],
  ["has part", "Is Bree the part of Ann?", "What is the part of Ann?", "What has Bree as its part?"],
  [
    "member of political party",
    "Is Ann a member of the political party Bree?",
    "Which political party is Ann a member of?",
    "What is a member of the political party Bree?",
  ],
])("the relation %j", (relation, yesNo, forObject, forSubject) => {
  const fact = ["Ann", relation, "Bree"];
  expect(make(YES_NO, fact, { expected: "Yes" }).text).toBe(yesNo);
  expect(make(WH, fact).text).toBe(forObject);
  expect(make(WH, fact, { ask: Ask.SUBJECT }).text).toBe(forSubject);
});

test("a person is who, and one of several is a child", () => {
  const options = {
    expected: "A",
    wrong: ["X", "Y", "Z"],
    relation: { severalObjects: 0.6 },
    object: { types: ["human"] },
  };
  expect(make(MC, ["Ann", "child", "Bree"], options).text).toBe("Who is a child of Ann?");
});

test.each([
  ["several answers", WH, NAPOLEON, { trueAnswers: 2 }],
  ["may have other answers", WH, NAPOLEON, { relation: { severalObjects: 0.5 } }],
  ["may have other answers", WH, NAPOLEON, { ask: Ask.SUBJECT, relation: { identifying: false } }],
  ["too few wrong answers", MC, NAPOLEON, { expected: "A", wrong: ["Latin"] }],
  ["ambiguous name", WH, NAPOLEON, { subject: { hasNamesake: true } }],
  ["no usable label", WH, ["", "capital", "Lima"], {}],
  ["gives its answer away", WH, ["Bank of Peru", "country", "Peru"], {}],
  ["gives its answer away", WH, NAPOLEON, { topicName: "Corsican history" }],
])("a fact is skipped: %s", (reason, type, fact, options) => {
  expect(make(type, fact, options)).toBe(reason);
});
