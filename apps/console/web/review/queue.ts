// The state of one reviewer's queue. A decision shows at once and is saved in the background. Only the reviewer moves
// the cursor, and entries are only appended, so a key press always applies to the finding on the screen.
import { create } from "@bufbuild/protobuf";
import { hasCode } from "../../../../libs/errors.ts";
import { QueueFilter, type ReviewService } from "../../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import type { Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Review, ReviewMark, ReviewSchema } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import type { Client } from "../../../../libs/rpc/route.ts";
import { Cell } from "../cell.ts";
import { Conflict, keyOf, type Outbox } from "./outbox.ts";

const PAGE_SIZE = 50;
/** The next page is fetched when the cursor comes this near the end. */
const READ_AHEAD = 20;
/** A refresh reads a page that starts this far before the cursor. */
const READ_BEHIND = 10;

type Reviews = Client<typeof ReviewService>;

export type Decision = Pick<Review, "mark"> & Partial<Pick<Review, "note" | "answer" | "fact">>;

export interface QueueItem {
  record: Record;
  /** The review on the server now, and the review it will have once pending saves finish. */
  saved: Review | undefined;
  review: Review | undefined;
  /** The review that a save expects to replace. Not refreshed, since the reviewer may not have seen a newer one. */
  replaces: Review | undefined;
  saving: number;
}

/** A decision that can be undone, and the review that it replaced. */
interface Step {
  index: number;
  before: Review | undefined;
}

export interface QueueState {
  entries: QueueItem[];
  /** Past the last entry at the end of the queue, where there is nothing to decide. */
  cursor: number;
  /** Counts for the hunt's whole queue, ignoring the filter. Only saved reviews count. */
  queued: number;
  reviewed: number;
  /** The latest last. */
  history: Step[];
  error?: unknown;
}

const WITHDRAWAL = { mark: ReviewMark.WITHDRAWN };

const standing = (review: Review | undefined): Review | undefined =>
  review?.mark === ReviewMark.WITHDRAWN ? undefined : review;

const saysTheSame = (a: Review | undefined, b: Review | undefined): boolean =>
  (["mark", "note", "answer", "fact"] as const).every((field) => a?.[field] === b?.[field]);

export class Queue {
  readonly state = new Cell<QueueState>({ entries: [], cursor: 0, queued: 0, reviewed: 0, history: [] });
  readonly #reviews: Reviews;
  readonly #outbox: Outbox;
  readonly #huntId: string;
  readonly #filter: QueueFilter;
  readonly #indexes = new Map<string, number>();
  /** Undefined after the last page. */
  #pageToken: string | undefined = "";
  #reading: Promise<void> | undefined;
  /** Counts completed saves. Data that was fetched while this changed may be stale. */
  #ended = 0;
  /** The trail's head and the cursor at the last refresh. */
  #refreshedAt = "";

  private constructor(reviews: Reviews, outbox: Outbox, huntId: string, filter: QueueFilter) {
    this.#reviews = reviews;
    this.#outbox = outbox;
    this.#huntId = huntId;
    this.#filter = filter;
  }

