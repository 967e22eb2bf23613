import { fairQuestion } from "../../fairness/question.ts";
import type { Make } from "../kind.ts";

export const make: Make = (draft) => fairQuestion(draft, "open", []);
