import { fairQuestion } from "../../fairness/question.ts";
import type { Make } from "../kind.ts";

export const make: Make = (draft) =>
  fairQuestion(draft, "yes-or-no", draft.expected === "Yes" ? [draft.answer] : draft.truth.wrongAnswers.slice(0, 1));
