// A gate's checks, as pure functions of the answers.
import { create } from "@bufbuild/protobuf";
import { groupBy, sum } from "../../../libs/collections.ts";
import { isGraded } from "../../../libs/domain/record.ts";
import { pText } from "../../../libs/domain/regression.ts";
import { VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Difference } from "../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import { type GateCheck, GateCheckSchema } from "../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Manifest } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type GateSettings, GateState } from "../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { type Counts, differenceOf, dropP, ROUNDING } from "../comparing/paired.ts";
import { type Answer, countPairs, isCorrect, pairUp } from "../comparing/pairs.ts";
import { topicMinimums } from "./settings.ts";

const { PASSED, FAILED, UNMEASURED } = GateState;

/** With a larger share retired, what is left no longer stands for the questions that were chosen. */
const MAX_RETIRED = 0.2;

export type Answers = ReadonlyMap<string, Answer>;

/** The questions of a suite that were retired before its run, and so have no answer. */
export interface Unasked {
  total: number;
  inTopics(topics: string[]): number;
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

const makeCheck = (name: string, limit: number, state: GateState, message: string, value?: number): GateCheck =>
  create(GateCheckSchema, { name, limit, state, message, value });

const tooFew = (usable: number, all: number, gate: GateSettings): boolean =>
  usable === 0 || (all - usable) / all > gate.maxUngraded! + ROUNDING;

const countRetired = (answers: Answer[]): number => answers.filter(({ retired }) => retired).length;

/** The end of a message, if too many of `all` are retired. */
const tooManyRetired = (retired: number, all: number): string | undefined =>
  retired > (MAX_RETIRED + ROUNDING) * all
    ? `${retired} of ${all} questions are retired. Freeze a new suite`
    : undefined;

/** `subject` starts the sentence. Among too many ungraded replies, the others say too little to pass or fail. */
function checkShare(
  gate: GateSettings,
  asked: Answer[],
  unasked: number,
  { name, subject, kind, limit }: { name: string; subject: string; kind: "minimum" | "maximum"; limit: number },
): GateCheck {
  const stale = tooManyRetired(countRetired(asked) + unasked, asked.length + unasked);
  if (stale) return makeCheck(name, limit, UNMEASURED, `${subject} is unknown: ${stale}.`);
  const answers = asked.filter(({ retired }) => !retired);
  const graded = answers.filter(({ verdict }) => isGraded(verdict));
  if (answers.length === 0) return makeCheck(name, limit, UNMEASURED, `${subject} is unknown: no question counts.`);
  if (tooFew(graded.length, answers.length, gate)) {
    const ungraded = `${answers.length - graded.length} of ${answers.length} replies are ungraded`;
    return makeCheck(name, limit, UNMEASURED, `${subject} is unknown: ${ungraded}.`);
  }
  const counted = kind === "minimum" ? isCorrect : ({ verdict }: Answer) => verdict === VerdictKind.INCORRECT;
  const count = graded.filter(counted).length;
  const value = count / graded.length;
  const passed = kind === "minimum" ? value >= limit - ROUNDING : value <= limit + ROUNDING;
  const message = `${subject} is ${percent(value)} (${count} of ${graded.length}), and the ${kind} is ${percent(limit)}.`;
  return makeCheck(name, limit, passed ? PASSED : FAILED, message, value);
}

/** The checks that need no baseline. */
export function checkLimits(gate: GateSettings, manifest: Manifest, answers: Answers, unasked: Unasked): GateCheck[] {
  const all = [...answers.values()];
  const byTopic = groupBy(all, ({ topic }) => topic);
  const checks: GateCheck[] = [];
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

export interface DropCheck {
  check: GateCheck;
  difference?: Difference;
  repeatedDifference?: Difference;
  /** Whether there is a drop that must be asked about again. */
  unconfirmed?: boolean;
}

const isDrop = (counts: Counts, { minDrop, significance }: GateSettings): boolean =>
  (counts.broke - counts.mended) / counts.pairs > minDrop! + ROUNDING && dropP(counts) <= significance!;

function changeText(counts: Counts): string {
  const { pairs, broke, mended } = counts;
  const size = `${((100 * Math.abs(broke - mended)) / pairs).toFixed(1)} points`;
  const moved = broke === mended ? "did not change" : `${broke > mended ? "fell" : "rose"} by ${size}`;
  const test = broke > mended ? `; one-sided ${pText(dropP(counts))}` : "";
  return `accuracy ${moved} (${broke} broke and ${mended} mended, of ${pairs}${test})`;
}

/**
 * `repeated` is round 0 asked again, whole. To ask only the questions that broke would confirm noise: they were chosen
 * for having been right in the baseline. `baseline` is undefined when its hunt has been deleted. `unasked` counts
 * the questions that were retired before the run.
 */
export function checkDrop(
  gate: GateSettings,
  baseline: Answers | undefined,
  run: Answers,
  repeated?: Answers,
  unasked = 0,
): DropCheck {
  const check = (state: GateState, message: string, value?: number): GateCheck =>
    makeCheck(`no drop from ${gate.baseline}`, gate.minDrop!, state, message, value);
  if (!baseline) return { check: check(UNMEASURED, "The baseline's hunt has been deleted.") };
  const { pairs, ungraded, unpaired, retired } = pairUp(baseline, run);
  const paired = pairs.length + ungraded;
  // The baseline may have asked the unasked questions or not, so the two counts overlap.
  const retiredInEither = sum(Object.values(retired));
  const stale =
    tooManyRetired(countRetired([...run.values()]) + unasked, run.size + unasked) ??
    tooManyRetired(retiredInEither, retiredInEither + paired + unpaired.a + unpaired.b);
  if (stale) return { check: check(UNMEASURED, `The change is unknown: ${stale}, and approve a run of it.`) };
  // The pairs must cover each side, or a sliver of the baseline would stand for all of it.
  const asked = paired + Math.max(unpaired.a, unpaired.b);
  if (tooFew(pairs.length, asked, gate)) {
    const why = `${ungraded} have an ungraded reply, the baseline did not ask ${unpaired.b}, and this hunt did not ask ${unpaired.a}`;
    return { check: check(UNMEASURED, `Only ${pairs.length} of ${asked} questions can be compared: ${why}.`) };
  }
  const counts = countPairs(pairs);
  const difference = differenceOf(counts);
  const drop = (counts.broke - counts.mended) / counts.pairs;
  const found = `From the baseline, ${changeText(counts)}.`;
  if (!isDrop(counts, gate)) {
    const why =
      drop > gate.minDrop! + ROUNDING ? " That could be chance." : drop > 0 ? " That is too little to count." : "";
    return { difference, check: check(PASSED, found + why, drop) };
  }
  if (!repeated) {
    const message = `${found} It was not asked again, so the drop is not confirmed.`;
    return { difference, unconfirmed: true, check: check(UNMEASURED, message, drop) };
  }

  const again = countPairs(pairUp(baseline, repeated).pairs);
  if (tooFew(again.pairs, asked, gate)) {
    const message = `${found} Asked again, only ${again.pairs} of ${asked} questions could be compared.`;
    return { difference, check: check(UNMEASURED, message, drop) };
  }
  const confirmed = isDrop(again, gate);
  const message = `${found} Asked again, ${changeText(again)}, ${confirmed ? "which confirms" : "which does not confirm"} the drop.`;
  return {
    difference,
    repeatedDifference: differenceOf(again),
    check: check(confirmed ? FAILED : PASSED, message, drop),
  };
}

export const stateOf = (checks: GateCheck[]): GateState =>
  [FAILED, UNMEASURED].find((state) => checks.some((check) => check.state === state)) ?? PASSED;
