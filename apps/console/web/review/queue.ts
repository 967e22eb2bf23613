// A review queue as one person works it. A decision shows at once and is saved behind, in order, so that no key waits.
import { create } from "@bufbuild/protobuf";
import type { QueueFilter, ReviewService } from "../../../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import type { Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Review, ReviewMark, ReviewSchema } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import type { Client } from "../../../../libs/rpc/route.ts";
import { Cell } from "../cell.ts";

const PAGE_SIZE = 50;
/** The next page is fetched when the cursor comes this near the end. */
const READ_AHEAD = 20;

export type Decision = Pick<Review, "mark"> & Partial<Pick<Review, "note" | "answer" | "fact">>;

export interface Entry {
  record: Record;
  /** What the server holds, and what it will hold once this entry's saves are through. */
  saved: Review | undefined;
  review: Review | undefined;
  saving: number;
}

export interface QueueState {
  entries: Entry[];
  cursor: number;
  /** Of the hunt's whole queue, whatever the filter. */
  queued: number;
  reviewed: number;
  /** What each decision that can be undone replaced, the latest last. */
  history: { index: number; before: Review | undefined }[];
  /** Why a decision could not be saved, or the next page read. */
  error?: unknown;
}

const standing = (review: Review | undefined): Review | undefined =>
  review?.mark === ReviewMark.WITHDRAWN ? undefined : review;

export class Queue {
  readonly state = new Cell<QueueState>({ entries: [], cursor: 0, queued: 0, reviewed: 0, history: [] });
  readonly #reviews: Client<typeof ReviewService>;
  readonly #huntId: string;
  readonly #filter: QueueFilter;
  /** Undefined after the last page. */
  #pageToken: string | undefined = "";
  #reading = false;
  #saves: Promise<void> = Promise.resolve();

  private constructor(reviews: Client<typeof ReviewService>, huntId: string, filter: QueueFilter) {
    this.#reviews = reviews;
    this.#huntId = huntId;
    this.#filter = filter;
  }

  static async open(reviews: Client<typeof ReviewService>, huntId: string, filter: QueueFilter): Promise<Queue> {
    const queue = new Queue(reviews, huntId, filter);
    const [{ queued, unreviewed }] = await Promise.all([reviews.countReviews({ huntId }), queue.#readPage()]);
    queue.#update({ queued, reviewed: queued - unreviewed });
    return queue;
  }

  goTo(index: number): void {
    const { length } = this.state.value.entries;
    const cursor = Math.max(0, Math.min(index, length - 1));
    this.#update({ cursor });
    if (length - cursor > READ_AHEAD) return;
    this.#readPage().catch((error: unknown) => this.#update({ error }));
  }

  move(by: number): void {
    this.goTo(this.state.value.cursor + by);
  }

  /** Reviews the record at the cursor, and goes on to the next. A withdrawal stays where it is. */
  decide(decision: Decision): void {
    const { cursor, entries, history } = this.state.value;
    this.#update({ history: [...history, { index: cursor, before: entries[cursor]!.review }] });
    this.#save(cursor, decision);
    if (decision.mark !== ReviewMark.WITHDRAWN) this.move(1);
  }

  undo(): void {
    const { history } = this.state.value;
    const last = history.at(-1);
    if (!last) return;
    this.#update({ history: history.slice(0, -1), cursor: last.index });
    this.#save(last.index, last.before ?? { mark: ReviewMark.WITHDRAWN });
  }

  /** Resolves once every decision so far is saved or given up. */
  settled(): Promise<void> {
    return this.#saves;
  }

  #update(change: Partial<QueueState>): void {
    this.state.set({ ...this.state.value, ...change });
  }

  #change(index: number, change: (entry: Entry) => Partial<Entry>): void {
    const { entries, reviewed } = this.state.value;
    const before = entries[index]!;
    const after = { ...before, ...change(before) };
    this.#update({
      entries: entries.with(index, after),
      reviewed: reviewed + Number(!!after.review) - Number(!!before.review),
    });
  }

  #save(index: number, { mark, note = "", answer = "", fact = 0 }: Decision): void {
    const { huntId, round, slot } = this.state.value.entries[index]!.record;
    const decision = { mark, note, answer, fact };
    this.#update({ error: undefined });
    this.#change(index, ({ saving }) => ({ review: standing(create(ReviewSchema, decision)), saving: saving + 1 }));
    this.#saves = this.#saves.then(async () => {
      try {
        const { review } = await this.#reviews.reviewRecord({ huntId, round, slot, ...decision });
        this.#change(index, () => ({ saved: standing(review) }));
      } catch (error) {
        // Back to the first decision that was lost.
        const { cursor, history } = this.state.value;
        this.#update({
          error,
          cursor: Math.min(cursor, index),
          history: history.filter((step) => step.index !== index),
        });
      }
      this.#change(index, ({ saving, saved, review }) => ({ saving: saving - 1, review: saving > 1 ? review : saved }));
    });
  }

  async #readPage(): Promise<void> {
    if (this.#reading || this.#pageToken === undefined) return;
    this.#reading = true;
    try {
      const request = { huntId: this.#huntId, filter: this.#filter, pageSize: PAGE_SIZE, pageToken: this.#pageToken };
      const { records, nextPageToken } = await this.#reviews.listQueue(request);
      this.#pageToken = nextPageToken || undefined;
      const read = records.map((record) => {
        const review = standing(record.review);
        return { record, saved: review, review, saving: 0 };
      });
      this.#update({ entries: [...this.state.value.entries, ...read] });
    } finally {
      this.#reading = false;
    }
  }
}
