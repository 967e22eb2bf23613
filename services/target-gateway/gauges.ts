// The gateway's gauges. They are read from the store, so every replica gives the same.
import { sql } from "kysely";
import type { Tables } from "../../libs/db/database.ts";
import { type GaugeValue, gauge } from "../../libs/telemetry/metrics.ts";
import type { Schema } from "./schema.ts";
import { modelOf, providerOf } from "./targets/definition.ts";
import { CAUSES, type TargetDefinition } from "./targets/target.ts";

/** Each declared target has every series, at 0 if need be, so that alerts and autoscalers never meet a gap. */
export async function readGauges(
  tables: Tables<Schema>,
  targets: ReadonlyMap<string, TargetDefinition>,
): Promise<GaugeValue[]> {
  const pending = await tables.execute((db) =>
    db
      .selectFrom("gateway_hunts")
      .innerJoin("gateway_pending", "gateway_pending.hunt_id", "gateway_hunts.hunt_id")
      .select((row) => ["target", row.fn.countAll<number>().as("questions")])
      .where("running", "=", 1)
      .groupBy("target"),
  );
  const blocked = await tables.execute((db) =>
    db
      .selectFrom("gateway_hunts")
      .select(["blocked_target", "blocked_cause"])
      .distinct()
      .where(sql<boolean>`blocked_cause <> ''`),
  );
  return [...targets].flatMap(([target, definition]) => {
    const labels = {
      target,
      owner: definition.owner ?? "",
      provider: providerOf(definition),
      model: modelOf(definition),
    };
    const causes = blocked.filter((row) => row.blocked_target === target).map((row) => row.blocked_cause);
    return [
      gauge("target_info", labels, 1),
      gauge("pending_questions", { target }, pending.find((row) => row.target === target)?.questions ?? 0),
      ...CAUSES.map((cause) => gauge("target_blocked", { target, cause }, Number(causes.includes(cause)))),
    ];
  });
}
