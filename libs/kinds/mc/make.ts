import { fairQuestion } from "../../fairness/question.ts";
import type { Make } from "../kind.ts";

export const make: Make = (draft) =>
  fairQuestion(
    draft,
    "options",
    draft.truth.wrongAnswers.slice(0, 3).toSpliced("ABCD".indexOf(draft.expected), 0, draft.answer),
  );
