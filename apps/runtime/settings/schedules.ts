// The "schedules" section of the config. A schedule's keys are the flags of `schedule set`.
import { EXPERIMENT } from "./options/experiment.ts";
import { GATES } from "./options/gates.ts";
import { namesOf, shapeOf } from "./options/index.ts";
import { JUDGING } from "./options/judging.ts";
import { byName, section } from "./options/option.ts";
import { QUESTIONS } from "./options/questions.ts";
import { SEARCH } from "./options/search.ts";
import { BUDGET_OPTIONS } from "./options/target.ts";

/** The options of a schedule, grouped by their headings in the help. */
export const SCHEDULED = {
  When: ["cron", "time-zone"],
  Questions: ["suite", ...namesOf(QUESTIONS).filter((name) => name !== "count")],
  Target: ["target", "concurrency"],
  Budget: BUDGET_OPTIONS,
  Search: [...namesOf(SEARCH), ...namesOf(EXPERIMENT)],
  Judging: namesOf(JUDGING).filter((name) => name !== "sentence-model"),
  Gates: namesOf(GATES),
} as const;

export const schedulesSchema = byName(section(shapeOf([...Object.values(SCHEDULED).flat(), "project"])));
