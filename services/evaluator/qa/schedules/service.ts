import { isIn } from "../../../../libs/domain/project.ts";
import { Fault, failedPrecondition, invalid, notFound, quote } from "../../../../libs/errors.ts";
import { type Schedule, ScheduleService } from "../../../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { implement, type Route } from "../../../../libs/rpc/route.ts";
import { pageByName } from "../../../../libs/rpc/validate.ts";
import type { Context } from "../../hunt/context.ts";
import { pinManifest, resolveRun } from "../../hunt/manifest.ts";
import { pinGate } from "../gates/gate.ts";
import { checkSchedule } from "./settings.ts";
import { Schedules, statusOf } from "./store.ts";

const MAX_SCHEDULES = 1000;

const fromConfig = (name: string): Fault =>
  failedPrecondition(`The schedule ${quote(name)} is in the server's config. Change it there.`);

/** Validates the settings now, so that a mistake does not wait for the first firing. */
async function checkHunt(context: Context, schedule: Schedule): Promise<void> {
  const { settings, suite } = await resolveRun(context, schedule.settings);
  const { target } = await context.peers.targets.getTarget({ name: settings.target });
  await pinGate(context, { ...(await pinManifest(settings, target!, context.peers)), suite });
}

export function scheduleRoute(context: Context, firesHere: boolean): Route {
  const schedules = new Schedules(context.tables);
  return implement(ScheduleService, {
    async setSchedule({ schedule }) {
      if (!schedule) throw invalid("schedule is required.");
      await checkHunt(context, checkSchedule(schedule));
      const others = (await schedules.list()).filter(({ name }) => name !== schedule.name);
      if (others.length >= MAX_SCHEDULES) {
        throw new Fault("resource_exhausted", `There are ${MAX_SCHEDULES} schedules already. Delete one.`);
      }
      const row = await schedules.set(schedule);
      if (!row) throw fromConfig(schedule.name);
      return { status: statusOf(row) };
    },

    async listSchedules(request, { project }) {
      const own = (await schedules.list()).filter(({ name }) => isIn(name, project));
      const { page, nextPageToken } = pageByName(own, request);
      return { schedules: page.map(statusOf), nextPageToken, firesHere };
    },

    async deleteSchedule({ name }) {
      const row = (await schedules.list()).find((each) => each.name === name);
      if (!row) throw notFound(`There is no schedule ${quote(name)}.`);
      if (row.from_config) throw fromConfig(name);
      await schedules.remove(name);
      return {};
    },
  });
}
