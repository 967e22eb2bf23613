import * as z from "zod";
import { written } from "./form.ts";
import { byName, commaList, decimal, many, type Option, shaped, text } from "./option.ts";

/** "emperors=0.7", or a bare "0.7" for every topic. In the config it may also be a map. */
const topicMinimums = z
  .preprocess(
    (value) =>
      [value].flat().flatMap((each) => {
        if (typeof each === "object" && each) return Object.entries(each);
        const at = String(each).lastIndexOf("=");
        return [at < 0 ? ["*", each] : [String(each).slice(0, at), String(each).slice(at + 1)]];
      }),
    z.array(z.tuple([text, decimal(0, 1)])),
  )
  .transform((entries) => Object.fromEntries(entries));

const topicMinimum = written({ kind: "either", of: [decimal(0, 1), shaped("TOPIC=X", /=/)] }, text);

export const GATES = {
  "min-accuracy": {
    value: "X",
    help: "exit 1 if round 0's accuracy is below this, such as 0.8",
    schema: decimal(0, 1),
  },
  "min-topic-accuracy": {
    value: "[TOPIC=]X",
    help: "as --min-accuracy, for one topic or domain, or for each topic; may be repeated",
    schema: written({ kind: "either", of: [many(topicMinimum), byName(decimal(0, 1))] }, topicMinimums),
    repeatable: true,
  },
  "max-wrong": {
    value: "X",
    help: "exit 1 if a larger share of answers is wrong; an abstention is not a wrong answer",
    schema: decimal(0, 1),
  },
  "never-wrong": {
    value: "RULE",
    help: "exit 1 if a finding repeats on this relation, this kind of question, or any critical column: price,invented,critical",
    schema: commaList(text),
    repeatable: true,
  },
  baseline: {
    value: "NAME",
    help: "exit 1 if accuracy drops from this approved baseline, overall or in one group, and does so when asked again",
    schema: text,
  },
  "min-drop": {
    value: "X",
    help: "a drop counts only if it is larger; raising it also lets a few facts break (default: 0.02)",
    schema: decimal(0, 1),
  },
  significance: {
    value: "P",
    help: "a drop is asked again at this one-sided p, and confirmed at a tenth of it (default: 0.01)",
    schema: decimal(1e-9, 0.5),
  },
  "max-ungraded": {
    value: "X",
    help: "exit 3 if a larger share of replies is ungraded (default: 0.2)",
    schema: decimal(0, 1),
  },
} satisfies Record<string, Option>;

/** Where `suite create` takes its questions from, if not from a random draw. */
export const SUITE_SOURCES = {
  "told-wrongly": { value: "DIR", help: 'the facts that "check --out DIR" found contradicted', schema: text },
  "findings-of": { value: "ID", help: "the findings of this hunt", schema: text },
  "first-round-of": { value: "ID", help: "round 0 of this hunt", schema: text },
  "same-facts-as": { value: "ID", help: "this hunt's findings, asked in the other question types", schema: text },
  "control-for": { value: "ID", help: "a draw that shares no fact with this hunt's findings", schema: text },
} satisfies Record<string, Option>;

export const REGRESSION = {
  ...GATES,
  ...SUITE_SOURCES,
  suite: { value: "NAME", help: "ask this suite's questions, in one round", schema: text },
  margin: {
    value: "X",
    help: "the loss of accuracy that is still acceptable, such as 0.02; with it, the comparison has an outcome",
    schema: decimal(0, 1),
  },
  cron: { value: "EXPRESSION", help: 'minute, hour, day, month and weekday, such as "30 2 * * *"', schema: text },
  "time-zone": { value: "ZONE", help: "the schedule's, such as Europe/Berlin (default: UTC)", schema: text },
} satisfies Record<string, Option>;
