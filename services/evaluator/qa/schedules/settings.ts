import { storedGraph } from "../../../../libs/domain/project.ts";
import { invalid, quote } from "../../../../libs/errors.ts";
import type { Schedule } from "../../../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { checkName, isName } from "../../../../libs/rpc/validate.ts";
import { checkTiming } from "./times.ts";

/** Leaves room for the date in its hunts' ids. */
const MAX_NAME_CHARS = 80;

/** The checks that need no other service. `at` prefixes setting names in error messages. */
export function checkSchedule(schedule: Schedule, at = ""): Schedule {
  const { name, settings } = schedule;
  checkName("The schedule's name", name);
  if (name.length > MAX_NAME_CHARS)
    throw invalid(`The schedule's name ${quote(name)} is over ${MAX_NAME_CHARS} characters.`);
  checkTiming(schedule, at);
  if (!settings?.target) throw invalid(`${at}target is required: one of the server's targets.`);
  if (!settings.graph && !settings.suite) throw invalid(`${at}graph or suite is required: the name of a stored one.`);
  if (settings.graph && !isName(storedGraph(settings.graph))) {
    throw invalid(`${at}graph must be a stored graph's name, with no version: each hunt takes the newest.`);
  }
  return schedule;
}
