// Stories for `promtool test rules`. Each changes a healthy release, and lists every alert that ever fires in it.
// Values are in promtool's notation, a minute apart: "0+60x9" is 0, 60 and so on to 540.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { installed, scratch } from "../support/processes.ts";
import { mustSkip } from "../support/servers/index.ts";
import { alerts, RULES_FILE } from "./files.ts";

const RELEASE = 'namespace="qa",job="halluhunter"';
const WEEK = 7 * 86_400;
const always = (value) => `${value}x60`;
/** Healthy for the first ten minutes. */
const then = (before, after) => `${before}x9 ${after}x50`;
const GONE = "stale";

/** A replica's series. An undefined one is left out. */
const replica = (service, instance, series) =>
  Object.entries(series)
    .filter(([, values]) => values !== undefined)
    .map(([selector, values]) => {
      const [, name, labels = ""] = /^(\w+)(?:\{(.*)\})?$/.exec(selector);
      const place = `${RELEASE},service="${service}",instance="${service}-${instance}"`;
      return { series: `${name === "up" ? "" : "halluhunter_"}${name}{${place},${labels}}`, values };
    });

const IDLE = 'hunt_idle_seconds{target="gpt"}';
const LAG = 'consumer_lag_messages{topic="replies",consumer="judge"}';
const LETTERS = 'dead_letters_total{topic="replies"}';
const NEXT = 'schedule_next_timestamp_seconds{schedule="nightly",target="gpt"}';
const FINISHED = 'target_last_finished_timestamp_seconds{target="gpt"}';
const OWNED = 'target_info{target="gpt",owner="search",model="a"}';
const high = 'target_accuracy_ratio{target="gpt",bound="high"}';
const fired = (outcome) => `schedule_last_outcome{schedule="nightly",target="gpt",outcome="${outcome}"}`;
const gate = (state) => `target_gate_state{target="gpt",state="${state}"}`;
const calls = (outcome) => `target_calls_total{target="gpt",outcome="${outcome}"}`;
const blocked = (cause) => `target_blocked{target="gpt",cause="${cause}"}`;
const served = (code) => `rpc_requests_total{method="GetHunt",code="${code}"}`;
const RUNNING = 'hunts{target="gpt",state="running"}';
const STALLED = 'hunts_stalled{target="gpt"}';
const BUDGET = 'month_budget_used_ratio{project="support",target=""}';

const ALIVE = { up: always(1), ready: always(1), gauges_complete: always(1) };
const HEALTHY = {
  evaluator: {
    ...ALIVE,
    [IDLE]: always(0),
    [served("ok")]: "0+600x60",
    [served("internal")]: "0+1x60",
    [RUNNING]: always(20),
    [STALLED]: always(0),
    [LAG]: always(20),
    [LETTERS]: always(0),
    [NEXT]: always(86_400),
    [FINISHED]: always(0),
    [fired("started")]: always(1),
    [fired("skipped")]: always(0),
    [high]: always(0.9),
    'target_previous_accuracy_ratio{target="gpt",bound="low"}': always(0.85),
    [gate("passed")]: always(1),
    [gate("failed")]: always(0),
  },
  "target-gateway": {
    ...ALIVE,
    [OWNED]: always(1),
    [blocked("quota")]: always(0),
    [calls("replied")]: "0+100x60",
    [calls("failed")]: "0+1x60",
  },
  judge: ALIVE,
};

/** Two replicas of each service, which tell the same. */
const release = (changes = {}) =>
  Object.entries(HEALTHY).flatMap(([service, series]) =>
    [1, 2].flatMap((instance) => replica(service, instance, { ...series, ...changes[service] })),
  );
const evaluators = (series) => release({ evaluator: series });
const gateways = (series) => release({ "target-gateway": series });

const NO_CALLS = { [calls("replied")]: always(500), [calls("failed")]: always(5) };
const DROP = { [high]: then(0.9, 0.8) };
const vanish = (series) => Object.fromEntries(Object.keys(series).map((name) => [name, `1x9 ${GONE}`]));

/** Every pod is replaced at once, and none answers for three minutes. The new ones count from 0, under a new owner. */
const rollout = (changes = {}) =>
  Object.entries(HEALTHY).flatMap(([service, healthy]) => {
    const series = Object.entries<string>({ ...healthy, ...changes[service] });
    const mapped = (change) => Object.fromEntries(series.map(([name, values]) => change(name, values)));
    const old = mapped((name, values) => [name, `${values.replace("x60", "x19")} ${GONE}`]);
    const fresh = mapped((name, values) => [name.replace("search", "chat"), `_x23 ${values}`]);
    return [
      ...replica(service, "old", old),
      ...replica(service, "new", { ...fresh, up: "_x20 0x2 1x40", ready: "_x23 0 1x40" }),
    ];
  });

