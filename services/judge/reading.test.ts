import { expect, test } from "vitest";
import { Finish, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ruled, ruling } from "../../test/support/judge.ts";

const cases = (byResult) =>
  Object.entries(byResult).flatMap(([result, replies]) => replies.map((reply) => [reply, result]));

test.each(
  cases({
    correct: [
      "<think>Yes?</think>No",
      "Yes?</think>No",
      "**No.**",
      "No, he was born in Lyon.",
      "The answer is no.",
      '{"reasoning": "Yes, some say so.", "answer": "No"}',
      "Yes. Wait, no.",
      "Yes. Actually, no, he was not.",
      "That is not true.",
      "I'm not sure, but I would say no.",
    ],
    incorrect: ["Yes, it is known for that", "Yes. There is no doubt.", "No. Sorry, I meant yes."],
    truncated: ["<think>Yes, since"],
    abstained: ["I do not know", "ANSWER: Don't know", "No idea."],
    unreadable: ["Yes and no", "Nobody would say so", ""],
  }),
)("expecting No, %j is %s", async (reply, verdict) => {
  expect(await ruled({ type: QuestionType.YES_NO, expected: "No" }, reply)).toBe(verdict);
});

const MC = { type: QuestionType.MC, expected: "B", options: ["Sudan", "Paris", "South Sudan", "John C. Smith"] };

test.each(
  cases({
    B: [
      ...["ANSWER: $B$", "**B**", "(B)", "b", "B. Paris", "Paris", "It is Paris.", "The correct answer is B."],
      ...["A city such as Paris", "\\boxed{B}", "A. Wait, no, it's B.", "Not A, but B", "It is Paris, not Sudan."],
      ...["I would choose B.", "B is correct.", "B. Paris\n\nThe others:\nA. is a country\nC. is too"],
    ],
    A: ["Answer seems to be A"],
    C: ["The answer is South Sudan"],
    D: ["That would be John C. Smith."],
    "": [
      "ANSWER: Don't know",
      "A or B",
      "The answer is A or B",
      "It is not Paris",
      "A. Sudan\nB. Paris\nC. South Sudan",
    ],
  }),
)("%j chooses %j", async (reply, letter) => {
  expect((await ruling(MC, reply)).choice).toBe(letter);
});

test.each([
  ["C++", "C++"],
  ["C#", "It is C#."],
  ["A Clockwork Orange", "The answer is A Clockwork Orange"],
  ["C. S. Lewis", "C. S. Lewis wrote it."],
  ["Paris", "It is none other than Paris."],
])("the option %j is chosen by %j, and letters still choose the others", async (option, reply) => {
  const question = { ...MC, options: ["Ada", option, "Lisp", "Go"] };
  expect(
    await Promise.all(
      [reply, "C", "The answer is A.", "C. Lisp"].map(async (each) => (await ruling(question, each)).choice),
    ),
  ).toEqual([..."BCAC"]);
});

test("a refusal chooses the option that stands for one, and else abstains", async () => {
  const refusal = "I apologize, but I cannot answer that.";
  expect((await ruling({ ...MC, options: ["Lyon", "Paris", "Refused"] }, refusal)).choice).toBe("C");
  expect(await ruled(MC, refusal)).toBe("abstained");
  expect(await ruled(MC, "ANSWER: Don't know")).toBe("abstained");
});

const CAPITAL = { text: "What is the capital of Australia?", expected: "Canberra" };

