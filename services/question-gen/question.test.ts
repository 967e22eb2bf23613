import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { Lexicon } from "../../libs/english/wording/lexicon.ts";
import { KINDS, kindOf } from "../../libs/kinds/index.ts";
import { makeQuestion } from "../../libs/kinds/make.ts";
import { Ask, LiteralKind, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Cardinality, ChainTruthSchema } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { readSettings } from "./settings.ts";

const { YES_NO, MC, WH } = QuestionType;
const MAKERS = new Map();
for (const kind of KINDS) MAKERS.set(kind.type, (await kind.maker()).make);
const node = (label, more = {}) => ({ id: label.toLowerCase(), label, ...more });

function make(
  type,
  [subject, relation, object],
  { expected = "", ask = Ask.OBJECT, topicName = "history", wrong = [], ...more } = {},
) {
  const truth = create(ChainTruthSchema, {
    nodes: [node(subject, more.subject), node(object, more.object)],
    hops: [{ relation: "r", label: relation, values: 1, identifying: true, ...more.relation }],
    trueAnswers: more.trueAnswers ?? 1,
    wrongAnswers: wrong.map((label) => node(label, more.object)),
  });
  const settings = readSettings(undefined);
  return makeQuestion(
    { kind: kindOf({ type }), make: MAKERS.get(type), ask, expected, topicName, refutable: more.refutable },
    truth,
    settings,
    new Lexicon(settings),
  );
}
const OPEN = { cardinality: Cardinality.OPEN };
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
  ["trained at", "Was Ann trained at Bree?", "What was Ann trained at?", "What was trained at Bree?"],
  ["located in", "Is Ann located in Bree?", "What is Ann located in?", "What is located in Bree?"],
  ["owner of", "Is Ann an owner of Bree?", "What is Ann an owner of?", "What is an owner of Bree?"],
  ["inhibits", "Does Ann inhibit Bree?", "What does Ann inhibit?", "What inhibits Bree?"],
  [
    "shares wall with",
    "Does Ann share a wall with Bree?",
    "What does Ann share a wall with?",
    "What shares a wall with Bree?",
  ],
  ["has cause", "Is Bree the cause of Ann?", "What is the cause of Ann?", "What has Bree as its cause?"],
  ["may prevent", "Can Ann prevent Bree?", "What can Ann prevent?", "What can prevent Bree?"],
  ["lyrics by", "Are the lyrics of Ann by Bree?", "What are the lyrics of Ann by?", "The lyrics of what are by Bree?"],
  [
    "located on or near body of ice",
    "Is Ann located on or near the body of ice Bree?",
    "Which body of ice is Ann located on or near?",
    "What is located on or near the body of ice Bree?",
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
  ["may have other answers", WH, ["Ann", "spouse", "Bo"], { relation: { severalObjects: 0.03 } }],
  ["changes with time", YES_NO, ["Vienna", "country", "Austria"], { expected: "Yes", relation: { values: 2 } }],
  ["changes with time", WH, ["Moscow", "country", "Soviet Union"], { object: { ended: true } }],
  [
    "nothing is surely false",
    YES_NO,
    ["Ann", "influenced by", "Bo"],
    { expected: "Yes", refutable: true, relation: OPEN },
  ],
  ["may have other answers", WH, ["Ann", "ethnic group", "Germans"], { relation: OPEN }],
  [
    "relation does not suit its subject",
    WH,
    ["Sting", "location of formation", "England"],
    { subject: { types: ["human"] } },
  ],
  ["several answers", YES_NO, ["France", "continent", "Africa"], { expected: "Yes", relation: { values: 3 } }],
  ["too few wrong answers", MC, NAPOLEON, { expected: "A", wrong: ["Latin"] }],
  ["ambiguous name", WH, NAPOLEON, { subject: { hasNamesake: true } }],
  ["no usable label", WH, ["", "capital", "Lima"], {}],
  ["gives its answer away", WH, ["Bank of Peru", "country", "Peru"], {}],
  ["gives its answer away", WH, NAPOLEON, { topicName: "Corsican history" }],
])("a fact is skipped: %s", (reason, type, fact, options) => {
  expect(make(type, fact, options)).toBe(reason);
});

test.each([
  ["date of birth", { kind: LiteralKind.DATE, value: "1815", precision: 9 }, "In what year was Ann born?"],
  ["date of death", { kind: LiteralKind.DATE, value: "1852-11-27", precision: 11 }, "On what date did Ann die?"],
  [
    "area",
    { kind: LiteralKind.QUANTITY, value: "5", unit: "square kilometre" },
    "What is the area of Ann, in square kilometres?",
  ],
  ["number of seats", { kind: LiteralKind.QUANTITY, value: "5" }, "How many seats does Ann have?"],
])("%s is asked at its precision and with its unit", (relation, literal, text) => {
  expect(make(WH, ["Ann", relation, literal.value], { object: { literal } }).text).toBe(text);
});

test("a namesake gets a qualifier that does not give the answer away", () => {
  const subject = { hasNamesake: true, qualifiers: ["city in Texas", "town"] };
  expect(make(WH, ["Paris", "state", "Texas"], { subject }).text).toBe("What is the state of Paris (town)?");
});
