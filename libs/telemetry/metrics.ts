// Defines every metric. Label values are few: none names a hunt or a question.
// Recording is a no-op until a server installs a sink.

/** OpenTelemetry's buckets for model calls, and one more for those that run to the timeout. */
const CALL_SECONDS = Array.from({ length: 15 }, (_, i) => 0.01 * 2 ** i);
const RPC_SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60];

export const METRIC_PREFIX = "halluhunter_";

/** Each replica counts its own: sum them. */
export const COUNTERS = {
  rpc_requests_total: { help: "Calls served, by status.", labels: ["method", "code"] },
  consumed_messages_total: { help: "Messages handled.", labels: ["topic", "consumer"] },
  dead_letters_total: { help: "Messages that could not be handled, by their topic.", labels: ["topic"] },
  target_calls_total: {
    help: "Calls to a model. The outcome is replied, throttled or failed.",
    labels: ["target", "outcome"],
  },
  target_tokens_total: { help: "Tokens used. The type is input or output.", labels: ["target", "type"] },
  target_cost_total: { help: "Money spent, in the unit of the config's prices.", labels: ["target"] },
  checked_claims_total: {
    help: "Claims that Check found. The outcome is supported, contradicted or unchecked. Relations past the first 50 count as other.",
    labels: ["outcome", "relation"],
  },
  verdicts_total: {
    help: "Verdicts stored, in all rounds, by the question's type.",
    labels: ["target", "type", "verdict"],
  },
} as const;

export const HISTOGRAMS = {
  rpc_duration_seconds: { help: "How long unary calls took.", labels: ["method"], buckets: RPC_SECONDS },
  target_call_duration_seconds: { help: "How long a model took to reply.", labels: ["target"], buckets: CALL_SECONDS },
  target_first_token_seconds: {
    help: "How long a streamed reply took to begin.",
    labels: ["target"],
    buckets: CALL_SECONDS,
  },
} as const;

/** Read from a store at each scrape, so every replica gives the same, also after a restart: take their max. */
export const GAUGES = {
  consumer_lag_messages: { help: "Messages that a consumer has yet to handle.", labels: ["topic", "consumer"] },
  pending_questions: { help: "Questions of running hunts that wait for a reply.", labels: ["target"] },
  month_calls: { help: "Calls so far this month, in UTC.", labels: ["project", "target"] },
  month_cost: { help: "The cost of those that have a price.", labels: ["project", "target"] },
  month_budget_used_ratio: {
    help: "The share of a monthly budget that is used. An empty label stands for all.",
    labels: ["project", "target"],
  },
  target_info: { help: "Always 1.", labels: ["target", "owner", "provider", "model"] },
  target_blocked: {
    help: "1 while a hunt is paused for this cause: quota, key, budget, outage or other.",
    labels: ["target", "cause"],
  },
  target_accuracy_ratio: {
    help: "Of the latest round 0 or randomly drawn suite. The bound is estimate, or low or high of its 95% interval.",
    labels: ["target", "bound"],
  },
  target_previous_accuracy_ratio: {
    help: "The same of the run before it with like graph, questions and judge.",
    labels: ["target", "bound"],
  },
  relation_accuracy_ratio: {
    help: "Accuracy on each of the 20 relations asked most. The run is latest or previous.",
    labels: ["target", "run", "relation"],
  },
  type_accuracy_ratio: { help: "The same for each type of question.", labels: ["target", "run", "type"] },
  cause_findings_ratio: {
    help: "The share of those runs' questions that were findings with this cause.",
    labels: ["target", "run", "cause"],
  },
  target_gate_state: {
    help: "1 for the state of the latest gate: passed, failed or unmeasured.",
    labels: ["target", "state"],
  },
  target_last_finished_timestamp_seconds: { help: "When the latest finished hunt ended.", labels: ["target"] },
  hunts: { help: "Hunts that are running or paused.", labels: ["target", "state"] },
  schedule_next_timestamp_seconds: { help: "When a schedule is next due.", labels: ["schedule", "target"] },
  schedule_last_outcome: {
    help: "1 for the last firing's outcome: started, skipped or failed.",
    labels: ["schedule", "target", "outcome"],
  },
  // These differ between replicas.
  hunts_stalled: {
    help: "Running hunts that wait for a service, and that this replica has seen make no progress for 2 minutes.",
    labels: ["target"],
  },
  config_rejected: { help: "1 while this replica runs on an older config, because its file is bad.", labels: [] },
  hunt_idle_seconds: {
    help: "The longest that this replica has seen a running hunt make no progress.",
    labels: ["target"],
  },
  ready: { help: "1 while this replica passes its readiness probe.", labels: [] },
  gauges_complete: { help: "0 when this replica could not read some of its gauges.", labels: [] },
} as const;

type Labels<Metric extends { labels: readonly string[] }> = Record<Metric["labels"][number], string>;

export interface GaugeValue {
  name: keyof typeof GAUGES;
  labels: Record<string, string>;
  value: number;
}

export interface Sink {
  count(name: keyof typeof COUNTERS, labels: Record<string, string>, amount: number): void;
  observe(name: keyof typeof HISTOGRAMS, labels: Record<string, string>, value: number): void;
}

let sink: Sink | undefined;

export function installSink(chosen: Sink): void {
  sink = chosen;
}

/** Counting 0 creates the series, so that Prometheus's rate() sees its first increase. */
export const count = <Name extends keyof typeof COUNTERS>(
  name: Name,
  labels: Labels<(typeof COUNTERS)[Name]>,
  amount = 1,
): void => sink?.count(name, labels, amount);

export const observe = <Name extends keyof typeof HISTOGRAMS>(
  name: Name,
  labels: Labels<(typeof HISTOGRAMS)[Name]>,
  value: number,
): void => sink?.observe(name, labels, value);

export const gauge = <Name extends keyof typeof GAUGES>(
  name: Name,
  labels: Labels<(typeof GAUGES)[Name]>,
  value: number,
): GaugeValue => ({ name, labels, value });
