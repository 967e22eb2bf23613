import { LineInterpolation } from "@grafana/grafana-foundation-sdk/common";
import { type Board, coloured, graph, named, stacked, stat, table } from "./panels.ts";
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

export const modelQuality: Board = {
  name: "Model quality",
  description: "How accurate each target is, what hunts find, and what they cost.",
  period: "7d",
  rows: { "Latest runs": latest, Verdicts: verdicts, Spending: spending },
};