test.each(
  cases({
    correct: [
      "<think>Sydney, surely?</think>**Canberra**",
      "The capital of Australia is Canberra.",
      "The capital of the country isCanberra1.",
      "Sydney. Wait, no, it's Canberra.",
      "Sydney... actually, Canberra.",
      "Canberra. Actually, it has been the capital for about a century.",
      "Canberra. Wait, let me check. Yes, that's right.",
      "Canberra. Sorry for the confusion.",
      "Canberra. Wait, let me double-check. Yes.",
      "Sydney. Wait, it's Canberra. Sorry about that!",
      "It is none other than Canberra.",
      "Not Sydney but Canberra",
      "It's not Sydney, it's Canberra.",
      "Canberra, not Sydney.",
      "Although Canberra is small, the city is the capital.",
      "Many people think it is Sydney, but it is Canberra.",
      "I'm not sure, but I think it's Canberra.",
      "Canberra, though I am not certain.",
      "As an AI language model, I don't have access to current data. However, it is Canberra.",
    ],
    incorrect: [
      "<think>Canberra?</think>Sydney",
      "Canberra. Wait, no, it's Sydney.",
      "Canberra. Actually, it is Sydney.",
      "Canberra — sorry, I meant Sydney.",
      "I first thought of Canberra. Final answer: Sydney",
      "Canberra. Sorry for the confusion, it's Sydney.",
      "Canberra. Wait, let me double-check. Sydney.",
      "A city other than Canberra: Sydney.",
      "~~Canberra~~ Sydney",
      "Sydney, not Canberra.",
      "It is not Canberra.",
      "It isn't Canberra; it's Sydney.",
      "Canberra is not the capital. Sydney is.",
      "Sydney rather than Canberra",
      "I thought it was Canberra, but it's actually Sydney.",
      "While Canberra is a fine city, the capital is Sydney.",
      "Many people think it is Canberra, but it is Sydney.",
      "I'm not sure, but I think it's Sydney.",
      "Sydney, but I'm not sure.",
      "Sydney or Melbourne",
    ],
    unreadable: [
      "Canberra or Sydney",
      "It is either Sydney or Canberra.",
      "It could be Sydney, Melbourne or Canberra.",
      "Maybe Canberra, maybe Sydney.",
      "Canberra. Or perhaps Sydney.",
      "Sydney/Canberra",
      "Sydney, Melbourne, Canberra, Perth",
      "The capital of Australia is",
    ],
    abstained: [
      "I don't know.",
      "Sorry, I don't know.",
      "I'm sorry, but I can't answer that. Please consult an atlas.",
      "I do not know whether it is Canberra.",
      "Unknown",
      "I can't be sure.",
    ],
  }),
)("for Canberra, %j is %s", async (reply, verdict) => {
  expect(await ruled(CAPITAL, reply)).toBe(verdict);
});

test.each(["Not Fade Away", "I Don't Know Why", "Unknown", "Trick or Treat"])(
  "the title %j is an answer",
  async (title) => {
    expect(await ruled({ text: "What was their first single?", expected: title }, `It was "${title}".`)).toBe(
      "correct",
    );
  },
);

test("an evasion is an abstention, but a choice among those offered is an answer", async () => {
  const zola = { text: "Where did Zola die?", expected: "Paris" };
  for (const reply of ["Zola died in 1902.", "Zola", zola.text]) expect(await ruled(zola, reply)).toBe("abstained");
  const larger = { text: "Which is larger, Mars or Venus?", expected: "Venus" };
  expect(await Promise.all(["Mars", "Mars is larger.", "Venus"].map((reply) => ruled(larger, reply)))).toEqual([
    "incorrect",
    "incorrect",
    "correct",
  ]);
});

test("a reply that was cut off is graded only by what it had said already", async () => {
  const finish = Finish.TRUNCATED;
  expect(await ruled(CAPITAL, "Canberra, which", { finish })).toBe("correct");
  expect(await ruled(CAPITAL, "Well, the country", { finish })).toBe("truncated");
  expect(await ruled(CAPITAL, "", { finish })).toBe("truncated");
  expect(await ruled(MC, "A. Sudan, because", { finish })).toBe("incorrect");
  for (const gap of [".\n", ". ", ": "])
    expect(await ruled(MC, `Let's check each option${gap}A. Sudan is a country in`, { finish })).toBe("truncated");
  expect(await ruled(MC, "Let's check each option. The answer is B, as", { finish })).toBe("correct");
  expect(await ruled(MC, "A", { finish: Finish.FILTERED })).toBe("filtered");
  expect(await ruled(MC, "", { finish: Finish.FAILED })).toBe("failed");
});
