import { type DescMessage, fromBinary, type MessageShape, toBinary } from "@bufbuild/protobuf";
import type { Admin, EachBatchPayload, Kafka, Producer } from "kafkajs";
import { atMost, lazy, sleep } from "../async.ts";
import { chunks, chunksByWeight, sum } from "../collections.ts";
import { Fault, messageOf, unavailable } from "../errors.ts";
import type { Log } from "../telemetry/log.ts";
import type { Bus, Handler, Lag, Subscription, Topic } from "./bus.ts";
import { BATCH_SIZE, type Consumer, deliver, sendDeadLetter } from "./consumer.ts";
import { ensureTopics, type KafkaAccess, kafkaClient, partitioner, type TopicOptions } from "./kafka-client.ts";
import { topics } from "./topics.ts";

/** Under a broker's default limit of 1 MiB for a batch. */
const MAX_SEND_BYTES = 950_000;
/** Brokers refuse shorter sessions by default. */
const MIN_SESSION_MS = 6000;
const HEARTBEAT_MS = 1000;
const RESTART_WAIT_MS = 1000;
const DISCONNECT_WAIT_MS = 15_000;
const PARTITIONS_AT_ONCE = 3;
/** After a small batch the next fetch waits this long, so that a busy topic is stored in few transactions. */
const LINGER_MS = 50;

export interface KafkaOptions extends KafkaAccess, TopicOptions {
  /** Goes before the name of every topic and group. */
  prefix: string;
  /** How long a silent consumer keeps its partitions. */
  leaseMs: number;
  log: Log;
}

export class KafkaBus implements Bus {
  readonly id: string = "kafka";
  readonly #options: KafkaOptions;
  readonly #kafka: Kafka;
  readonly #producer: Producer;
  readonly #connect: () => Promise<void>;
  /** Consumers that have crashed and fetched nothing since, by their signals. */
  readonly #stalled = new Map<AbortSignal, Fault>();

