// kafkajs is no longer maintained, so only this file and kafka.ts know of it.
import { createRequire } from "node:module";
import kafkajs, { type Kafka } from "kafkajs";
import { sleep } from "../async.ts";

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

export function kafkaClient(brokers: string[]): Kafka {
  return new kafkajs.Kafka({
    clientId: "halluhunter",
    brokers,
    connectionTimeout: 10_000,
    // Callers outlast an outage themselves, and log it in the product's own words.
    retry: { retries: 3, initialRetryTime: 100, maxRetryTime: 1000 },
    logLevel: kafkajs.logLevel.NOTHING,
  });
}

export const partitioner = kafkajs.Partitioners.DefaultPartitioner;

/** Makes the topics that are missing, with the broker's own replication factor, and waits for their leaders. */
export async function ensureTopics(kafka: Kafka, names: string[], partitions: number): Promise<void> {
  const admin = kafka.admin();
  try {
    await admin.connect();
    const existing = await admin.listTopics();
    for (const topic of names.filter((name) => !existing.includes(name))) {
      // On KRaft, kafkajs's own wait for leaders fails.
      await admin.createTopics({ waitForLeaders: false, topics: [{ topic, numPartitions: partitions }] });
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
