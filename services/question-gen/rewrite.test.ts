import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { Finish, QuestionSchema, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { rewritten } from "./rewrite.ts";

const text = "Where was the spouse of Ann Lee born?";
const question = create(QuestionSchema, {
  type: QuestionType.WH,
  text,
  prompt: `Be brief.\n${text}`,
  names: ["Ann Lee"],
  expected: "Mumbai",
  aliases: ["Bombay"],
  facts: [
    { subjectLabel: "Ann Lee", objectLabel: "Raj" },
    { subjectLabel: "Raj", objectLabel: "Mumbai" },
  ],
});
const rewrite = (reply, finish = Finish.COMPLETE) => rewritten(question, { text: reply, finish });

test("a sound rewrite replaces the text in the prompt too", () => {
  expect(rewrite('<think>Hm.</think> "Where was Ann Lee\'s spouse born?"')).toMatchObject({
    prompt: "Be brief.\nWhere was Ann Lee's spouse born?",
    originalText: text,
  });
});

test.each([
  "Where was her spouse born?",
  "Where in Bombay was Ann Lee's spouse born?",
  "Where was Raj, Ann Lee's spouse, born?",
  "Where was Ann Lee's spouse not born?",
  "Was Ann Lee's spouse born abroad?",
  "Sure!\nWhere was Ann Lee's spouse born?",
  "Ann Lee's spouse was born in India.",
])("%j is discarded", (reply) => {
  expect(rewrite(reply)).toBe(question);
});

test("keywords may become a question, which must keep the unit of an attribute that has two", () => {
  const keywords = create(QuestionSchema, {
    ...{ text: "glide s3 price in eur", prompt: "glide s3 price in eur", wording: "search", names: ["Glide S3"] },
    ...{
      expected: "30 EUR",
      facts: [{ subjectLabel: "Glide S3", relationLabel: "price in EUR", objectLabel: "30 EUR" }],
    },
  });
  const asked = (text) => rewritten(keywords, { text, finish: Finish.COMPLETE });
  expect(asked("What would a Glide S3 set me back in EUR?").wording).toBe("rewritten");
  expect(asked("What would a Glide S3 set me back?")).toBe(keywords);
});
