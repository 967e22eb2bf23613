import { create } from "@bufbuild/protobuf";
import { groupBy } from "../../../../libs/collections.ts";
import { isAgainstGraph, isGraded } from "../../../../libs/domain/record.ts";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type GateCheck, GateCheckSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Manifest } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type GateSettings, GateState } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { topicMinimums } from "../../hunt/gate-settings.ts";
import { ROUNDING } from "../comparing/paired.ts";
import { type GradedAnswer, isCorrect } from "../comparing/pairs.ts";

const { PASSED, FAILED, UNMEASURED } = GateState;

/** If a larger share is retired, the remaining questions no longer represent the original set. */
const MAX_RETIRED = 0.2;
export const MIN_GRADED = 20;

export type Answers = ReadonlyMap<string, GradedAnswer>;

/** The questions of a suite that were retired before its run, and so have no answer. */
export interface Unasked {
  total: number;
  /** Those that version 0.1.0 retired for any change to the graph, which may hide a stale target. */
  changed: number;
  inTopics(topics: string[]): number;
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export const makeCheck = (name: string, limit: number, state: GateState, message: string, value?: number): GateCheck =>
  create(GateCheckSchema, { name, limit, state, message, value });

export const tooFew = (usable: number, all: number, gate: GateSettings): boolean =>
  usable === 0 || (all - usable) / all > gate.maxUngraded! + ROUNDING;

export const countRetired = (answers: GradedAnswer[]): number => answers.filter(({ retired }) => retired).length;

/** The end of a message, if too many of `all` are retired. */
export const tooManyRetired = (retired: number, all: number): string | undefined =>
  retired > (MAX_RETIRED + ROUNDING) * all
    ? `${retired} of ${all} questions are retired. Freeze a new suite`
    : undefined;

/** `subject` starts the message. With too many ungraded replies, the check neither passes nor fails. */
function checkShare(
  gate: GateSettings,
  asked: GradedAnswer[],
  unasked: number,
  { name, subject, kind, limit }: { name: string; subject: string; kind: "minimum" | "maximum"; limit: number },
): GateCheck {
  const stale = tooManyRetired(countRetired(asked) + unasked, asked.length + unasked);
  if (stale) return makeCheck(name, limit, UNMEASURED, `${subject} is unknown: ${stale}.`);
  const answers = asked.filter(({ retired, ignored }) => !retired && !ignored);
  const graded = answers.filter(({ verdict }) => isGraded(verdict));
  if (answers.length === 0) return makeCheck(name, limit, UNMEASURED, `${subject} is unknown: no question counts.`);
  if (tooFew(graded.length, answers.length, gate)) {
    const ungraded = `${answers.length - graded.length} of ${answers.length} replies are ungraded`;
    return makeCheck(name, limit, UNMEASURED, `${subject} is unknown: ${ungraded}.`);
  }
  if (graded.length < MIN_GRADED) {
    const why = `a gate needs ${MIN_GRADED} graded questions, and there ${graded.length === 1 ? "is" : "are"} ${graded.length}`;
    return makeCheck(name, limit, UNMEASURED, `${subject} is unknown: ${why}.`);
  }
  const counted = kind === "minimum" ? isCorrect : ({ verdict }: GradedAnswer) => isAgainstGraph(verdict);
  const count = graded.filter(counted).length;
  const value = count / graded.length;
  const passed = kind === "minimum" ? value >= limit - ROUNDING : value <= limit + ROUNDING;
  const abstained = graded.filter(({ verdict }) => verdict === VerdictKind.ABSTAINED).length;
  if (passed && kind === "maximum" && abstained > graded.length / 2) {
    return makeCheck(
      name,
      limit,
      UNMEASURED,
      `${subject} is unknown: ${abstained} of ${graded.length} replies abstain.`,
    );
  }
  const message = `${subject} is ${percent(value)} (${count} of ${graded.length}), and the ${kind} is ${percent(limit)}.`;
  return makeCheck(name, limit, passed ? PASSED : FAILED, message, value);
}

export function checkLimits(gate: GateSettings, manifest: Manifest, answers: Answers, unasked: Unasked): GateCheck[] {
  const all = [...answers.values()];
  const byTopic = groupBy(all, ({ topic }) => topic);
  const checks: GateCheck[] = [];
  if (unasked.changed > 0) {
    const message = `${unasked.changed} questions were left out because the graph had changed. Run the suite again to ask them anew.`;
    checks.push(makeCheck("changed facts asked", 0, UNMEASURED, message));
  }
  if (gate.minAccuracy !== undefined) {
    checks.push(
      checkShare(gate, all, unasked.total, {
        name: "accuracy",
        subject: "Accuracy",
        kind: "minimum",
        limit: gate.minAccuracy,
      }),
    );
  }
  for (const { name, topics, limit } of topicMinimums(gate, manifest)) {
    const own = topics.flatMap((topic) => byTopic.get(topic) ?? []);
    checks.push(
      checkShare(gate, own, unasked.inTopics(topics), {
        name: `accuracy on ${name}`,
        subject: `Accuracy on ${name}`,
        kind: "minimum",
        limit,
      }),
    );
  }
  if (gate.maxWrong !== undefined) {
    const subject = "The share of wrong answers";
    checks.push(
      checkShare(gate, all, unasked.total, { name: "wrong answers", subject, kind: "maximum", limit: gate.maxWrong }),
    );
  }
  return checks;
}

export const stateOf = (checks: GateCheck[]): GateState =>
  [FAILED, UNMEASURED].find((state) => checks.some((check) => check.state === state)) ?? PASSED;
