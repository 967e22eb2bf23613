import type { Command } from "commander";
import { EXPERIMENT } from "../../runtime/settings/options/experiment.ts";
import { GATES } from "../../runtime/settings/options/gates.ts";
import { namesOf } from "../../runtime/settings/options/index.ts";
import { JUDGING } from "../../runtime/settings/options/judging.ts";
import { SEARCH } from "../../runtime/settings/options/search.ts";
import { ASKING, BUDGET_OPTIONS, CALL_OPTIONS, TARGET_OPTIONS } from "../../runtime/settings/options/target.ts";
import { type CommandsIn, LISTING, QUESTIONS } from "./command.ts";

export function addHuntCommands(program: Command, commandsIn: CommandsIn): void {
  const addHunt = commandsIn(program, () => import("../commands/hunt.ts"));
  addHunt("hunt", "hunt", "ask a target questions in rounds, and report its errors", {
    Questions: [...QUESTIONS, "rewriter", "suite"],
    Target: namesOf(ASKING),
    Budget: [...BUDGET_OPTIONS, "dry-run", "json"],
    Search: [...namesOf(SEARCH), "lean-towards", ...namesOf(EXPERIMENT)],
    Judging: namesOf(JUDGING),
    Gates: namesOf(GATES),
    Results: ["id", "out"],
  });
  addHunt("resume <ID>", "resume", "go on with a hunt that was paused or interrupted", {
    Gates: namesOf(GATES),
    Results: ["out"],
    Budget: BUDGET_OPTIONS,
    "Target, if its address or key has changed": ["target", ...TARGET_OPTIONS, ...CALL_OPTIONS],
    Judging: ["sentence-model"],
  });
  const addHuntList = commandsIn(program, () => import("../commands/hunt-list.ts"));
  addHuntList("list", "huntList", "list the hunts, the newest first", LISTING);
  addHuntList("cancel <ID>", "huntCancel", "end a running or paused hunt for good");
  const addQuestions = commandsIn(program, () => import("../commands/questions.ts"));
  addQuestions("questions", "questions", "print questions as JSON Lines, and ask no target", {
    Questions: [...QUESTIONS, "preset", "count"],
    "The reader's budget": BUDGET_OPTIONS,
  });
  const addJudge = commandsIn(program, () => import("../commands/judge.ts"));
  addJudge("judge <FILE>", "judge", "judge JSON Lines of {question, gold, response}; - is standard input", {
    Judging: namesOf(JUDGING).filter((name) => name !== "no-appeal"),
    "A judge model, instead of --judge-model": [...TARGET_OPTIONS, ...CALL_OPTIONS],
  });
  const addRejudge = commandsIn(program, () => import("../commands/rejudge.ts"));
  addRejudge("rejudge <ID>", "rejudge", "judge a hunt's stored replies again, and keep the earlier verdicts", {
    Judging: namesOf(JUDGING),
    Results: ["out"],
  });
  const addReport = commandsIn(program, () => import("../commands/report.ts"));
  addReport("report <ID>", "report", "write a hunt's report again, with today's reviews", { Results: ["out"] });
  const addAsk = commandsIn(program, () => import("../commands/ask.ts"));
  addAsk("ask <ID> <ROUND/SLOT>", "ask", "ask one finding of a hunt again; exit with 1 if it is still wrong", {
    "Target, if its address or key has changed": ["target", ...TARGET_OPTIONS, ...CALL_OPTIONS],
    Options: ["json"],
  });

  const target = program.command("target").description("list and try targets");
  const addTarget = commandsIn(target, () => import("../commands/target.ts"));
  addTarget("list", "targetList", "list the declared targets", LISTING);
  addTarget("check [NAME]", "targetCheck", "make one call to a target, and explain what is wrong", {
    Target: namesOf(ASKING),
    Options: ["json"],
  });
}
