// The payloads of webhook events. Messages are in the JSON form of the HTTP API.

import { toJson } from "@bufbuild/protobuf";
import { prefixOf, projectOf } from "../../../../libs/domain/project.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { GateResultSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import { HuntSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { GateState } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import type { Context } from "../../hunt/context.ts";
import { type HuntRow, huntMessage } from "../../hunt/store/hunts.ts";
import { findResult } from "../gates/store.ts";
import type { Outbox } from "./outbox.ts";

const JSON_FORM = { alwaysEmitImplicit: true };

/** Called until the hunt's change is marked as announced, so a crash loses no event. */
export async function noteHuntChange({ tables }: Context, outbox: Outbox, row: HuntRow): Promise<void> {
  if (row.state !== HuntState.PAUSED && row.state !== HuntState.FINISHED) return;
  const gate = await findResult(tables, row.id);
  const data = {
    hunt: toJson(HuntSchema, huntMessage(row), JSON_FORM),
    ...(gate && { gate: toJson(GateResultSchema, gate, JSON_FORM) }),
  };
  const about = { key: `${row.id}/${row.started_at}`, huntId: row.id, data };
  if (row.state === HuntState.PAUSED)
    return outbox.add({ ...about, event: "hunt.paused", key: `${about.key}/${row.run}` });
  await outbox.add({ ...about, event: "hunt.finished" });
  if (gate && gate.state !== GateState.PASSED) await outbox.add({ ...about, event: "gate.failed" });
}

/** It has no hunt, but the place of the id still says whose project it is in. */
export const noteFailedSchedule = (outbox: Outbox, schedule: string, at: number, reason: string): Promise<void> =>
  outbox.add({
    event: "schedule.failed",
    key: `${schedule}/${at}`,
    huntId: prefixOf(projectOf(schedule)),
    data: { schedule, reason },
  });
