import { LineInterpolation } from "@grafana/grafana-foundation-sdk/common";
import { type Board, coloured, graph, named, type Panel, stacked, stat, table } from "./panels.ts";
import { gauge, rate, share, total } from "./queries.ts";

const DAY_SECONDS = 86_400;
const GRADED = 'verdict=~"correct|incorrect|abstained|disputed"';

const accuracy = (bound: string): string => gauge("target_accuracy_ratio", "target", `bound="${bound}"`);
const gate = (state: string): string => gauge("target_gate_state", "target", `state="${state}"`);

const latest = [
  stat({
    title: "Accuracy",
    description: "Of each target's latest round 0 or randomly drawn suite. Abstaining counts against it.",
    queries: { "{{target}}": accuracy("estimate") },
    unit: "percentunit",
    width: 6,
  }).decimals(1),
  stat({
    title: "Change from the run before",
    description: "In points, from the last run with the same graph, questions and judge. Small changes may be chance.",
    queries: {
      "{{target}}": `100 * (${accuracy("estimate")} - ${gauge("target_previous_accuracy_ratio", "target", 'bound="estimate"')})`,
    },
    unit: "suffix: points",
    width: 6,
    thresholds: ["red", [-5, "orange"], [-2, "text"], [2, "green"]],
  })
    .decimals(1)
    .noValue("No like run"),
  stat({
    title: "Gate",
    description: "The latest gate. Unmeasured means that too few replies were graded, and is never a pass.",
    queries: { "{{target}}": `${gate("unmeasured")} + 2 * ${gate("failed")}` },
    unit: "none",
    width: 6,
  })
    .mappings(named(["Passed", "green"], ["Unmeasured", "orange"], ["Failed", "red"]))
    .noValue("No gate"),
  stat({
    title: "Since the last finished hunt",
    description: "How old the figures may be. The colours suit a nightly schedule.",
    queries: { "{{target}}": `time() - ${gauge("target_last_finished_timestamp_seconds", "target")}` },
    unit: "s",
    width: 6,
    thresholds: ["green", [1.5 * DAY_SECONDS, "orange"], [7 * DAY_SECONDS, "red"]],
  }).decimals(0),
  graph({
    title: "Accuracy, with its 95% interval",
    description:
      "Each step is a new run. A change of graph, questions or judge moves it too; the console's trends keep those apart.",
    queries: {
      "{{target}}": accuracy("estimate"),
      "{{target}} low": accuracy("low"),
      "{{target}} high": accuracy("high"),
    },
    unit: "percentunit",
    width: 16,
  })
    .max(1)
    .fillOpacity(0)
    .lineWidth(2)
    .lineInterpolation(LineInterpolation.StepAfter)
    .overrideByRegexp("/ (low|high)$/", [
      { id: "color", value: { mode: "fixed", fixedColor: "gray" } },
      { id: "custom.lineWidth", value: 1 },
      { id: "custom.lineStyle", value: { fill: "dash", dash: [4, 4] } },
      { id: "custom.hideFrom", value: { legend: true, tooltip: false, viz: false } },
    ]),
  table({
    title: "Targets",
    description: "As the gateways' config declares them. Alerts about a target carry its owner.",
    queries: { "": gauge("target_info", "target, provider, model, owner") },
    unit: "none",
    width: 8,
  }),
];

/** The latest run's value less that of the run before, in points. */
const change = (name: "relation_accuracy_ratio" | "type_accuracy_ratio", by: string): string =>
  `sort(100 * (${gauge(name, by, 'run="latest"')} - ${gauge(name, by, 'run="previous"')}))`;

/** A cause that a run did not show has no series in it, and counts as 0. */
const causeIn = (run: string): string =>
  `(${gauge("cause_findings_ratio", "target, cause", `run="${run}"`)} or 0 * ${gauge("cause_findings_ratio", "target, cause")})`;

const history = (panel: Omit<Panel, "unit" | "width">): ReturnType<typeof graph> =>
  graph({ ...panel, unit: "percentunit", width: 8 })
    .fillOpacity(0)
    .lineInterpolation(LineInterpolation.StepAfter);

const parts = [
  table({
    title: "Change by relation",
    description: "In accuracy from the run before, the worst first. A relation with few questions moves by chance.",
    queries: { points: change("relation_accuracy_ratio", "target, relation") },
    unit: "none",
    width: 8,
  }).decimals(1),
  table({
    title: "Change by type of question",
    description: "In accuracy from the run before, the worst first.",
    queries: { points: change("type_accuracy_ratio", "target, type") },
    unit: "none",
    width: 8,
  }).decimals(1),
  table({
    title: "Change in findings by cause",
    description: "In findings for each 100 questions from the run before, the largest rise first.",
    queries: {
      points: `sort_desc(100 * (${causeIn("latest")} - ${causeIn("previous")}) and on (target) ${gauge("target_previous_accuracy_ratio", "target")})`,
    },
    unit: "none",
    width: 8,
  }).decimals(1),
  history({
    title: "Accuracy by relation",
    description: "Of each run's round 0, for the 20 relations that it asked most.",
    queries: { "{{target}} {{relation}}": gauge("relation_accuracy_ratio", "target, relation", 'run="latest"') },
  }).max(1),
  history({
    title: "Accuracy by type of question",
    description: "Of each run's round 0.",
    queries: { "{{target}} {{type}}": gauge("type_accuracy_ratio", "target, type", 'run="latest"') },
  }).max(1),
  history({
    title: "Findings by cause",
    description: "As a share of the questions in each run's round 0. The hunt's report says how to mend each cause.",
    queries: { "{{target}} {{cause}}": gauge("cause_findings_ratio", "target, cause", 'run="latest"') },
  }),
];

