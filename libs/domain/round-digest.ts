// Apart from record.ts, which the console loads in a browser.
import { createHash, type Hash } from "node:crypto";
import type { Record } from "../proto/halluhunter/common/v1/record_pb.ts";

/** A hash of a round's records. The evaluator and the audit service compare it to check that their copies match. */
export class RoundDigest {
  readonly #hash: Hash = createHash("sha256");

  add({ slot, question, reply, verdict }: Record): void {
    this.#hash.update(JSON.stringify([slot, question?.id, reply?.text.toWellFormed(), verdict?.kind]));
  }

  finish(): string {
    return this.#hash.digest("hex");
  }
}
