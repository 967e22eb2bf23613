// Gauges that say on what a target errs: the round 0 of one run, by relation, kind of question and cause.
import { byCodeUnit, groupBy, sum } from "../../libs/collections.ts";
import { hasCause } from "../../libs/domain/causes.ts";
import { questionTypes } from "../../libs/domain/words.ts";
import { VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type GaugeValue, gauge } from "../../libs/telemetry/metrics.ts";
import type { Outcome } from "./hunt/results/outcome.ts";
import { findProblems } from "./hunt/results/problems.ts";
import { tallyOf } from "./hunt/results/statistics.ts";

/** Bounds a target's series, however many relations its graph has. */
const MAX_RELATIONS = 20;
const MAX_LABEL_CHARS = 60;
/** The accuracy of fewer questions is mostly chance. */
const MIN_QUESTIONS = 5;

/** The accuracy of each group that is large enough, the largest first. */
function accuracies(outcomes: Outcome[], nameOf: (outcome: Outcome) => string): [string, number][] {
  return [...groupBy(outcomes, nameOf)]
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || byCodeUnit(a, b))
    .flatMap(([name, own]) => {
      const { accuracy } = tallyOf(own);
      return own.length < MIN_QUESTIONS || accuracy === undefined ? [] : [[name, accuracy]];
    });
}

export function breakdownOf(outcomes: Outcome[], labels: { target: string; run: string }): GaugeValue[] {
  const relationOf = ({ relation, relationLabel }: Outcome): string =>
    (relationLabel || relation).slice(0, MAX_LABEL_CHARS).toWellFormed();
  const findings = outcomes.filter(({ verdict }) => verdict === VerdictKind.INCORRECT);
  const causes = findProblems(findings)
    .filter(({ key }) => hasCause(key))
    .map(({ key, findings }) => [key, findings] as const);
  const unknown = findings.length - sum(causes.map(([, count]) => count));
  return [
    ...accuracies(outcomes, relationOf)
      .slice(0, MAX_RELATIONS)
      .map(([relation, value]) => gauge("relation_accuracy_ratio", { ...labels, relation }, value)),
    ...accuracies(outcomes, ({ type }) => questionTypes.word(type)).map(([type, value]) =>
      gauge("type_accuracy_ratio", { ...labels, type }, value),
    ),
    ...[...causes, ["unknown", unknown] as const].map(([cause, count]) =>
      gauge("cause_findings_ratio", { ...labels, cause }, count / outcomes.length),
    ),
  ];
}
