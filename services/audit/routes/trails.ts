import { takeUpTo } from "../../../libs/collections.ts";
import { inProject } from "../../../libs/db/database.ts";
import { TrailService } from "../../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { badPageToken, isName, pageSize } from "../../../libs/rpc/validate.ts";
import { findHunt, noSuchHunt, trailOf } from "../store/hunts.ts";
import { MAX_PAGE_BYTES } from "../store/pages.ts";
import type { AuditTables } from "../store/schema.ts";
import { decodeEntry } from "../store/trail.ts";
import { verifyTrail } from "../verify/index.ts";
import { numberToken } from "./token.ts";

export const trailRoute = (tables: AuditTables): Route =>
  implement(TrailService, {
    async listTrails({ pageToken, pageSize: size }, { project }) {
      if (pageToken && !isName(pageToken)) throw badPageToken();
      const limit = pageSize(size);
      const rows = await tables.execute((db) =>
        db
          .selectFrom("audit_hunts")
          .select(["hunt_id", "entries", "head", "revision", "ended"])
          .where("hunt_id", ">=", pageToken)
          .where(inProject("hunt_id", project))
          .orderBy("hunt_id")
          .limit(limit + 1),
      );
      return { trails: rows.slice(0, limit).map(trailOf), nextPageToken: rows[limit]?.hunt_id ?? "" };
    },

    async listEntries({ huntId, pageToken, pageSize: size }) {
      if (!(await findHunt(tables, huntId))) throw noSuchHunt(huntId);
      const limit = pageSize(size);
      const rows = await tables.execute((db) =>
        db
          .selectFrom("audit_entries")
          .selectAll()
          .where("hunt_id", "=", huntId)
          .where("sequence", ">=", numberToken(pageToken))
          .where("kind", "!=", "records")
          .orderBy("sequence")
          .limit(limit + 1),
      );
      const page = takeUpTo(rows.slice(0, limit), MAX_PAGE_BYTES, (row) => row.entry.length);
      return {
        entries: page.map((row) => ({ sequence: row.sequence, head: row.head, entry: decodeEntry(row) })),
        nextPageToken: String(rows[page.length]?.sequence ?? ""),
      };
    },

    async *verifyTrail(request) {
      yield await verifyTrail(tables, request);
    },
  });
