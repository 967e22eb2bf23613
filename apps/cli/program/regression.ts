// The commands that catch regressions.
import type { Command } from "commander";
import { GATES, SUITE_SOURCES } from "../../runtime/settings/options/gates.ts";
import { namesOf } from "../../runtime/settings/options/index.ts";
import { SCHEDULED } from "../../runtime/settings/schedules.ts";
import { type Add, QUESTIONS } from "./command.ts";

const LISTING = { Options: ["json"] } as const;

const suites = (): Promise<typeof import("../commands/suite.ts")> => import("../commands/suite.ts");
const gates = (): Promise<typeof import("../commands/gate.ts")> => import("../commands/gate.ts");
const schedules = (): Promise<typeof import("../commands/schedule.ts")> => import("../commands/schedule.ts");

export function addRegressionCommands(program: Command, add: Add): void {
  const suite = program.command("suite").description("freeze sets of questions; run one with hunt --suite");
  add(
    suite,
    "create <NAME>",
    "freeze a random draw, or questions from a hunt",
    { "A random draw": [...QUESTIONS, "count"], "Or from a hunt": namesOf(SUITE_SOURCES), ...LISTING },
    async () => (await suites()).suiteCreate,
  );
  add(suite, "list", "list the suites", LISTING, async () => (await suites()).suiteList);
  add(suite, "export <NAME>", "print a suite's questions as JSON Lines", {}, async () => (await suites()).suiteExport);
  add(suite, "delete <NAME>", "delete a suite, and keep its runs", {}, async () => (await suites()).suiteDelete);

  add(
    program,
    "compare <A> <B>",
    "pair the questions of two hunts' round 0, and say how B stands to A",
    { Options: ["margin", "graph", "encoding", "out", "json"] },
    async () => (await import("../commands/compare.ts")).compare,
  );
  add(
    program,
    "gate <ID>",
    "check a finished hunt's gate again, with today's reviews or other limits",
    { Gates: namesOf(GATES), Options: ["out", "json"] },
    async () => (await gates()).gate,
  );

  const baseline = program.command("baseline").description("approve hunts as the standard for gates");
  add(
    baseline,
    "approve <NAME> <ID>",
    "make a finished hunt the baseline of this name",
    { Options: ["note"] },
    async () => (await gates()).baselineApprove,
  );
  add(baseline, "list", "list the baselines", LISTING, async () => (await gates()).baselineList);
  add(
    baseline,
    "delete <NAME>",
    "delete a baseline, and keep its hunt",
    {},
    async () => (await gates()).baselineDelete,
  );

  const schedule = program.command("schedule").description("start hunts at set times, while a server runs");
  add(schedule, "set <NAME>", "make a schedule, or replace it", SCHEDULED, async () => (await schedules()).scheduleSet);
  add(
    schedule,
    "list",
    "list the schedules and their last firings",
    LISTING,
    async () => (await schedules()).scheduleList,
  );
  add(
    schedule,
    "delete <NAME>",
    "delete a schedule, and keep its hunts",
    {},
    async () => (await schedules()).scheduleDelete,
  );
  add(
    program,
    "deliveries",
    "list the newest 100 events for webhooks, and whether they arrived",
    LISTING,
    async () => (await schedules()).deliveryList,
  );
}
