// A question's trace id is a hash of the question and its position. Every service can compute it without context
// propagation, so the trace survives the gateway's queue, a crash and a redelivered message.
import { hash } from "node:crypto";
import {
  type Attributes,
  type Context,
  context,
  ROOT_CONTEXT,
  type Span,
  type SpanContext,
  SpanKind,
  type SpanOptions,
  SpanStatusCode,
  TraceFlags,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { recordKey } from "../domain/record.ts";
import { Fault } from "../errors.ts";
import type { Record } from "../proto/halluhunter/common/v1/record_pb.ts";

let tracer: Tracer | undefined;
/** While set, the next span takes these ids. */
let chosenIds: SpanContext | undefined;

export function installTracer(chosen: Tracer): void {
  tracer = chosen;
}

export const isTracing = (): boolean => tracer !== undefined;

export const idsForNextSpan = (): SpanContext | undefined => chosenIds;

function rootOf(record: Record): SpanContext {
  const id = hash("sha256", `${recordKey(record)}/${record.question?.id}`);
  // The sampler decides from the trace's id, and so decides alike in every service.
  return { traceId: id.slice(0, 32), spanId: id.slice(32, 48), traceFlags: TraceFlags.SAMPLED, isRemote: true };
}

const contextOf = (record: Record): Context => trace.setSpanContext(ROOT_CONTEXT, rootOf(record));

const attributesOf = ({ huntId, round, slot, question }: Record): Attributes => ({
  "halluhunter.hunt.id": huntId,
  "halluhunter.round": round,
  "halluhunter.slot": slot,
  "halluhunter.question.id": question?.id,
});

/** What a log line about a question carries. */
export const logFieldsOf = (record: Record): object => ({
  hunt: record.huntId,
  question: record.question?.id,
  trace_id: rootOf(record).traceId,
});

/** What every log line inside a span carries. */
export function activeLogFields(): object {
  const span = trace.getSpanContext(context.active());
  return span ? { trace_id: span.traceId, span_id: span.spanId } : {};
}

/** A span in a question's trace. The evaluator's sending of the question is its root. */
export function startQuestionSpan(record: Record, name: string, options: SpanOptions): Span {
  const attributes = { ...attributesOf(record), ...options.attributes };
  if (!options.root) return tracer!.startSpan(name, { ...options, attributes }, contextOf(record));
  chosenIds = rootOf(record);
  try {
    return tracer!.startSpan(name, { ...options, attributes });
  } finally {
    chosenIds = undefined;
  }
}

export const startSpan = (name: string, options: SpanOptions, parent: Context): Span =>
  tracer!.startSpan(name, options, parent);

/** Only the kind of failure is recorded: a message may quote a reply. */
export function markFailed(span: Span, kind: string): void {
  span.setStatus({ code: SpanStatusCode.ERROR }).setAttribute("error.type", kind);
}

export const kindOfError = (error: unknown): string => (error instanceof Fault ? error.code : "internal");

/** Runs work that several spans share. Its calls become children of the first recorded span. */
export async function inSpans<T>(spans: Span[], work: () => Promise<T>): Promise<T> {
  const active = spans.find((span) => span.isRecording());
  try {
    return await (active ? context.with(trace.setSpan(context.active(), active), work) : work());
  } catch (error) {
    for (const span of spans) markFailed(span, kindOfError(error));
    throw error;
  } finally {
    for (const span of spans) span.end();
  }
}

export const forQuestion = <T>(record: Record, work: () => Promise<T>): Promise<T> =>
  tracer ? context.with(contextOf(record), work) : work();

/** A call to another system, if it is part of a trace. Polling is not, and leaves no spans. */
export function inClientSpan<T>(name: string, attributes: Attributes, work: (span?: Span) => Promise<T>): Promise<T> {
  if (!tracer || !trace.getSpanContext(context.active())) return work();
  const span = tracer.startSpan(name, { kind: SpanKind.CLIENT, attributes });
  return inSpans([span], () => work(span));
}