const verdicts = [
  coloured(
    stacked({
      title: "Verdicts",
      description: "Of all rounds. Later rounds aim at weak spots, so these shares do not estimate accuracy.",
      queries: { "{{verdict}}": `60 * ${rate("verdicts_total", "verdict")}` },
      unit: "cpm",
      width: 8,
    }),
    { correct: "green", incorrect: "red", abstained: "blue", disputed: "orange", failed: "purple" },
  ),
  graph({
    title: "Findings among graded replies",
    description: "How often each type of question finds an error. It rises as a hunt closes in on weak spots.",
    queries: { "{{target}} {{type}}": share("verdicts_total", "target, type", 'verdict="incorrect"', GRADED) },
    unit: "percentunit",
    width: 8,
  }).max(1),
  graph({
    title: "Ungraded replies",
    description:
      "Unreadable, truncated, filtered or failed. Over the line, a gate with the default limit is unmeasured.",
    queries: { "{{target}}": share("verdicts_total", "target", GRADED.replace("=~", "!~")) },
    unit: "percentunit",
    width: 8,
    thresholds: ["green", [0.2, "red"]],
  }).axisSoftMax(0.25),
];

const findings = total("verdicts_total", "target", 'verdict="incorrect"');
const cost = total("target_cost_total", "target");

const spending = [
  stat({
    title: "Findings",
    description: "Incorrect verdicts in the time shown, before review.",
    queries: { "{{target}}": findings },
    unit: "short",
    width: 6,
  }).decimals(0),
  stat({
    title: "Tokens",
    description: "In and out, in the time shown. A judge's or rewriter's calls count for its own target.",
    queries: { "{{target}}": total("target_tokens_total", "target") },
    unit: "short",
    width: 6,
  }).decimals(0),
  stat({
    title: "Cost",
    description: "In the time shown, and the currency of the config's prices. It is 0 for a target with no prices.",
    queries: { "{{target}}": cost },
    unit: "none",
    width: 6,
  }).decimals(2),
  stat({
    title: "Cost of a finding",
    description: "The target's own cost over its findings, in the time shown.",
    queries: { "{{target}}": `${cost} / (${findings} > 0)` },
    unit: "none",
    width: 6,
  }).decimals(4),
  stacked({
    title: "Tokens a minute",
    description: "Compare with the provider's limit. Reasoning counts as output.",
    queries: { "{{target}} {{type}}": `60 * ${rate("target_tokens_total", "target, type")}` },
    unit: "short",
    width: 12,
  }),
  stacked({
    title: "Cost an hour",
    description: "The pace of spending, in the currency of the config's prices.",
    queries: { "{{target}}": `3600 * ${rate("target_cost_total", "target")}` },
    unit: "none",
    width: 12,
  }),
];

const byProject = (name: "month_cost" | "month_calls"): string =>
  `sum by (project) (${gauge(name, "project, target")})`;

const month = [
  stat({
    title: "Cost by project",
    description: "So far this month, in UTC. It counts the calls that have a price.",
    queries: { "{{project}}": byProject("month_cost") },
    unit: "none",
    width: 12,
  }).decimals(2),
  stat({
    title: "Calls by project",
    description: "So far this month, with those of judges, rewriters and readers.",
    queries: { "{{project}}": byProject("month_calls") },
    unit: "short",
    width: 12,
  }),
  stacked({
    title: "The month's cost, by project and target",
    description: "It starts again from 0 on the first of each month.",
    queries: { "{{project}} {{target}}": gauge("month_cost", "project, target") },
    unit: "none",
    width: 12,
  }),
  table({
    title: "Monthly budgets",
    description: "An empty project or target stands for all. At 90% an alert fires, and at 100% its hunts pause.",
    queries: { used: `sort_desc(${gauge("month_budget_used_ratio", "project, target")})` },
    unit: "percentunit",
    width: 12,
  }),
];

const CONTRADICTED = 'outcome="contradicted"';

const checks = [
  stacked({
    title: "Claims a second, by outcome",
    description: "What Check finds in live replies. An unchecked claim is one that the graph cannot decide.",
    queries: { "{{outcome}}": rate("checked_claims_total", "outcome") },
    unit: "short",
    width: 12,
  }),
  graph({
    title: "Share contradicted, by relation",
    description: "Of the claims that the graph could decide. A jump in one relation often means a stale index.",
    queries: { "{{relation}}": share("checked_claims_total", "relation", CONTRADICTED, 'outcome!="unchecked"') },
    unit: "percentunit",
    width: 12,
  }),
];

export const modelQuality: Board = {
  name: "Model quality",
  description: "How accurate each target is, what hunts find, and what they cost.",
  period: "7d",
  rows: {
    "Latest runs": latest,
    "Where it errs": parts,
    Verdicts: verdicts,
    Spending: spending,
    "This month": month,
    "Checked replies": checks,
  },
};
