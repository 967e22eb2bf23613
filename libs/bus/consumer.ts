import { create, type DescMessage, isMessage, type MessageShape, toBinary } from "@bufbuild/protobuf";
import { retryOnOutage } from "../async.ts";
import { messageOf } from "../errors.ts";
import { DeadLetterSchema } from "../proto/halluhunter/common/v1/event_pb.ts";
import { RecordSchema } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { Log } from "../telemetry/log.ts";
import { logFieldsOf } from "../telemetry/tracing.ts";
import type { Bus, Handler, Topic } from "./bus.ts";
import { topics } from "./topics.ts";

export const BATCH_SIZE = 500;

/** A dead letter must fit in a message itself. */
const MAX_LETTER_BYTES = 900_000;

export interface Consumer<S extends DescMessage> {
  bus: Bus;
  topic: Topic<S>;
  group: string;
  handler: Handler<S>;
  /** Aborts when the subscription stops. */
  signal: AbortSignal;
  log: Log;
}

/** Resolves once every message is handled or is a dead letter. Rejects only when the subscription stops first. */
export async function deliver<S extends DescMessage>(consumer: Consumer<S>, batch: MessageShape<S>[]): Promise<void> {
  const { topic, handler, signal, log } = consumer;
  try {
    await retryOnOutage(
      () => handler(batch),
      signal,
      (error) => log.warn({ topic: topic.name }, messageOf(error)),
    );
  } catch (error) {
    signal.throwIfAborted();
    if (batch.length === 1) {
      const [only] = batch;
      const about = isMessage(only, RecordSchema) ? logFieldsOf(only) : {};
      return sendDeadLetter(consumer, topic.key(only!), toBinary(topic.schema, only!), error, about);
    }
    // Split the batch in half to isolate the bad message and still deliver the others.
    const half = batch.length >> 1;
    await deliver(consumer, batch.slice(0, half));
    await deliver(consumer, batch.slice(half));
  }
}

/** Moves a message that cannot be handled to the dead-letter topic. */
export async function sendDeadLetter<S extends DescMessage>(
  { bus, topic, group, signal, log }: Consumer<S>,
  key: string,
  value: Uint8Array,
  cause: unknown,
  about: object = {},
): Promise<void> {
  const error = messageOf(cause).slice(0, 2000);
  log.error({ ...about, topic: topic.name, key }, `A message could not be handled: ${error}`);
  if (topic.name === topics.deadLetters.name) return;
  const letter = create(DeadLetterSchema, {
    topic: topic.name,
    consumer: group,
    key: key.slice(0, 200),
    value: value.subarray(0, MAX_LETTER_BYTES),
    error,
  });
  await retryOnOutage(() => bus.publish(topics.deadLetters, [letter]), signal);
}
