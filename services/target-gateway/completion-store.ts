// The stored replies to the calls that other services ask for.

import { fromBinary, toBinary } from "@bufbuild/protobuf";
import type { Kysely } from "kysely";
import { batchedBy } from "../../libs/async.ts";
import type { Tables } from "../../libs/db/database.ts";
import { Finish, type Reply, ReplySchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { CallResult } from "./asker.ts";
import { type HuntRow, lockHunt } from "./hunts.ts";
import type { PurposeRules } from "./purposes.ts";
import type { Schema } from "./schema.ts";
import { Account } from "./spending/account.ts";

/** The job that a request's calls are charged to. */
export interface Billing {
  hunt: HuntRow;
  account: Account;
  rules: PurposeRules;
  /** The job under whose id the replies are stored. */
  cacheScope: string;
  /** Whether the calls are an appeal's, to the hunt's own target. */
  joinsHunt: boolean;
  /** Set once such a hunt is seen to be paused or over. */
  stopped: boolean;
}

export async function stored(db: Kysely<Schema>, cacheScope: string, keys: string[]): Promise<Map<string, Reply>> {
  const rows = await db
    .selectFrom("gateway_completions")
    .select(["key", "reply"])
    .where("hunt_id", "=", cacheScope)
    .where("key", "in", keys)
    .execute();
  return new Map(rows.map(({ key, reply }) => [key, fromBinary(ReplySchema, reply)]));
}

export function noteStop(billing: Billing, hunt: HuntRow): void {
  billing.stopped ||= billing.joinsHunt && (!hunt.running || hunt.run !== billing.hunt.run);
}

interface Bought {
  billing: Billing;
  key: string;
  outcome: CallResult;
}

async function storeAll(db: Kysely<Schema>, hunt: HuntRow, calls: Bought[]): Promise<CallResult[]> {
  for (const { billing } of calls) noteStop(billing, hunt);
  const { cacheScope } = calls[0]!.billing;
  const rows = calls.flatMap(({ billing, key, outcome }) =>
    outcome.kind === "replied" && (billing.rules.final || outcome.reply.finish !== Finish.FAILED)
      ? { hunt_id: cacheScope, key, reply: toBinary(ReplySchema, outcome.reply) }
      : [],
  );
  if (rows.length === 0 || hunt.deleted || (cacheScope !== hunt.hunt_id && (await lockHunt(db, cacheScope)).deleted))
    return calls.map(({ outcome }) => outcome);
  await db
    .insertInto("gateway_completions")
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const replies = await stored(
    db,
    cacheScope,
    rows.map(({ key }) => key),
  );
  return calls.map(({ key, outcome }) => (replies.has(key) ? { kind: "replied", reply: replies.get(key)! } : outcome));
}

/** Saves a call's usage and reply. If another replica stored a reply first, that one is used. */
export function completionStorer(tables: Tables<Schema>): (call: Bought) => Promise<CallResult> {
  return batchedBy(
    ({ billing }) => `${billing.hunt.hunt_id}/${billing.cacheScope}`,
    (calls) =>
      Account.transaction(tables, [...new Set(calls.map(({ billing }) => billing.account))], (db, hunts) =>
        storeAll(db, hunts.get(calls[0]!.billing.hunt.hunt_id)!, calls),
      ),
  );
}
