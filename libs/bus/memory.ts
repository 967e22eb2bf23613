import { randomUUID } from "node:crypto";
import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { yieldToEventLoop } from "../async.ts";
import { getOrAdd } from "../collections.ts";
import type { Log } from "../telemetry/log.ts";
import type { Bus, Handler, Lag, Subscription, Topic } from "./bus.ts";
import { BATCH_SIZE, deliver } from "./consumer.ts";

interface Group {
  queue: unknown[];
  /** The batches that are being handled. */
  inHand: Set<unknown[]>;
  /** Subscribers that have nothing to do. */
  idle: Set<() => void>;
}

/** An in-process bus. Messages that are lost in a crash are published again from the store. */
export class MemoryBus implements Bus {
  readonly id: string = randomUUID();
  readonly #groups = new Map<string, Map<string, Group>>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  async publish<S extends DescMessage>(topic: Topic<S>, messages: MessageShape<S>[]): Promise<void> {
    for (const group of this.#groups.get(topic.name)?.values() ?? []) {
      for (const message of messages) group.queue.push(message);
      for (const wake of group.idle) wake();
    }
  }

  subscribe<S extends DescMessage>(topic: Topic<S>, group: string, handler: Handler<S>): Subscription {
    const groups = getOrAdd(this.#groups, topic.name, () => new Map<string, Group>());
    const empty = (): Group => ({ queue: [], inHand: new Set(), idle: new Set() });
    const { queue, inHand, idle } = getOrAdd(groups, group, empty);
    const stopping = new AbortController();
    const consumer = { bus: this, topic, group, handler, signal: stopping.signal, log: this.#log };
    let wake = (): void => {};

    // A subscriber drains its queue before it stops, since messages do not survive the process.
    const consume = async (): Promise<void> => {
      while (!stopping.signal.aborted || queue.length > 0) {
        if (queue.length === 0) {
          await new Promise<void>((resolve) => {
            wake = resolve;
            idle.add(wake);
          });
          idle.delete(wake);
        }
        // Waiting one turn lets messages gather into a batch.
        await yieldToEventLoop();
        const batch = queue.splice(0, BATCH_SIZE) as MessageShape<S>[];
        inHand.add(batch);
        try {
          if (batch.length > 0) await deliver(consumer, batch);
        } catch {
          queue.unshift(...batch);
          for (const other of idle) other();
          return;
        } finally {
          inHand.delete(batch);
        }
      }
    };
    const consuming = consume();
    return {
      stop: () => {
        stopping.abort();
        wake();
        return consuming;
      },
    };
  }

  async lag(): Promise<Lag[]> {
    return [...this.#groups].flatMap(([topic, groups]) =>
      [...groups].map(([group, { queue, inHand }]) => ({
        topic,
        group,
        messages: queue.length + [...inHand].flat().length,
      })),
    );
  }

  async check(): Promise<void> {}

  async close(): Promise<void> {}
}
