// Which graph versions hunts and suites pin. A deletion and a hunt's start both lock the graph's row, so one always sees the other.

import { fromBinary } from "@bufbuild/protobuf";
import { type Kysely, sql } from "kysely";
import type { Tables } from "../../../../libs/db/database.ts";
import { projectOf, storedGraph } from "../../../../libs/domain/project.ts";
import { type Fault, failedPrecondition, quote } from "../../../../libs/errors.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { ManifestSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Schema } from "./schema.ts";

/** A deletion that has not ended by now is taken to be dead. */
const DELETION_MS = 600_000;

export const nameOf = (graph: string): string => graph.split("@")[0]!;

const beingDeleted = (graph: string): Fault =>
  failedPrecondition(`A version of the graph ${quote(nameOf(graph))} is being deleted. Try again.`);

/** Locks the graph's row until the transaction ends, and gives the number of its deletions so far. */
export async function lockGraph(db: Kysely<Schema>, graph: string): Promise<number> {
  const name = storedGraph(nameOf(graph));
  const row = await db
    .insertInto("evaluator_graphs")
    .values({ name, deletions: 0, deleting_until: 0 })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ name }))
    .returning("deletions")
    .executeTakeFirstOrThrow();
  return row.deletions;
}

/** The graph's deletion count. Read it before checking that the graph exists, and pass it to `checkUndeleted`. */
export async function deletionsOf(tables: Tables<Schema>, graph: string): Promise<number> {
  const row = await tables.first((db) =>
    db
      .selectFrom("evaluator_graphs")
      .select(["deletions", sql<number>`deleting_until - ${tables.now}`.as("left")])
      .where("name", "=", storedGraph(nameOf(graph))),
  );
  if (row && row.left > 0) throw beingDeleted(graph);
  return row?.deletions ?? 0;
}

export async function checkUndeleted(db: Kysely<Schema>, graph: string, deletions: number): Promise<void> {
  if ((await lockGraph(db, graph)) !== deletions) throw beingDeleted(graph);
}

/** Calls `remove` with what pins each "name@version" of the graph. No hunt can pin a version meanwhile. */
export async function whileDeleting<T>(
  tables: Tables<Schema>,
  graph: string,
  remove: (pins: Record<string, string>) => Promise<T>,
): Promise<T> {
  const name = nameOf(graph);
  const rows = await tables.transaction(async (db) => {
    const deletions = (await lockGraph(db, graph)) + 1;
    const deleting = { deletions, deleting_until: sql<number>`${tables.now} + ${DELETION_MS}` };
    await db.updateTable("evaluator_graphs").set(deleting).where("name", "=", name).execute();
    const suites = await db.selectFrom("evaluator_suites").select(["graph", "name"]).execute();
    const hunts = await db
      .selectFrom("evaluator_hunts")
      .select((row) => ["graph", row.fn.min("id").as("id")])
      .groupBy("graph")
      .execute();
    const unfinished = await db
      .selectFrom("evaluator_hunts")
      .select(["id", "manifest"])
      .where("state", "in", [HuntState.RUNNING, HuntState.PAUSED])
      .execute();
    // Until it ends, a hunt looks for former values in the versions before its own.
    const consulted = unfinished.flatMap(({ id, manifest }) => {
      const { graph, judge } = fromBinary(ManifestSchema, manifest).settings!;
      const by = `the unfinished hunt ${quote(id)}`;
      return judge?.earlierVersions.map(({ version }) => ({ graph: `${nameOf(graph)}@${version}`, by })) ?? [];
    });
    return [
      ...consulted,
      ...suites.map((suite) => ({ graph: suite.graph, by: `the suite ${quote(suite.name)}` })),
      ...hunts.map((hunt) => ({ graph: hunt.graph, by: `the hunt ${quote(hunt.id)}` })),
    ];
  });
  try {
    const pins = rows
      .filter((row) => storedGraph(nameOf(row.graph)) === name)
      .map(({ graph, by }) => [storedGraph(graph), nameOf(graph) === name ? by : `the project ${projectOf(graph)}`]);
    return await remove(Object.fromEntries(pins));
  } finally {
    await tables.execute((db) =>
      db.updateTable("evaluator_graphs").set({ deleting_until: 0 }).where("name", "=", name),
    );
  }
}
