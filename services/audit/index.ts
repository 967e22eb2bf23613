import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { newestEvents, topics } from "../../libs/bus/topics.ts";
import { type Database, Tables } from "../../libs/db/database.ts";
import { ReviewService } from "../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { createClient } from "../../libs/rpc/route.ts";
import type { Service } from "../../libs/service.ts";
import { takeEvent, takeVerdicts } from "./consumers.ts";
import { recordRoute, sealRoute } from "./routes/records.ts";
import { reviewRoute } from "./routes/reviews.ts";
import { trailRoute } from "./routes/trails.ts";
import { searchRoute } from "./search/route.ts";
import { migrations, type Schema } from "./store/schema.ts";

export interface AuditDependencies {
  bus: Bus;
  database: Database;
}

export function createAudit({ bus, database }: AuditDependencies): Service {
  const tables = new Tables<Schema>(database, "audit", migrations);
  const reviews = reviewRoute(tables);
  const records = recordRoute(tables, createClient(ReviewService, reviews.transport));
  let subscriptions: Subscription[] = [];
  return {
    routes: [records, searchRoute(tables), reviews, trailRoute(tables), sealRoute(tables)],
    start() {
      subscriptions = [
        bus.subscribe(topics.huntEvents, "audit", async (events) => {
          for (const event of newestEvents(events)) await takeEvent(tables, event);
        }),
        bus.subscribe(topics.verdicts, "audit", (batch) => takeVerdicts(tables, batch)),
      ];
    },
    check: () => tables.check(),
    async stop() {
      await Promise.all(subscriptions.map((subscription) => subscription.stop()));
    },
  };
}
