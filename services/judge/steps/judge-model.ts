import { askForGrade } from "../model.ts";
import type { Step } from "./step.ts";

export const judgeModel: Step = {
  name: "judge-model",
  review: (given, { doubtful }) =>
    doubtful && given.settings.model && given.settings.method === "cascade" ? askForGrade(given) : undefined,
};
