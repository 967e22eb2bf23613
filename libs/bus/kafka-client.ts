// kafkajs is no longer maintained, so only the kafka files in this folder import it.

import { createRequire } from "node:module";
import { isIP } from "node:net";
import { connect } from "node:tls";
import kafkajs, { type ICustomPartitioner, type ISocketFactory, type Kafka } from "kafkajs";
import { sleep } from "../async.ts";
import { readTls, type TlsFiles } from "../tls.ts";
import { registerCodecs } from "./kafka-codecs.ts";
import { type Sasl, saslOptions } from "./kafka-sasl.ts";

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests(): void;
}

/** With nothing pending, kafkajs's queue would arm its timer again and again, 900 times a second. */
function stopIdleWakeUps(): void {
  const { prototype } = createRequire(import.meta.url)("kafkajs/src/network/requestQueue/index.js") as {
    prototype: RequestQueue;
  };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function (this: RequestQueue): void {
    if (this.pending.length > 0) schedule.call(this);
  };
}
stopIdleWakeUps();
registerCodecs();

export interface KafkaAccess {
  brokers: string[];
  tls?: TlsFiles | undefined;
  sasl?: Sasl | undefined;
}

/** How topics that do not exist yet are made. */
export interface TopicOptions {
  /** False where an administrator makes them beforehand. */
  create?: boolean | undefined;
  partitions: number;
  /** Default: the broker's. */
  replicationFactor?: number | undefined;
  retentionHours?: number | undefined;
}

/** Lost messages are published again from the stores, so retention need only cover a short outage. */
const DEFAULT_RETENTION_HOURS = 72;

/** kafkajs takes its TLS options once, so it is given sockets that read the files afresh: they may be renewed. */
const secureSockets =
  (tls: TlsFiles): ISocketFactory =>
  ({ host, port, onConnect }) =>
    connect({ host, port, ...(!isIP(host) && { servername: host }), ...readTls(tls) }, onConnect).setKeepAlive(
      true,
      60_000,
    );

export function kafkaClient({ brokers, tls, sasl }: KafkaAccess): Kafka {
  return new kafkajs.Kafka({
    clientId: "halluhunter",
    brokers,
    ...(tls && { ssl: true, socketFactory: secureSockets(tls) }),
    ...(sasl && { sasl: saslOptions(sasl, brokers) }),
    connectionTimeout: 10_000,
    // Few retries: callers wait out an outage themselves, and log a clearer message.
    retry: { retries: 3, initialRetryTime: 100, maxRetryTime: 1000 },
    logLevel: kafkajs.logLevel.NOTHING,
  });
}

/** A hundred neighbouring slots share a partition, so that a batch is sent, fetched and stored in one piece. */
export const partitioner: ICustomPartitioner = () => {
  const byKey = kafkajs.Partitioners.DefaultPartitioner();
  return ({ message, ...rest }) =>
    byKey({ ...rest, message: { ...message, key: String(message.key).replace(/\/(\d*?)\d{1,2}$/, "/$1") } });
};

/** Makes the topics that are missing, and waits for their leaders. */
export async function ensureTopics(kafka: Kafka, names: string[], options: TopicOptions): Promise<void> {
  const { create = true, partitions, replicationFactor = -1, retentionHours = DEFAULT_RETENTION_HOURS } = options;
  const configEntries = [
    { name: "retention.ms", value: String(retentionHours * 3_600_000) },
    // Spares the broker and the consumers the work of compressing messages that are read within a second.
    { name: "compression.type", value: "producer" },
  ];
  const admin = kafka.admin();
  try {
    await admin.connect();
    const existing = await admin.listTopics();
    const missing = names.filter((name) => !existing.includes(name));
    if (missing.length > 0 && !create)
      throw new Error(`it lacks the topics ${missing.join(", ")}. Make them, or let this user see them.`);
    for (const topic of missing) {
      // On KRaft, kafkajs's own wait for leaders fails.
      await admin.createTopics({
        waitForLeaders: false,
        topics: [{ topic, numPartitions: partitions, replicationFactor, configEntries }],
      });
    }
    for (let tries = 0; ; tries++) {
      try {
        const { topics } = await admin.fetchTopicMetadata({ topics: names });
        if (topics.every((topic) => topic.partitions.every(({ leader }) => leader >= 0))) return;
        throw new Error("its topics have no leaders yet");
      } catch (error) {
        if (tries === 20) throw error;
        await sleep(250);
      }
    }
  } finally {
    await admin.disconnect();
  }
}
