import { choice, commaList, decimal, type Option, whole } from "./option.ts";

export const EXPERIMENT = {
  preset: {
    value: "NAME",
    help: "paper: default to the paper's strategy, judge, scoring and sizes (1,000 questions of each type a round); assistant: ask every kind of question that the graph supports, in a customer's words",
    schema: choice("paper", "assistant"),
  },
  confirm: {
    value: "N",
    help: "at the end, ask up to N findings again in the other question types (default: 0)",
    schema: whole(0, 10_000),
  },
  "stop-when": {
    value: "LIST",
    help: "stop before the last round once coverage or accuracy levels off: coverage, accuracy (default: neither)",
    schema: commaList(choice("coverage", "accuracy")),
  },
  "stop-tolerance": {
    value: "X",
    help: "the most that a figure may move in a round and still be level (default: 0.02)",
    schema: decimal(0, 1),
  },
} satisfies Record<string, Option>;
