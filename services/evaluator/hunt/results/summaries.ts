import { LRUCache } from "lru-cache";
import { excerpt } from "../../../../libs/domain/excerpt.ts";
import { positionOf } from "../../../../libs/domain/record.ts";
import { ignoring } from "../../../../libs/errors.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import type { Record } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../../../libs/proto/halluhunter/common/v1/review_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import type { Coverage, Summary } from "../../../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import type { Context } from "../context.ts";
import { departuresOf } from "../preset.ts";
import type { Outcome } from "./outcome.ts";
import { pagesOf } from "./pages.ts";
import { applyReviews, overturnedIn } from "./review.ts";
import { summarise } from "./summary.ts";

const KEPT_HUNTS = 200;
const MAX_EXAMPLE_REPLY = 600;
const PEER_DEADLINE_MS = 5000;
/** Figures that took longer than this are reused while their hunt runs, so that polling takes a tenth of a core. */
const SLOW_MS = 250;
const REUSE_FACTOR = 10;

interface Kept {
  /** Changes whenever the figures may. */
  version: string;
  figures: Promise<Summary>;
  reusableUntil: number;
}

/** A summary omits the figures of a service that is down, not running here, or unaware of the hunt so far. */
const unlessDown = <T>(answer: Promise<T>): Promise<T | undefined> =>
  answer.catch(ignoring("unavailable", "deadline_exceeded", "not_found", "unimplemented"));

export class Summaries {
  readonly #context: Context;
  readonly #kept = new LRUCache<string, Kept>({ max: KEPT_HUNTS });

  constructor(context: Context) {
    this.#context = context;
  }

  async of(hunt: Hunt): Promise<Summary> {
    const { peers } = this.#context;
    const options = { timeoutMs: PEER_DEADLINE_MS };
    const huntId = hunt.id;
    const [used, reviews] = await Promise.all([
      unlessDown(peers.ledger.getUsage({ huntId }, options)),
      unlessDown(peers.reviews.countReviews({ huntId }, options)),
    ]);
    const overturns = reviews?.counts.some(({ mark }) => mark !== ReviewMark.REAL_ERROR);
    const figures = await this.#figures(hunt, overturns ? reviews!.head : "");
    return {
      ...figures,
      hunt,
      appeals: hunt.judge?.appeal && figures.appeals,
      usage: used?.usage,
      afterReview: applyReviews(figures, reviews?.counts ?? []),
      auditHead: reviews?.head || hunt.auditHead,
      departures: departuresOf(hunt),
    };
  }

  /** `reviewed` is the head of the audit trail if a review has overturned a finding, and else empty. */
  async #figures(hunt: Hunt, reviewed: string): Promise<Summary> {
    const rounds = await this.#context.rounds.list(hunt.id);
    const { revision } = hunt;
    const version = [hunt.judged, revision, rounds.length, rounds.at(-1)?.digest, reviewed].join();
    const kept = this.#kept.get(hunt.id);
    if (kept?.version === version) return kept.figures;
    if (kept && hunt.state === HuntState.RUNNING && Date.now() < kept.reusableUntil) return kept.figures;

    const started = Date.now();
    const figures = this.#context.outcomes.list(hunt.id, revision).then(async (outcomes) => {
      const overturned = reviewed ? await overturnedIn(this.#context.peers, hunt.id) : undefined;
      const summary = summarise(hunt.manifest!, rounds, outcomes, overturned);
      summary.pages = await this.#pages(
        hunt,
        outcomes.filter(({ source, round }) => source && round < summary.rounds.length),
      );
      return this.#withExamples(hunt.id, revision, summary);
    });
    // Concurrent callers share one computation, so that they do not each load a copy of a large hunt.
    const entry = { version, figures, reusableUntil: Number.POSITIVE_INFINITY };
    this.#kept.set(hunt.id, entry);
    try {
      await figures;
    } catch (error) {
      this.#kept.delete(hunt.id);
      throw error;
    }
    const took = Date.now() - started;
    entry.reusableUntil = took > SLOW_MS ? Date.now() + REUSE_FACTOR * took : 0;
    return figures;
  }

  async #pages({ id, manifest }: Hunt, quoted: Outcome[]): Promise<Coverage[]> {
    if (quoted.length === 0) return [];
    const request = { graph: manifest!.settings!.graph };
    const found = await unlessDown(this.#context.peers.graphs.listSections(request, { timeoutMs: PEER_DEADLINE_MS }));
    // The next call tries again.
    if (!found) this.#kept.delete(id);
    return pagesOf(found?.sections ?? [], quoted);
  }

  async #withExamples(huntId: string, revision: number, summary: Summary): Promise<Summary> {
    const inconsistent = summary.wordings?.facts ?? [];
    const places = [
      ...summary.topFindings,
      ...[...summary.weakSpots, ...summary.problems].flatMap(({ examples }) => examples),
      ...summary.ungradedExamples,
      ...inconsistent.flatMap(({ right, wrong }) => [right!, wrong!]),
    ];
    const records = await unlessDown(this.#context.outcomes.records(huntId, revision, places));
    // With the audit service down, the figures go without their examples, and are not kept.
    if (!records) this.#kept.delete(huntId);
    const byPosition = new Map(records?.map((record) => [positionOf(record), excerpt(record, MAX_EXAMPLE_REPLY)]));
    const filled = (examples: Record[]): Record[] =>
      examples.flatMap((place) => byPosition.get(positionOf(place)) ?? []);
    for (const group of [...summary.weakSpots, ...summary.problems]) group.examples = filled(group.examples);
    for (const fact of inconsistent) [fact.right, fact.wrong] = filled([fact.right!, fact.wrong!]);
    summary.topFindings = filled(summary.topFindings);
    summary.ungradedExamples = filled(summary.ungradedExamples);
    return summary;
  }
}
