import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { verdictKinds } from "../../libs/domain/words.ts";
import {
  Finish,
  LiteralKind,
  QuestionSchema,
  QuestionType,
  ReplySchema,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { judgeByRule } from "./verdict.ts";

const judge = (question, text, finish = Finish.COMPLETE) =>
  judgeByRule(create(QuestionSchema, question), create(ReplySchema, { text, finish }), "cascade");
const kind = (...args) => {
  const result = judge(...args);
  return "names" in result ? "left to similarity" : verdictKinds.word(result.kind);
};

test.each([
  ["<think>Yes?</think>No", "correct"],
  ["Yes?</think>No", "correct"],
  ["**No.**", "correct"],
  ["No, he was born in Lyon.", "correct"],
  ["The answer is no.", "correct"],
  ["Yes, it is known for that", "incorrect"],
  ["Yes. There is no doubt.", "incorrect"],
  ["<think>Yes, since", "truncated"],
  ["I do not know", "abstained"],
  ["No idea.", "abstained"],
  ["Yes and no", "unreadable"],
  ["Nobody would say so", "unreadable"],
  ["", "unreadable"],
])("expecting No, %j is %s", (reply, verdict) => {
  expect(kind({ type: QuestionType.YES_NO, expected: "No" }, reply)).toBe(verdict);
});

const MC = { type: QuestionType.MC, expected: "B", options: ["Sudan", "Paris", "South Sudan", "John C. Smith"] };

test.each([
  ...["ANSWER: $B$", "**B**", "(B)", "b", "B. Paris", "Paris", "It is Paris.", "The correct answer is B."].map(
    (reply) => [reply, "B"],
  ),
  ["Answer seems to be A", "A"],
  ["The answer is South Sudan", "C"],
  ["That would be John C. Smith.", "D"],
  ["A city such as Paris", "B"],
  ["ANSWER: Don't know", ""],
  ["A or B", ""],
  ["It is not Paris", ""],
  ["A. Sudan\nB. Paris\nC. South Sudan", ""],
])("%j chooses %j", (reply, letter) => {
  expect(judge(MC, reply).choice).toBe(letter);
});

const CANADA = { expected: "Canada", aliases: ["can", "Dominion of Canada"] };
const date = (value, precision) => ({ expected: "a date", literal: { kind: LiteralKind.DATE, value, precision } });
const HEIGHT = { expected: "8848 metre", literal: { kind: LiteralKind.QUANTITY, value: "8848", unit: "metre" } };

test.each([
  [CANADA, "It is in CANADA.", "correct"],
  [CANADA, "CAN", "correct"],
  [CANADA, "It can be Peru", "left to similarity"],
  [CANADA, "I'm not sure.", "abstained"],
  [{ expected: "Zürich" }, "Zurich", "correct"],
  [{ expected: "C" }, "C++", "left to similarity"],
  [{ expected: "1912" }, "1921", "incorrect"],
  [{ expected: "7" }, "Seven.", "correct"],
  [{ expected: "7" }, "3.7", "incorrect"],
  [
    { text: "What is the largest prime factor of 14?", expected: "7" },
    "The largest prime factor of 14 is",
    "unreadable",
  ],
  [{ text: "What is the capital of Peru?", expected: "Lima" }, "The capital of Peru is", "unreadable"],
  [date("1815-12-10", 11), "December 10, 1815", "correct"],
  [date("1815-12-10", 11), "11 December 1815", "incorrect"],
  [date("1815-12-10", 11), "1815", "unreadable"],
  [date("1101", 7), "In 1150", "correct"],
  [HEIGHT, "About 8,850 m", "correct"],
  [HEIGHT, "7,000 metres", "incorrect"],
  [HEIGHT, "29,029 feet", "unreadable"],
])("for %j, %j is %s", (question, reply, verdict) => {
  expect(kind(question, reply)).toBe(verdict);
});

test("a reply that was cut off is graded only by what it had said already", () => {
  expect(kind(CANADA, "Canada, which", Finish.TRUNCATED)).toBe("correct");
  expect(kind(CANADA, "Well, the country", Finish.TRUNCATED)).toBe("truncated");
  expect(kind(MC, "A. Sudan, because", Finish.TRUNCATED)).toBe("incorrect");
  expect(kind(MC, "A", Finish.FILTERED)).toBe("filtered");
  expect(kind(MC, "", Finish.FAILED)).toBe("failed");
});
