import type { Command } from "commander";
import { EXPERIMENT } from "../../runtime/settings/options/experiment.ts";
import { GATES } from "../../runtime/settings/options/gates.ts";
import { namesOf } from "../../runtime/settings/options/index.ts";
import { JUDGING } from "../../runtime/settings/options/judging.ts";
import { SEARCH } from "../../runtime/settings/options/search.ts";
import { ASKING, BUDGET_OPTIONS, CALL_OPTIONS, TARGET_OPTIONS } from "../../runtime/settings/options/target.ts";
import { type Add, QUESTIONS } from "./command.ts";

export function addHuntCommands(program: Command, add: Add): void {
  add(
    program,
    "hunt",
    "ask a target questions in rounds, and report its errors",
    {
      Questions: [...QUESTIONS, "rewriter", "suite"],
      Target: namesOf(ASKING),
      Budget: [...BUDGET_OPTIONS, "dry-run", "json"],
      Search: [...namesOf(SEARCH), ...namesOf(EXPERIMENT)],
      Judging: namesOf(JUDGING),
      Gates: namesOf(GATES),
      Results: ["id", "out"],
    },
    async () => (await import("../commands/hunt.ts")).hunt,
  );
  add(
    program,
    "resume <ID>",
    "go on with a hunt that was paused or interrupted",
    {
      Gates: namesOf(GATES),
      Results: ["out"],
      Budget: BUDGET_OPTIONS,
      "Target, if its address or key has changed": ["target", ...TARGET_OPTIONS, ...CALL_OPTIONS],
      Judging: ["sentence-model"],
    },
    async () => (await import("../commands/hunt.ts")).resume,
  );
  const listing = (): Promise<typeof import("../commands/hunt-list.ts")> => import("../commands/hunt-list.ts");
  add(
    program,
    "list",
    "list the hunts, the newest first",
    { Options: ["json"] },
    async () => (await listing()).huntList,
  );
  add(program, "cancel <ID>", "end a running or paused hunt for good", {}, async () => (await listing()).huntCancel);
  add(
    program,
    "questions",
    "print questions as JSON Lines, and ask no target",
    { Questions: [...QUESTIONS, "count"] },
    async () => (await import("../commands/questions.ts")).questions,
  );
  add(
    program,
    "judge <FILE>",
    "judge JSON Lines of {question, gold, response}; - is standard input",
    {
      Judging: namesOf(JUDGING).filter((name) => name !== "no-appeal"),
      "A judge model, instead of --judge-model": [...TARGET_OPTIONS, ...CALL_OPTIONS],
    },
    async () => (await import("../commands/judge.ts")).judge,
  );
  add(
    program,
    "rejudge <ID>",
    "judge a hunt's stored replies again, and keep the earlier verdicts",
    { Judging: namesOf(JUDGING), Results: ["out"] },
    async () => (await import("../commands/rejudge.ts")).rejudge,
  );

  const target = program.command("target").description("list and try targets");
  const targets = (): Promise<typeof import("../commands/target.ts")> => import("../commands/target.ts");
  add(target, "list", "list the declared targets", { Options: ["json"] }, async () => (await targets()).targetList);
  add(
    target,
    "check [NAME]",
    "make one call to a target, and explain what is wrong",
    { Target: namesOf(ASKING), Options: ["json"] },
    async () => (await targets()).targetCheck,
  );
}