const QUIET = {
  "a healthy release": release(),
  "a rollout": rollout(),
  "a rollout in which a hunt waits and lag drains": rollout({ evaluator: { [IDLE]: "0+10x60", [LAG]: "6000-100x60" } }),
  "the loss of one evaluator": [...release(), ...replica("evaluator", 3, { up: then(1, 0) })],
  "one process for all six services": replica("", 1, ALIVE),
  "throttling that holds a hunt back": release({
    evaluator: { [IDLE]: "0+60x60" },
    "target-gateway": { ...NO_CALLS, [calls("throttled")]: "0+200x60" },
  }),
  "callers' own mistakes": evaluators({ [served("invalid_argument")]: "0+600x60" }),
  "an inner service's errors, which are retried": gateways({ [served("unavailable")]: "0+600x60" }),
  "two failed calls on a quiet night": evaluators({ [served("ok")]: always(9), [served("internal")]: "0x29 1x30" }),
  "a minute of server errors": evaluators({ [served("unavailable")]: "0x29 100x30" }),
  "three minutes in which every hunt is stalled": evaluators({ [STALLED]: "0x39 20x2 0x20" }),
  "a monthly budget that is half spent": gateways({ [BUDGET]: always(0.5) }),
  "a paused hunt": gateways(NO_CALLS),
  "a hunt that has spent its budget": gateways({ ...NO_CALLS, [blocked("budget")]: then(0, 1) }),
  "a few failed calls, and no others": gateways({ ...NO_CALLS, [calls("failed")]: "0+0.1x60" }),
  "a large lag that holds steady": evaluators({ [LAG]: always(4000) }),
  "a dip in accuracy that may be chance": evaluators({ [high]: then(0.9, 0.86) }),
  "a drop and a failed gate over a week ago": evaluators({
    ...DROP,
    [gate("failed")]: always(1),
    [FINISHED]: always(-WEEK - 1),
  }),
};

const ticket = (labels) => `severity="ticket",${labels}`;
const toOwner = ticket('target="gpt",owner="search"');
const unowned = ticket('target="gpt"');
const missed = { ScheduleMissed: ticket('target="gpt",schedule="nightly"') };
const letters = { DeadLetters: ticket('topic="replies"') };
const apiDown = { ApiDown: 'severity="page"' };

const AWAKE = { up: "1x120", ready: "1x120" };

