import type { Command } from "commander";
import { GATES, SUITE_SOURCES } from "../../runtime/settings/options/gates.ts";
import { namesOf } from "../../runtime/settings/options/index.ts";
import { SCHEDULED } from "../../runtime/settings/schedules.ts";
import { type CommandsIn, LISTING, QUESTIONS } from "./command.ts";

export function addRegressionCommands(program: Command, commandsIn: CommandsIn): void {
  const suite = program.command("suite").description("freeze sets of questions; run one with hunt --suite");
  const addSuite = commandsIn(suite, () => import("../commands/suite.ts"));
  addSuite("create <NAME>", "suiteCreate", "freeze a random draw, or questions from a hunt", {
    "A random draw": [...QUESTIONS, "count"],
    "Or from a hunt or a check": namesOf(SUITE_SOURCES),
    ...LISTING,
  });
  addSuite("list", "suiteList", "list the suites", LISTING);
  addSuite("export <NAME>", "suiteExport", "print a suite's questions as JSON Lines");
  addSuite("delete <NAME>", "suiteDelete", "delete a suite, and keep its runs");

  const addCompare = commandsIn(program, () => import("../commands/compare.ts"));
  addCompare("compare <A> <B>", "compare", "pair the questions of two hunts' round 0, and say how B stands to A", {
    Options: ["margin", "graph", "encoding", "reader", "out", "json"],
  });
  const addGate = commandsIn(program, () => import("../commands/gate.ts"));
  addGate("gate <ID>", "gate", "check a finished hunt's gate again, with today's reviews or other limits", {
    Gates: namesOf(GATES),
    Options: ["out", "json"],
  });

  const baseline = program.command("baseline").description("approve hunts as the standard for gates");
  const addBaseline = commandsIn(baseline, () => import("../commands/gate.ts"));
  addBaseline("approve <NAME> <ID>", "baselineApprove", "make a finished hunt the baseline of this name", {
    Options: ["note"],
  });
  addBaseline("list", "baselineList", "list the baselines", LISTING);
  addBaseline("delete <NAME>", "baselineDelete", "delete a baseline, and keep its hunt");

  const schedule = program.command("schedule").description("start hunts at set times, while a server runs");
  const addSchedule = commandsIn(schedule, () => import("../commands/schedule.ts"));
  addSchedule("set <NAME>", "scheduleSet", "make a schedule, or replace it", SCHEDULED);
  addSchedule("list", "scheduleList", "list the schedules and their last firings", LISTING);
  addSchedule("delete <NAME>", "scheduleDelete", "delete a schedule, and keep its hunts");
  const addDeliveries = commandsIn(program, () => import("../commands/schedule.ts"));
  addDeliveries(
    "deliveries",
    "deliveryList",
    "list the newest 100 events for webhooks, and whether they arrived",
    LISTING,
  );
}
