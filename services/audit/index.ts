import { toBinary } from "@bufbuild/protobuf";
import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { groupBy, takeUpTo } from "../../libs/collections.ts";
import type { Database } from "../../libs/db/database.ts";
import { checkRecord, decodeRecord } from "../../libs/domain/record.ts";
import { Fault, quote } from "../../libs/errors.ts";
import { RecordService, SealService } from "../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { type HuntEvent, HuntEventSchema } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { implement } from "../../libs/rpc/route.ts";
import { badPageToken, checkBatch, checkName, pageSize } from "../../libs/rpc/validate.ts";
import type { Service } from "../../libs/service.ts";
import { sealHunt } from "./seal.ts";
import { auditTables, readRecords, storeRecords } from "./store.ts";

/** A page fits gRPC's default limit of 4 MiB, so that any client can read it. */
const MAX_PAGE_BYTES = 3 * 2 ** 20;

export interface AuditDependencies {
  bus: Bus;
  database: Database;
}

export function createAudit({ bus, database }: AuditDependencies): Service {
  const tables = auditTables(database);

  async function storeEvents(events: HuntEvent[]): Promise<void> {
    for (const event of events) {
      const row = { sequence: event.sequence, event: toBinary(HuntEventSchema, event) };
      await tables.query((db) =>
        db
          .insertInto("audit_hunts")
          .values({ hunt_id: checkName("hunt_id", event.huntId), ...row })
          .onConflict((conflict) =>
            conflict.column("hunt_id").doUpdateSet(row).where("audit_hunts.sequence", "<", event.sequence),
          )
          .execute(),
      );
      await sealHunt(tables, event.huntId);
    }
  }

  const notYet = (): never => {
    throw new Fault("unimplemented", "This method is not served yet.");
  };

  const records = implement(RecordService, {
    exportRecords: notYet,
    async listRecords(request) {
      const huntId = checkName("hunt_id", request.huntId);
      if (!/^\d{0,9}$/.test(request.pageToken)) throw badPageToken();
      const limit = pageSize(request.pageSize);
      const query = { huntId, from: Number(request.pageToken), verdict: request.verdict, limit: limit + 1 };
      const rows = await tables.query(async (db) => {
        const found = await readRecords(db, query);
        if (found.length > 0) return found;
        const hunt = await db.selectFrom("audit_hunts").select("hunt_id").where("hunt_id", "=", huntId).execute();
        if (hunt.length === 0) throw new Fault("not_found", `There is no hunt ${quote(huntId)}.`);
        return [];
      });
      const page = takeUpTo(rows.slice(0, limit), MAX_PAGE_BYTES, (row) => row.record.length);
      return {
        records: page.map((row) => decodeRecord(row.record)),
        nextPageToken: String(rows[page.length]?.position ?? ""),
      };
    },
  });

  const seals = implement(SealService, {
    appendRevision: notYet,
    takeEvent: notYet,
    sealHunt: (request) => sealHunt(tables, checkName("hunt_id", request.huntId)),

    async restoreRecords(request) {
      checkBatch("records", request.records);
      for (const record of request.records) checkRecord(record, "reply", "verdict");
      for (const [huntId, sent] of groupBy(request.records, (record) => record.huntId)) {
        await tables.transaction(async (db) => {
          const sealed = await db.selectFrom("audit_seals").select("round").where("hunt_id", "=", huntId).execute();
          const open = sent.filter((record) => record.round >= sealed.length);
          await storeRecords(db, open, true);
        });
      }
      return {};
    },
  });

  let subscriptions: Subscription[] = [];
  return {
    routes: [records, seals],
    start() {
      subscriptions = [
        bus.subscribe(topics.huntEvents, "audit", storeEvents),
        bus.subscribe(topics.verdicts, "audit", async (batch) => {
          for (const record of batch) checkRecord(record, "reply", "verdict");
          await tables.query((db) => storeRecords(db, batch));
        }),
      ];
    },
    check: () => tables.check(),
    async stop() {
      await Promise.all(subscriptions.map((subscription) => subscription.stop()));
    },
  };
}
