// The part of the evaluator that catches regressions: suites, comparisons, gates, schedules and webhooks.
import { HuntService } from "../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import type { Schedule } from "../../libs/proto/halluhunter/evaluator/v1/schedule_pb.ts";
import { createClient, type Transport } from "../../libs/rpc/route.ts";
import type { Service } from "../../libs/service.ts";
import { compareRoute } from "./comparing/service.ts";
import { gateRoute } from "./gates/service.ts";
import type { Context } from "./running/context.ts";
import { Scheduler } from "./schedules/scheduler.ts";
import { scheduleRoute } from "./schedules/service.ts";
import { suiteRoute } from "./suites/service.ts";
import { webhookRoute } from "./webhooks/service.ts";

/** `declared` are the config's schedules. Without them, as in a command, no schedule fires here. */
export function createRegression(
  context: Context,
  transport: Transport,
  declared: readonly Schedule[] | undefined,
): Required<Omit<Service, "check" | "measure">> {
  const scheduler = declared && new Scheduler(context, createClient(HuntService, transport), declared);
  const stopping = new AbortController();
  let running: Promise<unknown> | undefined;
  return {
    routes: [suiteRoute, compareRoute, gateRoute, scheduleRoute, webhookRoute].map((route) => route(context)),
    start() {
      running = Promise.all([context.outbox.run(), scheduler?.run(stopping.signal)]);
    },
    async stop() {
      stopping.abort();
      context.outbox.stop();
      await running;
    },
  };
}
