import { type Question, QuestionType } from "../../proto/halluhunter/common/v1/record_pb.ts";
import { Need } from "../../proto/halluhunter/kg/v1/chain_pb.ts";
import type { Kind } from "../kind.ts";

/** The false answer that the question puts forward, if it is not a true statement. */
const falseAnswerIn = ({ expected, names }: Question): string | undefined =>
  expected === "No" ? names.at(-1) : undefined;

/** "Was Marie Curie born in Warsaw?" */
export const yesNo = {
  type: QuestionType.YES_NO,
  name: "yes-no",
  label: "Yes/No",
  isDefault: true,
  instruction: "Only answer 'Yes' or 'No', and do not provide an explanation.",
  choices: ["Yes", "No"],
  needs: ({ expected, refutable }) =>
    expected === "No" || refutable
      ? { need: Need.FALSEHOOD, wrongAnswers: 1 }
      : { need: Need.UNSPECIFIED, wrongAnswers: 0 },
  // Fewer facts make a fair No than a fair Yes. Neither may be ahead by more than one.
  surplus(questions) {
    const yes = questions.filter(({ expected }) => expected === "Yes");
    const no = questions.filter(({ expected }) => expected === "No");
    return [...yes.slice(no.length + 1), ...no.slice(yes.length + 1)];
  },
  wrongAnswer: falseAnswerIn,
  appeal: { chosen: ({ expected, candidates }) => (expected === "No" ? candidates[0] : undefined) },
  confirm: {
    expected: ["No", "Yes"],
    fits: (question, isTheMistake) => question.expected === "Yes" || isTheMistake(falseAnswerIn(question)!),
  },
  maker: () => import("./make.ts"),
  reader: () => import("./read.ts"),
} as const satisfies Kind;