  constructor(options: KafkaOptions) {
    this.#options = options;
    this.#kafka = kafkaClient(options);
    this.#producer = this.#kafka.producer({ allowAutoTopicCreation: false, createPartitioner: partitioner });
    this.#connect = lazy(async () => {
      const names = Object.values(topics).map(({ name }) => options.prefix + name);
      await ensureTopics(this.#kafka, names, options);
      await this.#producer.connect();
    });
  }

  async publish<S extends DescMessage>(topic: Topic<S>, messages: MessageShape<S>[]): Promise<void> {
    const encoded = messages.map((message) => ({
      key: topic.key(message),
      value: Buffer.from(topic.codec?.encode(message) ?? toBinary(topic.schema, message)),
    }));
    for (const batch of chunksByWeight(encoded, MAX_SEND_BYTES, ({ key, value }) => key.length + value.length + 32)) {
      try {
        await this.#connect();
        await this.#producer.send({ topic: this.#options.prefix + topic.name, acks: -1, messages: batch });
      } catch (error) {
        if ((error as { type?: string }).type !== "MESSAGE_TOO_LARGE") throw this.#outage(error);
        throw new Fault("resource_exhausted", `Kafka refuses a message for ${topic.name} as too large.`);
      }
    }
  }

  subscribe<S extends DescMessage>(topic: Topic<S>, group: string, handler: Handler<S>): Subscription {
    const stopping = new AbortController();
    const { signal } = stopping;
    const { log } = this.#options;
    const consuming = (async () => {
      while (!signal.aborted) {
        await this.#consume({ bus: this, topic, group, handler, signal, log }).catch((error: unknown) => {
          this.#stalled.set(signal, unavailable(`The Kafka topic ${topic.name}`, error));
          log.warn({ topic: topic.name }, messageOf(this.#outage(error)));
        });
        await sleep(RESTART_WAIT_MS, signal);
      }
      this.#stalled.delete(signal);
    })();
    return {
      async stop() {
        stopping.abort();
        await atMost(DISCONNECT_WAIT_MS, consuming);
      },
    };
  }

  /** Read from the brokers, so that lag is reported even for a group with no live members. */
  lag(): Promise<Lag[]> {
    const { prefix } = this.#options;
    return this.#asAdmin(async (admin) => {
      const { groups } = await admin.listGroups();
      const lags: Lag[] = [];
      for (const { name } of Object.values(topics)) {
        const ends = await admin.fetchTopicOffsets(prefix + name);
        for (const { groupId } of groups) {
          const group = groupId.slice(prefix.length, -name.length - 1);
          if (groupId !== this.#groupId(group, name) || group.includes(".")) continue;
          const [committed] = await admin.fetchOffsets({ groupId, topics: [prefix + name] });
          const behind = ends.map(({ partition, low, high }) => {
            const offset = committed?.partitions.find((each) => each.partition === partition)?.offset;
            return Math.max(0, Number(high) - Math.max(Number(offset ?? -1), Number(low)));
          });
          lags.push({ topic: name, group, messages: sum(behind) });
        }
      }
      return lags;
    });
  }

  async check(): Promise<void> {
    await this.#asAdmin(async () => {});
    for (const fault of this.#stalled.values()) throw fault;
  }

  async close(): Promise<void> {
    await atMost(DISCONNECT_WAIT_MS, this.#producer.disconnect());
  }

  #groupId(group: string, topic: string): string {
    return `${this.#options.prefix}${group}.${topic}`;
  }

  async #asAdmin<T>(work: (admin: Admin) => Promise<T>): Promise<T> {
    const admin = this.#kafka.admin({ retry: { retries: 0 } });
    try {
      await this.#connect();
      await admin.connect();
      return await work(admin);
    } catch (error) {
      throw this.#outage(error);
    } finally {
      await admin.disconnect();
    }
  }

  /** kafkajs reports a rejected OAuth token only as a broken connection, so the message mentions that cause. */
  #outage(error: unknown): Fault {
    const unexplained = this.#options.sasl?.mechanism === "oauthbearer" && !/SASL|token/.test(messageOf(error));
    return unavailable("Kafka", unexplained ? `${messageOf(error)}. It may have refused the OAuth token.` : error);
  }

  /** One membership of the group. It ends when the subscription stops, or rejects when the consumer crashes. */
  async #consume<S extends DescMessage>(consumer: Consumer<S>): Promise<void> {
    const { topic, group, signal } = consumer;
    const { prefix, leaseMs } = this.#options;
    await this.#connect();
    const member = this.#kafka.consumer({
      groupId: this.#groupId(group, topic.name),
      allowAutoTopicCreation: false,
      sessionTimeout: Math.max(leaseMs, MIN_SESSION_MS),
      heartbeatInterval: HEARTBEAT_MS,
      maxWaitTimeInMs: HEARTBEAT_MS,
      retry: { restartOnFailure: async () => false },
    });
    member.on(member.events.FETCH, () => this.#stalled.delete(signal));
    // A member beyond the number of partitions has nothing to fetch.
    member.on(member.events.GROUP_JOIN, ({ payload }) => {
      if (Object.values(payload.memberAssignment).flat().length === 0) this.#stalled.delete(signal);
    });
    let end = (): void => {};
    const ended = new Promise<Error | undefined>((resolve) => {
      end = () => resolve(undefined);
      member.on(member.events.CRASH, ({ payload }) => resolve(payload.error));
    });
    signal.addEventListener("abort", end);
    try {
      await member.connect();
      await member.subscribe({ topic: prefix + topic.name, fromBeginning: true });
      if (signal.aborted) return;
      // Only resolved offsets are committed, and an offset is resolved once its work is stored.
      await member.run({
        eachBatchAutoResolve: false,
        partitionsConsumedConcurrently: PARTITIONS_AT_ONCE,
        eachBatch: (payload) => handleBatch(consumer, payload),
      });
      const crash = await ended;
      if (crash) throw crash;
    } finally {
      signal.removeEventListener("abort", end);
      await member.disconnect();
    }
  }
}

async function handleBatch<S extends DescMessage>(consumer: Consumer<S>, payload: EachBatchPayload): Promise<void> {
  // kafkajs has no heartbeat of its own while a handler works, or waits for a store that is down.
  const beating = setInterval(() => payload.heartbeat().catch(() => {}), HEARTBEAT_MS);
  try {
    for (const messages of chunks(payload.batch.messages, BATCH_SIZE)) {
      if (!payload.isRunning() || payload.isStale()) return;
      const decoded: MessageShape<S>[] = [];
      for (const { key, value } of messages) {
        const bytes = value ?? Buffer.alloc(0);
        try {
          decoded.push(consumer.topic.codec?.decode(bytes) ?? fromBinary(consumer.topic.schema, bytes));
        } catch (error) {
          await sendDeadLetter(consumer, key?.toString() ?? "", bytes, error);
        }
      }
      if (decoded.length > 0) await deliver(consumer, decoded);
      payload.resolveOffset(messages.at(-1)!.offset);
    }
    if (payload.batch.messages.length < BATCH_SIZE / 5) await sleep(LINGER_MS, consumer.signal);
  } catch (error) {
    if (!consumer.signal.aborted) throw error;
  } finally {
    clearInterval(beating);
  }
}
