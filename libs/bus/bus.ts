import type { DescMessage, MessageShape } from "@bufbuild/protobuf";

export interface Topic<S extends DescMessage> {
  name: string;
  schema: S;
  key(message: MessageShape<S>): string;
  /** In place of the schema's own encoding. */
  codec?: { encode(message: MessageShape<S>): Uint8Array; decode(bytes: Uint8Array): MessageShape<S> };
}

export type Handler<S extends DescMessage> = (batch: MessageShape<S>[]) => Promise<void>;

export interface Lag {
  topic: string;
  group: string;
  messages: number;
}

export interface Subscription {
  /** Finishes the current batch, then leaves the consumer group. */
  stop(): Promise<void>;
}

/**
 * Delivery is at least once and in no promised order, so handlers are idempotent. A handler that throws an outage
 * gets its batch again; a message that it cannot handle for any other reason becomes a dead letter.
 */
export interface Bus {
  /** Identifies the bus: processes with the same id receive each other's messages. */
  readonly id: string;
  publish<S extends DescMessage>(topic: Topic<S>, messages: MessageShape<S>[]): Promise<void>;
  /** Each group gets every message, shared among its subscribers. */
  subscribe<S extends DescMessage>(topic: Topic<S>, group: string, handler: Handler<S>): Subscription;
  /** The number of unhandled messages for each group that has ever subscribed. */
  lag(): Promise<Lag[]>;
  check(): Promise<void>;
  close(): Promise<void>;
}
