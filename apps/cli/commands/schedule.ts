import { create } from "@bufbuild/protobuf";
import { deliveryStates, firingOutcomes, gateStates } from "../../../libs/domain/regression.ts";
import { ignoring } from "../../../libs/errors.ts";
import {
  type Schedule,
  ScheduleSchema,
  ScheduleStatusSchema,
} from "../../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { DeliverySchema } from "../../../libs/proto/halluhunter/evaluator/v1/webhook_pb.ts";
import { everyPage } from "../../../libs/rpc/pages.ts";
import { checkSchedule } from "../../../services/evaluator/qa/schedules/settings.ts";
import { utc } from "../../console/format.ts";
import { type Api, withApi } from "../../runtime/connect.ts";
import { STARTER } from "../../runtime/data-dir.ts";
import { findGraph } from "../../runtime/graphs/find.ts";
import { huntSettingsOn } from "../../runtime/hunts/settings.ts";
import { SERVICE_NAMES } from "../../runtime/names.ts";
import { scoped } from "../../runtime/projects/scope.ts";
import { budgetOf } from "../../runtime/settings/budget.ts";
import type { Config } from "../../runtime/settings/config.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { refuseBesideSuite } from "../../runtime/settings/suite.ts";
import { servedTargets } from "../../runtime/settings/targets.ts";
import { print } from "../../runtime/terminal.ts";
import { printList } from "../output/list.ts";

/** `at` prefixes setting names in error messages, such as "--" or "schedules.nightly.". */
function scheduleOf(name: string, given: Config, at: string): Schedule {
  const { cron = "", "time-zone": timeZone = "", graph = "", target = "", concurrency } = given;
  const settings = huntSettingsOn(graph, given, target);
  const schedule = create(ScheduleSchema, { name, cron, timeZone, settings, concurrency, budget: budgetOf(given) });
  return checkSchedule(schedule, at);
}

/** A schedule inherits only `templates` and `prompts` from the top level of the config. */
export const declaredSchedules = ({ schedules = {}, templates, prompts }: Config): Schedule[] =>
  Object.entries(schedules).map(([name, given]) => {
    refuseBesideSuite(given.suite, given, `schedules.${name}.`);
    return scoped(
      ScheduleSchema,
      scheduleOf(name, { ...given, templates, prompts }, `schedules.${name}.`),
      given.project,
    );
  });

export async function scheduleSet(settings: Resolved, name: string): Promise<void> {
  refuseBesideSuite(settings.suite, settings.flags, "--");
  const schedule = scheduleOf(name, settings, "--");
  return withApi(settings, { needs: SERVICE_NAMES, targets: servedTargets(settings) }, async (api) => {
    if (settings.graph === STARTER) await findGraph(api, STARTER);
    const { nextTime } = (await api.schedules.setSchedule({ schedule })).status!;
    const when = settings.server ? "" : ', if "halluhunter serve" is running on this data directory';
    await print(`The schedule ${name} fires next on ${utc(nextTime)}${when}.\n`);
  });
}

/** Empty where the hunt has no gate, or has been deleted. */
async function gateOf(api: Api, id: string): Promise<string> {
  const found = await api.hunts.getHunt({ id }).catch(ignoring("not_found"));
  return found?.hunt?.gateState ? gateStates.word(found.hunt.gateState) : "";
}

export const scheduleList = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    const schedules = await everyPage(api.schedules.listSchedules, (page) => page.schedules);
    const gates = new Map<string, string>();
    for (const { lastHuntId: id } of settings.json ? [] : schedules) if (id) gates.set(id, await gateOf(api, id));
    await printList(ScheduleStatusSchema, schedules, settings.json, {
      schedule: ({ schedule }) => schedule!.name,
      cron: ({ schedule }) => `${schedule!.cron} ${schedule!.timeZone || "UTC"}`,
      from: ({ fromConfig }) => (fromConfig ? "config" : "API"),
      next: ({ nextTime }) => utc(nextTime),
      last: ({ lastTime }) => utc(lastTime),
      outcome: ({ lastOutcome, lastReason, lastHuntId }) =>
        lastOutcome ? `${firingOutcomes.word(lastOutcome)}: ${lastReason || lastHuntId}` : "",
      gate: ({ lastHuntId }) => gates.get(lastHuntId) ?? "",
    });
  });

export const scheduleDelete = (settings: Resolved, name: string): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await api.schedules.deleteSchedule({ name });
    await print(`Deleted the schedule ${name}. Its hunts are kept.\n`);
  });

export const deliveryList = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await printList(DeliverySchema, (await api.webhooks.listDeliveries({})).deliveries, settings.json, {
      webhook: ({ webhook }) => webhook,
      event: ({ event }) => event,
      hunt: ({ huntId }) => huntId,
      time: ({ createTime }) => utc(createTime),
      state: ({ state }) => deliveryStates.word(state),
      attempts: ({ attempts }) => String(attempts),
      error: ({ error }) => error,
    });
  });
