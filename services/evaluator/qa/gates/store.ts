import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { byCodeUnit } from "../../../../libs/collections.ts";
import type { Tables } from "../../../../libs/db/database.ts";
import { inProject } from "../../../../libs/db/database.ts";
import { notFound, quote } from "../../../../libs/errors.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { type GateResult, GateResultSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import {
  type Baseline,
  BaselineSchema,
  GateState,
} from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { updateHunt } from "../../hunt/store/hunts.ts";
import type { Schema } from "../../hunt/store/schema.ts";

type Store = Tables<Schema>;

/** Only the hunt's owner decides, and the first result stands. */
export function storeResult(tables: Store, owner: string, result: GateResult): Promise<void> {
  return tables.transaction(async (db) => {
    const undecided = { id: result.huntId, owner, gate_state: GateState.UNSPECIFIED };
    if (!(await updateHunt(db, undecided, { gate_state: result.state }))) return;
    const row = { hunt_id: result.huntId, target: result.target, decided_at: timestampMs(result.decideTime!) };
    await db
      .insertInto("evaluator_gates")
      .values({ ...row, result: toBinary(GateResultSchema, result) })
      .execute();
  });
}

export async function findResult(tables: Store, huntId: string): Promise<GateResult | undefined> {
  const row = await tables.first((db) =>
    db.selectFrom("evaluator_gates").select("result").where("hunt_id", "=", huntId),
  );
  return row && fromBinary(GateResultSchema, row.result);
}

export async function latestResults(tables: Store, project?: string): Promise<GateResult[]> {
  const rows = await tables.query((db) => {
    const latest = db
      .selectFrom("evaluator_gates")
      .select((row) => ["target", row.fn.max("decided_at").as("at")])
      .where(inProject("hunt_id", project))
      .groupBy("target");
    return db
      .selectFrom("evaluator_gates as gates")
      .innerJoin(latest.as("latest"), (join) =>
        join.onRef("latest.target", "=", "gates.target").onRef("latest.at", "=", "gates.decided_at"),
      )
      .select(["gates.target", "result"])
      .where(inProject("hunt_id", project))
      .orderBy("hunt_id")
      .execute();
  });
  return [...new Map(rows.map(({ target, result }) => [target, result])).values()]
    .map((result) => fromBinary(GateResultSchema, result))
    .sort((a, b) => byCodeUnit(a.target, b.target));
}

/** Locks the hunt's row, as a deletion does, so that the two cannot race. */
export function storeBaseline(tables: Store, baseline: Baseline): Promise<void> {
  const { name, huntId } = baseline;
  return tables.transaction(async (db) => {
    const updated = await updateHunt(db, { id: huntId, state: HuntState.FINISHED }, { state: HuntState.FINISHED });
    if (!updated) throw notFound(`Hunt ${quote(huntId)} has been deleted.`);
    const row = { hunt_id: huntId, baseline: toBinary(BaselineSchema, baseline) };
    await db
      .insertInto("evaluator_baselines")
      .values({ name, ...row })
      .onConflict((conflict) => conflict.column("name").doUpdateSet(row))
      .execute();
  });
}

export async function listBaselines(tables: Store): Promise<Baseline[]> {
  const rows = await tables.execute((db) => db.selectFrom("evaluator_baselines").select("baseline"));
  return rows.map(({ baseline }) => fromBinary(BaselineSchema, baseline)).sort((a, b) => byCodeUnit(a.name, b.name));
}

export async function getBaseline(tables: Store, name: string): Promise<Baseline> {
  const baseline = (await listBaselines(tables)).find((each) => each.name === name);
  if (baseline) return baseline;
  throw notFound(`There is no baseline ${quote(name)}. Approve a hunt as one with "halluhunter baseline approve".`);
}

export async function removeBaseline(tables: Store, name: string): Promise<void> {
  await tables.execute((db) => db.deleteFrom("evaluator_baselines").where("name", "=", name));
}
