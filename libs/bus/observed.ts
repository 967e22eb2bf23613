import { isMessage } from "@bufbuild/protobuf";
import { type Span, SpanKind } from "@opentelemetry/api";
import { DeadLetterSchema } from "../proto/halluhunter/common/v1/event_pb.ts";
import { type Record, RecordSchema } from "../proto/halluhunter/common/v1/record_pb.ts";
import { addEvaluation } from "../telemetry/gen-ai.ts";
import { count } from "../telemetry/metrics.ts";
import { inSpans, isTracing, startQuestionSpan } from "../telemetry/tracing.ts";
import type { Bus } from "./bus.ts";
import { topics } from "./topics.ts";

const TOPIC_NAMES = Object.values(topics).map(({ name }) => name);

const recordsIn = (messages: unknown[]): Record[] => messages.filter((message) => isMessage(message, RecordSchema));

/** Without `consumer`, these are producer spans. */
function spansOf(bus: Bus, topic: string, messages: unknown[], consumer?: string): Span[] {
  if (!isTracing()) return [];
  const operation = consumer ? "process" : "send";
  const options = {
    kind: consumer ? SpanKind.CONSUMER : SpanKind.PRODUCER,
    root: !consumer && topic === topics.questions.name,
    attributes: {
      "messaging.system": bus.id === "kafka" ? "kafka" : "memory",
      "messaging.operation.name": operation,
      "messaging.operation.type": operation,
      "messaging.destination.name": topic,
      "messaging.consumer.group.name": consumer,
    },
  };
  return recordsIn(messages).map((record) => {
    const span = startQuestionSpan(record, `${operation} ${topic}`, options);
    if (!consumer && record.verdict) addEvaluation(span, record.verdict);
    return span;
  });
}

export const observedBus = (bus: Bus): Bus => ({
  id: bus.id,

  publish: (topic, messages) => inSpans(spansOf(bus, topic.name, messages), () => bus.publish(topic, messages)),

  subscribe({ name, ...topic }, consumer, handler) {
    count("consumed_messages_total", { topic: name, consumer }, 0);
    if (name === topics.deadLetters.name)
      for (const each of TOPIC_NAMES) count("dead_letters_total", { topic: each }, 0);
    return bus.subscribe({ name, ...topic }, consumer, async (batch) => {
      await inSpans(spansOf(bus, name, batch, consumer), () => handler(batch));
      count("consumed_messages_total", { topic: name, consumer }, batch.length);
      for (const letter of batch as unknown[]) {
        if (isMessage(letter, DeadLetterSchema) && TOPIC_NAMES.includes(letter.topic))
          count("dead_letters_total", { topic: letter.topic });
      }
    });
  },

  lag: () => bus.lag(),
  check: () => bus.check(),
  close: () => bus.close(),
});
