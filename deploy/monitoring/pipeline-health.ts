import { type Board, graph, stacked, stat, table } from "./panels.ts";
import { gauge, quantile, RELEASE, rate, replicasReady, share, total } from "./queries.ts";

const OUR_FAULT = 'code=~"internal|unavailable|deadline_exceeded"';

const now = [
  stat({
    title: "Replicas ready",
    description: "Those that reach their store and Kafka. With no evaluator the API is down.",
    // A replica that cannot be scraped has no readiness.
    queries: { "{{service}}": `${replicasReady} or 0 * count by (service) (up{${RELEASE}})` },
    unit: "none",
    width: 10,
    thresholds: ["red", [1, "green"]],
  }),
  stat({
    title: "Hunts",
    description: "A paused hunt waits for someone to resume or cancel it.",
    queries: { "{{state}}": `sum by (state) (${gauge("hunts", "target, state")})` },
    unit: "none",
    width: 4,
  }).noValue("0"),
  stat({
    title: "Longest without progress",
    description: "Of the running hunts. After 15 minutes with no call to its target either, it pages.",
    queries: { idle: gauge("hunt_idle_seconds", "") },
    unit: "s",
    width: 4,
    thresholds: ["green", [300, "orange"], [900, "red"]],
  }).decimals(0),
  stat({
    title: "Targets blocked",
    description: "Those with a hunt that paused for its quota, key, budget or an outage.",
    queries: { blocked: `sum(${gauge("target_blocked", "target")})` },
    unit: "none",
    width: 3,
    thresholds: ["green", [1, "orange"]],
  }),
  stat({
    title: "Dead letters",
    description: "Messages that could not be handled, in the time shown.",
    queries: { letters: total("dead_letters_total", "") },
    unit: "none",
    width: 3,
    thresholds: ["green", [0.5, "red"]],
  }).decimals(0),
];

const API = 'service=~"evaluator|"';
const apiCalls = total("rpc_requests_total", "", API);

const objectives = [
  stat({
    title: "API calls with no server error",
    description: "In the time shown. The objective is 99.5% over 30 days.",
    queries: {
      good: `1 - (${total("rpc_requests_total", "", `${API},${OUR_FAULT}`)} or 0 * ${apiCalls}) / ${apiCalls}`,
    },
    unit: "percentunit",
    width: 12,
    thresholds: ["red", [0.995, "green"]],
  }).decimals(2),
  stat({
    title: "Hunts stalled",
    description: "They have waited over 2 minutes for a service. The objective is under 1% of running time.",
    queries: { stalled: `sum(${gauge("hunts_stalled", "target")})` },
    unit: "none",
    width: 12,
    thresholds: ["green", [1, "red"]],
  }).noValue("0"),
  graph({
    title: "Error budget burn rate",
    description: "Over the last hour. At 1 the budget lasts 30 days. Above the line, it pages.",
    queries: {
      API: `job:halluhunter_api_burn:1h{${RELEASE}}`,
      progress: `job:halluhunter_progress_burn:1h{${RELEASE}}`,
    },
    unit: "short",
    width: 24,
    thresholds: ["green", [14.4, "red"]],
  }),
];

const flow = [
  graph({
    title: "Messages handled",
    description: "A question passes through questions, replies and verdicts, so their rates should match.",
    queries: { "{{topic}} → {{consumer}}": rate("consumed_messages_total", "topic, consumer") },
    unit: "mps",
    width: 8,
  }),
  graph({
    title: "Consumer lag",
    description: "Messages that wait in Kafka. Lag that keeps growing above the line raises an alert.",
    queries: { "{{topic}} → {{consumer}}": gauge("consumer_lag_messages", "topic, consumer") },
    unit: "short",
    width: 8,
    thresholds: ["green", [1000, "orange"]],
  }),
  stacked({
    title: "Questions waiting for a model",
    description: "These wait in the gateway's store, and never show as lag. A hunt sends about 2,000 at a time.",
    queries: { "{{target}}": gauge("pending_questions", "target") },
    unit: "short",
    width: 8,
  }),
  graph({
    title: "Dead letters a minute",
    description: "By the topic that they came from. The consumer's log has each one's error.",
    queries: { "{{topic}}": `60 * ${rate("dead_letters_total", "topic")}` },
    unit: "short",
    width: 8,
  }).axisSoftMax(1),
  graph({
    title: "Why hunts are paused",
    description: "1 while a hunt of the target is paused for this cause.",
    queries: { "{{cause}}": gauge("target_blocked", "cause") },
    unit: "none",
    width: 8,
  })
    .max(1)
    .decimals(0),
  table({
    title: "Schedules",
    description: "When each is next due. A time in the past was missed.",
    queries: { "next due": `1000 * ${gauge("schedule_next_timestamp_seconds", "schedule, target")}` },
    unit: "dateTimeFromNow",
    width: 8,
  }),
];

