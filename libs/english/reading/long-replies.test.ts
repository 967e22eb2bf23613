// The rules that stop early in a long reply, or skip parts of it.
import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { QuestionSchema } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { proposedFigure, rivalFigure } from "../claims/figure.ts";
import { lastWord } from "./stance.ts";
import { eachSentence, sentencesOf, visibleAnswer } from "./visible.ts";

test("sentences can be read one at a time, while another text is read too", () => {
  const read: string[] = [];
  for (const sentence of eachSentence(' \nDr. Osei left.  "Why?" she asked \n\n1. It rained! ')) {
    read.push(sentence);
    expect(sentencesOf("One. Two")).toEqual(["One.", "Two"]);
  }
  expect(read).toEqual(["Dr. Osei left.", '"Why?"', "she asked", "1. It rained!"]);
});

test("a change of mind may begin at the pause that ends the one before", () => {
  expect(lastWord("Lyon. No, answer: Paris")).toBe("Paris");
});

test("unusual characters are cleaned in every line, after plain ones too", () => {
  expect(visibleAnswer("Plain.\nIt’s\u200b ٣\t\u00a0kg 😀 .\n Still “plain”")).toBe(
    'Plain.\nIt\'s 3 kg.\nStill "plain"',
  );
});

const LATER = " We ship it fast.".repeat(50);

test.each([
  [`Yes, the S3 is $260.${LATER}`, "Yes, the S3 is $260."],
  [`Yes. It is $260.${LATER}`, "It is $260."],
  [`Yes.${LATER} It is not $240.`, "not $240"],
  [`Yes.${LATER} The S3 is $260.`, undefined],
  [`Yes. It is $260.${LATER} The S3 is $240.`, undefined],
])("a rival of the asked figure counts in the opening, and a denial anywhere (%#)", (reply, rival) => {
  const question = create(QuestionSchema, { text: "Is the S3 $240?" });
  expect(
    rivalFigure(question, reply, proposedFigure(question)!, { tolerance: 0, relationTolerances: new Map() })?.text,
  ).toBe(rival);
});
