import { create } from "@bufbuild/protobuf";
import { Fault, invalid, quote } from "../../../libs/errors.ts";
import {
  type VerifyTrailRequest,
  type VerifyTrailResponse,
  VerifyTrailResponseSchema,
} from "../../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { checkBatch } from "../../../libs/rpc/validate.ts";
import { findHunt, noSuchHunt, trailOf } from "../store/hunts.ts";
import type { AuditTables } from "../store/schema.ts";
import { Damage } from "./damage.ts";
import { checkEntries } from "./entries.ts";
import { checkRecords } from "./records.ts";

const MAX_TRIES = 10;

function checkHead(head: string): string {
  if (/^[\da-f]{12,64}$/i.test(head)) return head.toLowerCase();
  throw invalid(`The head ${quote(head)} must be 12 to 64 hexadecimal digits, as a report prints it.`);
}

/** Takes no lock. An entry that is appended meanwhile can look like damage, and then the check restarts. */
export async function verifyTrail(tables: AuditTables, request: VerifyTrailRequest): Promise<VerifyTrailResponse> {
  const { huntId } = request;
  checkBatch("heads", request.heads);
  const heads = request.heads.map(checkHead);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const hunt = await findHunt(tables, huntId);
    if (!hunt) throw noSuchHunt(huntId);
    const trail = trailOf(hunt);
    try {
      await checkEntries(tables, hunt, heads);
      return create(VerifyTrailResponseSchema, { trail, ...(await checkRecords(tables, hunt)) });
    } catch (error) {
      if (!(error instanceof Damage)) throw error;
      const unchanged = (await findHunt(tables, huntId))?.head === hunt.head;
      if (unchanged) return create(VerifyTrailResponseSchema, { trail, damage: error.message });
    }
  }
  throw new Fault("unavailable", `The trail of hunt ${quote(huntId)} kept growing while it was checked. Try again.`);
}