const providers = [
  stacked({
    title: "Model calls",
    description: "Each try counts, as do the judge's and the rewriter's calls.",
    queries: { "{{target}} {{outcome}}": rate("target_calls_total", "target, outcome") },
    unit: "reqps",
    width: 8,
  }),
  graph({
    title: "Failed and throttled calls",
    description: "Some throttling is how a rate limit is learned. Failures above the line raise an alert.",
    queries: {
      "{{target}} failed": share("target_calls_total", "target", 'outcome="failed"'),
      "{{target}} throttled": share("target_calls_total", "target", 'outcome="throttled"'),
    },
    unit: "percentunit",
    width: 8,
    thresholds: ["green", [0.25, "red"]],
  }).axisSoftMax(0.3),
  graph({
    title: "Model latency",
    description: "Of calls that got a reply. The default timeout is 120 s.",
    queries: {
      "{{target}} median": quantile(0.5, "target_call_duration_seconds", "target"),
      "{{target}} p95": quantile(0.95, "target_call_duration_seconds", "target"),
      "{{target}} median first token": quantile(0.5, "target_first_token_seconds", "target"),
    },
    unit: "s",
    width: 8,
  }),
];

const calls = [
  graph({
    title: "Calls served",
    description: "Over gRPC and HTTP. The evaluator's are the public API's; the others' come from services.",
    queries: { "{{service}}": rate("rpc_requests_total", "service") },
    unit: "reqps",
    width: 8,
  }),
  graph({
    title: "Server errors",
    description:
      "Internal, unavailable or past the deadline. A call to kg is also unavailable while an embedding trains.",
    queries: { "{{service}}": share("rpc_requests_total", "service", OUR_FAULT) },
    unit: "percentunit",
    width: 8,
    thresholds: ["green", [0.05, "red"]],
  }).axisSoftMax(0.1),
  graph({
    title: "Call duration, p95",
    description: "Of unary calls. Those that wait for a model or judge a hunt again are slow by nature.",
    queries: { "{{method}}": byShortMethod(quantile(0.95, "rpc_duration_seconds", "method")) },
    unit: "s",
    width: 8,
  }),
  graph({
    title: "Calls by method and status",
    description: "Includes those refused at the door: unauthenticated, permission_denied and resource_exhausted.",
    queries: { "{{method}} {{code}}": byShortMethod(`${rate("rpc_requests_total", "method, code")} > 0`) },
    unit: "reqps",
    width: 24,
  }),
];

const processes = [
  graph({
    title: "CPU",
    description: "Cores used by each service's busiest replica. Rules and planning use one core each.",
    queries: { "{{service}}": `max by (service) (rate(process_cpu_seconds_total{${RELEASE}}[$__rate_interval]))` },
    unit: "short",
    width: 8,
  }),
  graph({
    title: "Memory",
    description: "Resident, in each service's largest replica.",
    queries: { "{{service}}": `max by (service) (process_resident_memory_bytes{${RELEASE}})` },
    unit: "bytes",
    width: 8,
  }),
  graph({
    title: "Event loop delay, p99",
    description: "How long work waits for a busy process. Seconds of it hold up probes and leases.",
    queries: { "{{service}}": `max by (service) (nodejs_eventloop_lag_p99_seconds{${RELEASE}})` },
    unit: "s",
    width: 8,
    thresholds: ["green", [1, "red"]],
  }),
];

/** Leaves a method's package out of its legend. */
function byShortMethod(query: string): string {
  return `label_replace(${query}, "method", "$1", "method", ".*[.](.+)")`;
}

export const pipelineHealth: Board = {
  name: "Pipeline health",
  description: "Whether questions flow through the six services, and where they wait.",
  period: "6h",
  rows: { Now: now, Objectives: objectives, Flow: flow, Providers: providers, RPC: calls, Processes: processes },
};
