export const PASSWORD = "only-for-tests";

export interface Server {
  start(): Promise<void>;
  /** Without warning, as in a crash. Its data stays. */
  kill(): Promise<void>;
  /** In good order. */
  stop(): Promise<void>;
  pause(): Promise<void>;
  resume(): Promise<void>;
  /** Gone for good, but for data that it was asked to keep. */
  remove(): Promise<void>;
}

export interface Ports {
  kafka: number;
  controller: number;
  /** Where a secured Kafka talks to itself. */
  broker: number;
  neo4j: number;
  postgres: number;
}

export type ServerName = "kafka" | "neo4j" | "postgres";

/** One node that is both broker and controller. */
export const kafkaSettings = (ports: Ports, bind: string): Record<string, string> => ({
  "node.id": "1",
  "process.roles": "broker,controller",
  listeners: `PLAINTEXT://${bind}:${ports.kafka},CONTROLLER://127.0.0.1:${ports.controller}`,
  "advertised.listeners": `PLAINTEXT://127.0.0.1:${ports.kafka}`,
  "controller.listener.names": "CONTROLLER",
  "controller.quorum.voters": `1@127.0.0.1:${ports.controller}`,
  "offsets.topic.replication.factor": "1",
  "offsets.topic.num.partitions": "3",
  "transaction.state.log.replication.factor": "1",
  "group.initial.rebalance.delay.ms": "0",
});