const FIRING = {
  "no evaluator answers": [evaluators({ up: then(1, 0), ready: `1x9 ${GONE}` }), apiDown],
  "no evaluator reaches its store": [evaluators({ ready: then(1, 0), gauges_complete: then(1, 0) }), apiDown],
  "every pod is gone": [replica("evaluator", 1, vanish(ALIVE)), apiDown],
  "a hunt stands still, and no model is called": [
    release({ evaluator: { [IDLE]: "0+60x60" }, "target-gateway": NO_CALLS }),
    { HuntStuck: 'severity="page",target="gpt"' },
  ],
  "a hunt stands still while another target is called": [
    release({
      evaluator: { [IDLE]: "0+60x60" },
      "target-gateway": { ...NO_CALLS, 'target_calls_total{target="other",outcome="replied"}': "0+100x60" },
    }),
    { HuntStuck: 'severity="page",target="gpt"' },
  ],
  "a fifth of the API's calls fail": [
    evaluators({ [served("unavailable")]: "0x19 0+150x40" }),
    { ApiFastBurn: 'severity="page"' },
  ],
  "one call in a hundred fails for hours": [
    replica("evaluator", 1, { ...AWAKE, [served("ok")]: "0+600x120", [served("internal")]: "0+6x120" }),
    { ApiSlowBurn: 'severity="ticket"' },
    "2h",
  ],
  "half of the hunts wait for a service": [
    evaluators({ [STALLED]: then(0, 10) }),
    { ProgressFastBurn: 'severity="page"' },
  ],
  "one hunt in forty is stalled for hours": [
    replica("evaluator", 1, { ...AWAKE, [RUNNING]: "40x120", [STALLED]: "1x120" }),
    { ProgressSlowBurn: 'severity="ticket"' },
    "2h",
  ],
  "a project's monthly budget is nearly spent": [
    gateways({ [BUDGET]: then(0.8, 0.92) }),
    { BudgetNearlySpent: ticket('project="support"') },
  ],
  "a bad config is refused": [gateways({ config_rejected: then(0, 1) }), { ConfigRejected: 'severity="ticket"' }],
  "a hunt stands still while others on its target go on": [evaluators({ [IDLE]: "7000+60x60" }), { HuntIdle: unowned }],
  "the judges are gone": [release({ judge: vanish(ALIVE) }), { ServiceDown: ticket('service="judge"') }],
  "a schedule's time passes": [evaluators({ [NEXT]: always(600) }), missed],
  "a schedule is skipped": [evaluators({ [fired("skipped")]: then(0, 1) }), missed],
  "lag grows": [evaluators({ [LAG]: "0+100x60" }), { LagGrowing: ticket('topic="replies",consumer="judge"') }],
  "a message is poison": [evaluators({ [LETTERS]: "0x39 1x20" }), letters],
  "a new replica starts with a dead letter": [
    [...release(), ...replica("evaluator", 3, { [LETTERS]: "_x40 1x20" })],
    letters,
  ],
  "gauges cannot be read": [
    evaluators({ gauges_complete: then(1, 0) }),
    { GaugesMissing: ticket('service="evaluator"') },
  ],
  "accuracy drops": [evaluators(DROP), { AccuracyDropped: toOwner }],
  "accuracy drops for a target with no owner": [
    release({
      evaluator: DROP,
      "target-gateway": { [OWNED]: undefined, 'target_info{target="gpt",owner=""}': always(1) },
    }),
    { AccuracyDropped: unowned },
  ],
  "accuracy drops for a target that no gateway knows": [
    replica("evaluator", 1, { ...HEALTHY.evaluator, ...DROP }),
    { AccuracyDropped: unowned },
  ],
  "accuracy drops once the gateways have stopped naming the owner": [
    release({ evaluator: DROP, "target-gateway": { [OWNED]: `1x5 ${GONE}` } }),
    { AccuracyDropped: toOwner },
  ],
  "accuracy drops while two configs name different models": [
    [...evaluators(DROP), ...replica("target-gateway", 3, { [OWNED.replace('"a"', '"b"')]: always(1) })],
    { AccuracyDropped: toOwner },
  ],
  "a gate fails": [evaluators({ [gate("failed")]: then(0, 1) }), { GateFailed: toOwner }],
  "a third of the calls fail": [gateways({ [calls("failed")]: "0+50x60" }), { ProviderFailing: toOwner }],
  "an outage pauses a hunt": [gateways({ ...NO_CALLS, [blocked("outage")]: then(0, 1) }), { ProviderFailing: toOwner }],
  "a quota is spent": [gateways({ ...NO_CALLS, [blocked("quota")]: then(0, 1) }), { QuotaSpent: toOwner }],
};

function expectAlerts(input_series, expected: Record<string, string>, until = "1h", release = `${RELEASE},`) {
  const exp_samples = Object.entries(expected).map(([name, labels]) => ({
    labels: `{alertname="HalluHunter${name}",alertstate="firing",${release}${labels}}`,
    value: 1,
  }));
  const everFired = { expr: `max_over_time(ALERTS{alertstate="firing"}[${until}])`, eval_time: until, exp_samples };
  const file = join(scratch(), "story.yaml");
  const tests = [{ interval: "1m", input_series, promql_expr_test: [everFired] }];
  writeFileSync(file, stringify({ rule_files: [RULES_FILE], evaluation_interval: "1m", tests }));
  const { status, stderr } = spawnSync("promtool", ["test", "rules", file], { encoding: "utf8" });
  expect(status, stderr).toBe(0);
}

describe.skipIf(
  mustSkip("the alert rules' tests", installed("promtool", "--version") ? undefined : "It needs promtool."),
)("alerts", () => {
  test.each(Object.entries(QUIET))("stay quiet through %s", (_, series) => expectAlerts(series, {}));

  test.each(Object.entries(FIRING))("fire when %s", (_, [series, expected, until]) =>
    expectAlerts(series, expected, until),
  );

  test("fire when nothing is scraped at all", () =>
    expectAlerts([{ series: 'up{job="other"}', values: always(1) }], apiDown, "1h", ""));

  test("each have a story in which they fire", () => {
    const told = Object.values(FIRING).flatMap(([, expected]) => Object.keys(expected));
    expect(new Set(told.map((name) => `HalluHunter${name}`))).toEqual(new Set(alerts.map(({ alert }) => alert)));
  });
});
