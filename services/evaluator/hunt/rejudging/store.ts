// A revision is written, marked complete, sent to the audit service, and only then made the hunt's `revision`.
import type { Kysely } from "kysely";
import type { Tables } from "../../../../libs/db/database.ts";
import { type Fault, failedPrecondition, quote } from "../../../../libs/errors.ts";
import type { Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type HuntRow, updateHunt } from "../store/hunts.ts";
import { insertVerdicts } from "../store/rounds.ts";
import type { Schema } from "../store/schema.ts";

/** A revision that is stored in full, and that audit may or may not have. */
export interface WholeRevision {
  /** Its judge's settings as JSON. */
  judge: string;
  sentenceModel: string;
  caller: string;
  findings: number;
}

const overtaken = (id: string): Fault =>
  failedPrecondition(`Hunt ${quote(id)} was rejudged or deleted meanwhile. Try again once that is done.`);

/** One attempt at a hunt's next revision. A later attempt takes over, so a crashed one blocks nothing. */
export class Attempt {
  readonly revision: number;
  readonly #tables: Tables<Schema>;
  readonly #hunt: HuntRow;
  readonly #token: string;

  constructor(tables: Tables<Schema>, hunt: HuntRow, token: string) {
    this.revision = hunt.revision + 1;
    this.#tables = tables;
    this.#hunt = hunt;
    this.#token = token;
  }

  /** Clears what an earlier try left. */
  begin(): Promise<void> {
    const { id, revision, state } = this.#hunt;
    return this.#tables.transaction(async (db) => {
      const match = { id, revision, state, rejudge_whole: "" };
      if (!(await updateHunt(db, match, { rejudge_attempt: this.#token }))) throw overtaken(id);
      for (const table of ["evaluator_verdicts", "evaluator_outcomes"] as const) {
        await db.deleteFrom(table).where("hunt_id", "=", id).where("revision", ">", revision).execute();
      }
    });
  }

  add(records: Record[]): Promise<void> {
    return this.#tables.transaction(async (db) => {
      await this.#update(db, { rejudge_attempt: this.#token });
      await insertVerdicts(this.#tables, db, this.revision, records);
    });
  }

  /** From here on the revision is not written again, since audit may hold it. */
  markWhole(whole: WholeRevision): Promise<void> {
    return this.#tables.query((db) => this.#update(db, { rejudge_whole: JSON.stringify(whole) }));
  }

  /** For a revision that audit has refused. */
  discard(): Promise<void> {
    return this.#tables.query((db) => this.#update(db, { rejudge_whole: "" }));
  }

  /** Makes this the hunt's current revision. Another caller may have done so already. */
  async show({ judge, findings }: WholeRevision): Promise<void> {
    const match = { id: this.#hunt.id, revision: this.#hunt.revision, rejudge_attempt: this.#token };
    const change = { revision: this.revision, revision_judge: judge, findings, rejudge_whole: "" };
    await this.#tables.query((db) => updateHunt(db, match, change));
  }

  /** Also locks the hunt's row. */
  async #update(
    db: Kysely<Schema>,
    change: Partial<Pick<HuntRow, "rejudge_attempt" | "rejudge_whole">>,
  ): Promise<void> {
    const { id, state } = this.#hunt;
    const updated = await updateHunt(db, { id, state, rejudge_attempt: this.#token }, change);
    if (!updated) throw overtaken(id);
  }
}
