import { create, fromBinary } from "@bufbuild/protobuf";
import type { Selectable } from "kysely";
import { storedGraph } from "../../../libs/domain/project.ts";
import { type Fault, notFound, quote } from "../../../libs/errors.ts";
import { type Trail, TrailSchema } from "../../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { type HuntEvent, HuntEventSchema, HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { checkName } from "../../../libs/rpc/validate.ts";
import type { AuditTables, Schema } from "./schema.ts";

export type HuntRow = Selectable<Schema["audit_hunts"]>;

export const eventOf = (hunt: HuntRow): HuntEvent => fromBinary(HuntEventSchema, hunt.event);

export const noSuchHunt = (id: string): Fault => notFound(`There is no hunt ${quote(id)}.`);

export function findHunt(tables: AuditTables, id: string): Promise<HuntRow | undefined> {
  checkName("The hunt's id", id);
  return tables.first((db) => db.selectFrom("audit_hunts").selectAll().where("hunt_id", "=", id));
}

export function refuseDeleted({ hunt_id, ended }: HuntRow): void {
  if (ended !== HuntState.DELETED) return;
  throw notFound(`Hunt ${quote(hunt_id)} was deleted. See "halluhunter audit log ${hunt_id}".`);
}

/** A hunt that has not been deleted, as of a revision of its verdicts. Default: the newest. */
export async function liveHunt(tables: AuditTables, id: string, revision?: number): Promise<HuntRow> {
  const hunt = await findHunt(tables, id);
  if (!hunt) throw noSuchHunt(id);
  refuseDeleted(hunt);
  if (revision === undefined) return hunt;
  if (revision <= hunt.revision) return { ...hunt, revision };
  throw notFound(`Hunt ${quote(id)} has no revision ${revision}. Its newest is ${hunt.revision}.`);
}

export function graphOf(hunt: HuntRow): string {
  const { settings } = JSON.parse(eventOf(hunt).manifest) as { settings: { graph: string } };
  return graphName(settings.graph);
}

/** A shared graph keeps the name that its borrower knows it by, so that each project has reviews of its own. */
export function graphName(graph: string): string {
  const name = graph.split("@")[0]!;
  checkName("The graph's name", storedGraph(name));
  return name;
}

export const trailOf = (hunt: Pick<HuntRow, "hunt_id" | "entries" | "head" | "revision" | "ended">): Trail =>
  create(TrailSchema, {
    huntId: hunt.hunt_id,
    entries: hunt.entries,
    head: hunt.head,
    revision: hunt.revision,
    deleted: hunt.ended === HuntState.DELETED,
  });
