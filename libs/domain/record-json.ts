import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { Record } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { Review } from "../proto/halluhunter/common/v1/review_pb.ts";
import { type QuestionJson, questionJson } from "./question.ts";
import { reviewMarks, verdictKinds } from "./words.ts";

export interface ReviewJson {
  mark: string;
  reviewer: string;
  time: string;
  note?: string;
  answer?: string;
  fact?: number;
}

/** A line of records.jsonl. Apart from a review, it has nothing that differs between two runs, such as a time. */
export interface RecordJson extends QuestionJson {
  round: number;
  slot: number;
  reply: string;
  reasoning?: string;
  /** The version that the provider reported. */
  model?: string;
  verdict: string;
  /** The step of the judge that decided. */
  step: string;
  reason?: string;
  choice?: string;
  /** The part of the reply that decided the verdict. */
  span?: string;
  confidence?: number;
  doubtful?: true;
  revision?: number;
  error?: string;
  review?: ReviewJson;
}

export const reviewJson = ({ mark, reviewer, time, note, answer, fact }: Review): ReviewJson => ({
  mark: reviewMarks.word(mark),
  reviewer,
  time: timestampDate(time!).toISOString(),
  ...(note && { note }),
  ...(answer && { answer }),
  ...(fact > 0 && { fact }),
});

export function recordJson({ round, slot, question, reply, verdict, review }: Record): RecordJson {
  const { text, reasoning, model, error } = reply!;
  const { kind, step, reason, choice, confidence, doubtful, revision, span } = verdict!;
  return {
    round,
    slot,
    ...questionJson(question!),
    reply: text,
    ...(reasoning && { reasoning }),
    ...(model && { model }),
    verdict: verdictKinds.word(kind),
    step,
    ...(reason && { reason }),
    ...(choice && { choice }),
    ...(span && { span: text.slice(span.start, span.end) }),
    ...(confidence !== undefined && { confidence }),
    ...(doubtful && { doubtful }),
    ...(revision > 0 && { revision }),
    ...(error && { error }),
    ...(review && { review: reviewJson(review) }),
  };
}
