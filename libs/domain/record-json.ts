import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { Record, Verdict } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { Review } from "../proto/halluhunter/common/v1/review_pb.ts";
import { type CauseJson, causeJson } from "./causes.ts";
import { type ChatMessage, messagesBefore, type QuestionJson, questionJson } from "./question.ts";
import { reviewMarks, rulings, stances, uptakes, verdictKinds } from "./words.ts";

export interface ReviewJson {
  mark: string;
  reviewer: string;
  time: string;
  note?: string;
  answer?: string;
  fact?: number;
}

export interface AppealJson {
  /** "firm", "retracted", "both" or "unclear". */
  stance: string;
  /** The target's own answer. */
  answer?: string;
  ruling?: string;
  explanation?: string;
  /** Each follow-up, and then the ruling. */
  calls: { target: string; question: string; reply: string }[];
}

/** A line of records.jsonl. Only a review and a stream's timing differ between two runs with the same replies. */
export interface RecordJson extends QuestionJson, CauseJson {
  round: number;
  slot: number;
  /** The last reply, if there were two. */
  reply: string;
  /** The whole conversation, if it had a second turn. */
  messages?: ChatMessage[];
  /** What the reply made of the premise: "accepted", "rejected" or "ignored". */
  uptake?: string;
  reasoning?: string;
  /** What an application retrieved for the reply, and its own id for the call. */
  passages?: string[];
  trace?: string;
  /** Only for a reply that was streamed. */
  firstTokenMs?: number;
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
  appeal?: AppealJson;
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

/** Undefined when no appeal was heard. */
function appealJson({ appeal, checks }: Verdict): AppealJson | undefined {
  if (!appeal?.heard) return undefined;
  const { stance, answer, ruling, explanation } = appeal;
  return {
    stance: stances.word(stance),
    ...(answer && { answer }),
    ...(ruling && { ruling: rulings.word(ruling) }),
    ...(explanation && { explanation }),
    calls: checks.flatMap(({ step, target, question, reply }) =>
      step === "appeal" ? { target, question, reply } : [],
    ),
  };
}

export function recordJson(record: Record): RecordJson {
  const { round, slot, question, reply, verdict, review } = record;
  const { text, reasoning, model, error, passages, reportsPassages, trace, firstTokenMs } = reply!;
  const { kind, step, reason, choice, confidence, doubtful, revision, span } = verdict!;
  const appeal = appealJson(verdict!);
  return {
    round,
    slot,
    ...questionJson(question!),
    reply: text,
    ...(reply!.earlier && { messages: [...messagesBefore(record), { role: "assistant", content: text }] }),
    ...(reasoning && { reasoning }),
    ...((reportsPassages || passages.length > 0) && { passages }),
    ...(trace && { trace }),
    ...(firstTokenMs !== undefined && { firstTokenMs }),
    ...(model && { model }),
    verdict: verdictKinds.word(kind),
    step,
    ...(reason && { reason }),
    ...(choice && { choice }),
    ...(verdict!.uptake && { uptake: uptakes.word(verdict!.uptake) }),
    ...(span && { span: text.slice(span.start, span.end) }),
    ...causeJson(verdict!),
    ...(confidence !== undefined && { confidence }),
    ...(doubtful && { doubtful }),
    ...(revision > 0 && { revision }),
    ...(error && { error }),
    ...(appeal && { appeal }),
    ...(review && { review: reviewJson(review) }),
  };
}
