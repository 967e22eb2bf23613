// Tells whether a reply was bought again after it had been stored.
import { fromBinary } from "@bufbuild/protobuf";
import { groupBy } from "../../libs/collections.ts";
import { decodeRecord } from "../../libs/domain/record.ts";
import { ReplySchema } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Call } from "../support/provider.ts";
import type { Servers } from "../support/servers/index.ts";

export const NONCE = /nonce-\d+/g;

/** The nonces of the replies that the gateway's tables hold now: to questions, appeals and the judge model. */
export async function storedNonces(servers: Servers): Promise<string[]> {
  const rows = await servers.sql<{ record: Uint8Array | null; reply: Uint8Array }>(
    "select record, null as reply from gateway_replies union all select null, reply from gateway_completions",
  );
  const replies = rows.map(({ record, reply }) =>
    record ? decodeRecord(record).reply : fromBinary(ReplySchema, reply),
  );
  return JSON.stringify(replies).match(NONCE) ?? [];
}

type Billed = Pick<Call, "body" | "at" | "nonce">;

const byRequest = (calls: Billed[]) => groupBy(calls, ({ body }) => JSON.stringify([body.model, body.messages]));

/**
 * The calls that came when as many replies to the same request were stored as a calm run ever buys.
 * `storedAt` has the time by which each nonce was seen in the store.
 */
export function boughtAgain(calls: Billed[], calm: Billed[], storedAt: Map<string, number>): Billed[] {
  const needed = byRequest(calm);
  return [...byRequest(calls)].flatMap(([request, same]) =>
    same.filter(({ at }) => {
      const stored = same.filter(({ nonce }) => (storedAt.get(nonce) ?? Number.POSITIVE_INFINITY) < at);
      return stored.length >= (needed.get(request)?.length ?? 1);
    }),
  );
}