  static async open(reviews: Reviews, outbox: Outbox, huntId: string, filter: QueueFilter): Promise<Queue> {
    await outbox.settled();
    const queue = new Queue(reviews, outbox, huntId, filter);
    const [{ queued, unreviewed }] = await Promise.all([reviews.countReviews({ huntId }), queue.#readAhead()]);
    queue.#update({ queued, reviewed: queued - unreviewed });
    return queue;
  }

  /** Takes in new findings, and other people's reviews near the cursor. */
  async refresh(): Promise<void> {
    const ended = this.#ended;
    const { queued, unreviewed, head } = await this.#reviews.countReviews({ huntId: this.#huntId });
    const { entries, cursor } = this.state.value;
    if (ended !== this.#ended || entries.some(({ saving }) => saving > 0)) return;
    this.#update({ queued, reviewed: queued - unreviewed });

    const near = entries[Math.max(0, cursor - READ_BEHIND)];
    if (near && this.#refreshedAt !== `${head} ${cursor}`) {
      this.#updateEntries(await this.#readFrom(near.record, PAGE_SIZE), ended);
      this.#refreshedAt = `${head} ${cursor}`;
    }
    // A new finding can sort before those already loaded, so look for it from the start of the queue.
    const known = this.state.value.entries.filter(({ saved }) => saved).length;
    const lacksReviewed = this.#filter !== QueueFilter.UNREVIEWED && known < queued - unreviewed;
    const lacksUnreviewed = this.#filter !== QueueFilter.REVIEWED && entries.length - known < unreviewed;
    if (lacksReviewed || lacksUnreviewed) this.#pageToken ??= "";
    await this.#readAhead();
  }

  goTo(index: number): void {
    this.#update({ cursor: Math.max(0, Math.min(index, this.state.value.entries.length)) });
    this.#readAhead().catch((error: unknown) => this.#update({ error }));
  }

  move(by: number): void {
    this.goTo(this.state.value.cursor + by);
  }

  /** Reviews the record at the cursor, with its note, and goes on to the next that the filter asks for. */
  decide(decision: Decision): void {
    if (!this.#review(decision)) return;
    const { entries, cursor } = this.state.value;
    let next = cursor + 1;
    while (this.#filter === QueueFilter.UNREVIEWED && entries[next]?.review) next++;
    this.goTo(next);
  }

  withdraw(): void {
    this.#review({ ...WITHDRAWAL, note: "" });
  }

  typeNote(note: string): void {
    const { record, review } = this.#current!;
    this.#outbox.setDraft(record, note === (review?.note ?? "") ? undefined : note);
  }

  /** Adds the typed note to the record's review. With no review, it waits for a decision. */
  saveNote(): void {
    const entry = this.#current;
    if (!entry?.review || !this.#outbox.drafts.value.has(keyOf(entry.record))) return;
    const { mark, answer, fact } = entry.review;
    this.#review({ mark, answer, fact });
  }

  undo(): void {
    const { history, entries } = this.state.value;
    const step = history.at(-1);
    if (!step || this.#outbox.hasFailures) return;
    const { record, review } = entries[step.index]!;
    if (review?.note && !step.before) this.#outbox.setDraft(record, review.note);
    this.#update({ history: history.slice(0, -1), cursor: step.index });
    this.#save(step, step.before ?? WITHDRAWAL, (steps) => [...steps, step]);
  }

  get #current(): QueueItem | undefined {
    return this.state.value.entries[this.state.value.cursor];
  }

  /** False if there is nothing at the cursor, or a failed save has to be dealt with first. */
  #review(decision: Decision): boolean {
    const entry = this.#current;
    if (!entry || this.#outbox.hasFailures) return false;
    const { cursor, history } = this.state.value;
    const note = this.#outbox.drafts.value.get(keyOf(entry.record))?.trim() ?? entry.review?.note ?? "";
    const step = { index: cursor, before: entry.review };
    this.#update({ history: [...history, step] });
    this.#save(step, { note, ...decision }, (steps) => steps.filter((each) => each !== step));
    if (decision.mark !== ReviewMark.WITHDRAWN) this.#outbox.setDraft(entry.record, undefined);
    return true;
  }

  /** `revert` gives the history as it should be if the save is discarded. */
  #save(step: Step, { mark, note = "", answer = "", fact = 0 }: Decision, revert: (history: Step[]) => Step[]): void {
    const { index } = step;
    const { record } = this.state.value.entries[index]!;
    const decision = { mark, note, answer, fact };
    const review = standing(create(ReviewSchema, decision));
    const end = (): void => {
      this.#ended++;
      this.#change(index, ({ saving, saved, review }) => ({ saving: saving - 1, review: saving > 1 ? review : saved }));
    };
    const accept = (saved: Review | undefined): void => this.#change(index, () => ({ saved, replaces: saved }));

    this.#change(index, ({ saving }) => ({ review, saving: saving + 1 }));
    this.#outbox.add({
      record,
      review,
      send: async (failure) => {
        if (failure instanceof Conflict) {
          accept(failure.theirs);
          step.before = failure.theirs;
        }
        const stored = await this.#store(index, decision).catch((error: unknown) => {
          // The attempt that seemed to fail reached the server, and only its response was lost.
          if (failure && error instanceof Conflict && saysTheSame(error.theirs, review)) return error.theirs;
          throw error;
        });
        accept(stored);
        end();
      },
      discard: (failure) => {
        if (failure instanceof Conflict) accept(failure.theirs);
        // To undo an earlier step on this record would now overwrite their review.
        const kept = (each: Step): boolean => !(failure instanceof Conflict) || each.index !== index;
        this.#update({ history: revert(this.state.value.history).filter(kept) });
        end();
      },
    });
  }

  async #store(index: number, decision: Decision): Promise<Review | undefined> {
    const { record, replaces = {} } = this.state.value.entries[index]!;
    const { huntId, round, slot } = record;
    try {
      return standing((await this.#reviews.reviewRecord({ huntId, round, slot, ...decision, replaces })).review);
    } catch (error) {
      if (!hasCode(error, "failed_precondition")) throw error;
      const [now] = await this.#readFrom(record, 1);
      throw now && keyOf(now) === keyOf(record) ? new Conflict(now.review) : error;
    }
  }

  #update(change: Partial<QueueState>): void {
    this.state.set({ ...this.state.value, ...change });
  }

  #change(index: number, change: (entry: QueueItem) => Partial<QueueItem>): void {
    const { entries, reviewed } = this.state.value;
    const before = entries[index]!;
    const after = { ...before, ...change(before) };
    this.#update({
      entries: entries.with(index, after),
      reviewed: reviewed + Number(!!after.saved) - Number(!!before.saved),
    });
  }

  async #readFrom({ round, slot }: Record, pageSize: number): Promise<Record[]> {
    const request = { huntId: this.#huntId, filter: QueueFilter.ALL, pageSize, start: { round, slot } };
    return (await this.#reviews.listQueue(request)).records;
  }

  /** Applies fetched reviews, unless they may be stale. `ended` is the count of saves when the fetch began. */
  #updateEntries(records: Record[], ended: number): void {
    if (ended !== this.#ended) return;
    const entries = [...this.state.value.entries];
    for (const record of records) {
      const index = this.#indexes.get(keyOf(record)) ?? -1;
      const entry = entries[index];
      if (entry?.saving === 0) entries[index] = { ...entry, saved: record.review, review: record.review };
    }
    this.#update({ entries });
  }

  #readAhead(): Promise<void> {
    this.#reading ??= this.#readPages().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #readPages(): Promise<void> {
    while (this.#pageToken !== undefined && this.state.value.entries.length - this.state.value.cursor <= READ_AHEAD) {
      const ended = this.#ended;
      const request = { huntId: this.#huntId, filter: this.#filter, pageSize: PAGE_SIZE, pageToken: this.#pageToken };
      const { records, nextPageToken } = await this.#reviews.listQueue(request);
      this.#pageToken = nextPageToken || undefined;
      this.#updateEntries(records, ended);
      const entries = [...this.state.value.entries];
      for (const record of records.filter((each) => !this.#indexes.has(keyOf(each)))) {
        const { review } = record;
        this.#indexes.set(keyOf(record), entries.length);
        entries.push({ record, saved: review, review, replaces: review, saving: 0 });
      }
      this.#update({ entries, error: undefined });
    }
  }
}
