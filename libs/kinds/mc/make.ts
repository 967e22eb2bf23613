import { fairQuestion } from "../../fairness/question.ts";
import type { Make } from "../kind.ts";

export const make: Make = (draft) => {
  const wrong = draft.truth.wrongAnswers.slice(0, 3);
  return fairQuestion(draft, "options", wrong.toSpliced("ABCD".indexOf(draft.expected), 0, draft.answer));
};
