import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { sql } from "kysely";
import { inProject } from "../../../../libs/db/database.ts";
import { WebhookService } from "../../../../libs/proto/halluhunter/evaluator/v1/webhook_pb.ts";
import { implement, type Route } from "../../../../libs/rpc/route.ts";
import { badPageToken, pageSize } from "../../../../libs/rpc/validate.ts";
import type { Context } from "../../hunt/context.ts";

export function webhookRoute({ tables }: Context): Route {
  return implement(WebhookService, {
    async listDeliveries(request, { project }) {
      const after = /^(\d{1,15})\/(msg_\w{32})$/.exec(request.pageToken);
      if (request.pageToken && !after) throw badPageToken();
      const size = pageSize(request.pageSize);
      const rows = await tables.execute((db) =>
        db
          .selectFrom("evaluator_deliveries")
          .select(["id", "webhook", "event", "hunt_id", "state", "attempts", "error", "created_at"])
          .where(inProject("hunt_id", project))
          .$if(after !== null, (query) =>
            query.where(sql<boolean>`(created_at, id) < (${Number(after![1])}, ${after![2]})`),
          )
          .orderBy("created_at", "desc")
          .orderBy("id", "desc")
          .limit(size + 1),
      );
      const page = rows.slice(0, size);
      return {
        deliveries: page.map(({ hunt_id, created_at, ...delivery }) => ({
          ...delivery,
          huntId: hunt_id,
          createTime: timestampFromMs(created_at),
        })),
        nextPageToken: rows.length > size ? `${page.at(-1)!.created_at}/${page.at(-1)!.id}` : "",
      };
    },
  });
}
