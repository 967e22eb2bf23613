// Reviews that are not saved yet. They are held outside any page, so that navigating away loses nothing.
import type { Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Review } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { Cell } from "../cell.ts";

export const keyOf = ({ huntId, round, slot }: Record): string => `${huntId}/${round}/${slot}`;

/** Someone else changed the record's review first. */
export class Conflict extends Error {
  /** Undefined if they withdrew it. */
  readonly theirs: Review | undefined;

  constructor(theirs: Review | undefined) {
    super("Someone else changed this review first.");
    this.theirs = theirs;
  }
}

export interface Save {
  record: Record;
  /** Undefined for a withdrawal. */
  review: Review | undefined;
  /** `failure` is why the last attempt failed, if this is a retry. */
  send(failure: unknown): Promise<void>;
  discard(failure: unknown): void;
  /** Set while the reviewer has to choose between a retry and a discard. */
  failure?: unknown;
}

export class Outbox {
  /** The oldest first. They are sent one at a time. */
  readonly saves = new Cell<Save[]>([]);
  /** Notes that are typed and not yet part of a decision, by `keyOf` their record. */
  readonly drafts = new Cell<ReadonlyMap<string, string>>(new Map());
  #sending: Promise<void> = Promise.resolve();

  get hasFailures(): boolean {
    return this.saves.value.some(({ failure }) => failure);
  }

  add(save: Save): void {
    this.saves.set([...this.saves.value, save]);
    this.#send(save, undefined);
  }

  retry(save: Save): void {
    const { failure } = save;
    if (!failure) return;
    this.#setFailure(save, undefined);
    this.#send(save, failure);
  }

  discard(save: Save): void {
    if (!this.saves.value.includes(save)) return;
    save.discard(save.failure);
    this.#remove(save);
  }

  setDraft(record: Record, note: string | undefined): void {
    const drafts = new Map(this.drafts.value);
    if (note === undefined) drafts.delete(keyOf(record));
    else drafts.set(keyOf(record), note);
    this.drafts.set(drafts);
  }

  /** Resolves once every save so far has succeeded or failed. */
  settled(): Promise<void> {
    return this.#sending;
  }

  #send(save: Save, lastFailure: unknown): void {
    this.#sending = this.#sending.then(async () => {
      try {
        await save.send(lastFailure);
        this.#remove(save);
      } catch (error) {
        const newest = this.saves.value.findLast(({ record }) => keyOf(record) === keyOf(save.record));
        // A later decision on the same record takes this one's place, and reports its own failure.
        if (newest === save) this.#setFailure(save, error);
        else this.discard(save);
      }
    });
  }

  #setFailure(save: Save, failure: unknown): void {
    save.failure = failure;
    this.saves.set([...this.saves.value]);
  }

  #remove(save: Save): void {
    this.saves.set(this.saves.value.filter((each) => each !== save));
  }
}

export const outbox = new Outbox();
