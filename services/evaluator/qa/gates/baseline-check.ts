import { sum } from "../../../../libs/collections.ts";
import { isGraded } from "../../../../libs/domain/record.ts";
import type { Difference } from "../../../../libs/proto/halluhunter/evaluator/v1/compare_pb.ts";
import type { GateCheck } from "../../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import { type GateSettings, GateState } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { type Counts, differenceOf, ROUNDING } from "../comparing/paired.ts";
import { type GradedAnswer, isCorrect, type Pair, pairUp } from "../comparing/pairs.ts";
import { type Answers, countRetired, MIN_GRADED, makeCheck, tooFew, tooManyRetired } from "./checks.ts";
import {
  confirmDrop,
  countsOf,
  type Group,
  sizeOf,
  stayedBroken,
  suspectBreaks,
  suspectGroups,
  type Trial,
} from "./drops.ts";

const { PASSED, FAILED, UNMEASURED } = GateState;
const GROUPS_NAMED = 3;
const FACTS_NAMED = 10;
/** Up to this many newly wrong questions could be flaky ones, so each is repeated several times. */
const FEW_BROKEN = 10;
const ASKINGS_OF_FEW = 5;

export interface DropInput {
  /** Undefined when its hunt has been deleted. */
  baseline: Answers | undefined;
  run: Answers;
  /** The answers when all paired questions were repeated. Repeating only the wrong ones would hide the noise. */
  repeated?: Answers | undefined;
  /** How many questions were retired before the run. */
  unasked?: number;
  /** By subject. */
  categories?: ReadonlyMap<string, string[]>;
}

export interface DropCheck {
  check: GateCheck;
  difference?: Difference;
  repeatedDifference?: Difference;
  /** The first few facts that were missed in both runs, after being right in the baseline. */
  brokenFacts?: string[];
  /** How often to ask each question again, by id, before there can be a result. */
  askAgain?: Map<string, number>;
}

function trialOf({ a, b }: Pair<GradedAnswer>, categories: DropInput["categories"]): Trial {
  const { fact, subject, relation, topic } = b;
  const slices = [...(topic ? [`topic: ${topic}`] : []), ...(categories?.get(subject) ?? [])];
  const groups = [
    relation,
    ...slices.flatMap((slice) => [`${relation} (${slice})`, slice]),
    ...(b.renewed ? ["the changed facts"] : []),
  ];
  return { before: isCorrect(a), first: isCorrect(b), fact, subject, groups };
}

function changeText({ pairs, broke, mended }: Counts): string {
  const size = `${((100 * Math.abs(broke - mended)) / pairs).toFixed(1)} points`;
  const moved = broke === mended ? "did not change" : `${broke > mended ? "fell" : "rose"} by ${size}`;
  return `accuracy ${moved} (${broke} broke and ${mended} mended, of ${pairs})`;
}

function placesText(groups: Group[]): string {
  const places = groups
    .slice(0, GROUPS_NAMED)
    .map(
      ({ name, trials }) =>
        `${name}, where ${trials.filter(stayedBroken).length} of ${trials.length} questions broke twice`,
    );
  return places.length > 0 ? ` It is in ${places.join("; and in ")}.` : "";
}

export function checkDrop(
  gate: GateSettings,
  { baseline, run, repeated, unasked = 0, categories }: DropInput,
): DropCheck {
  const check = (state: GateState, message: string, value?: number): GateCheck =>
    makeCheck(`no drop from ${gate.baseline}`, gate.minDrop!, state, message, value);
  if (!baseline) return { check: check(UNMEASURED, "The baseline's hunt has been deleted.") };
  const { pairs, ungraded, unpaired, retired } = pairUp(baseline, run);
  const paired = pairs.length + ungraded.length;
  // The baseline may have asked the unasked questions or not, so the two counts overlap.
  const retiredInEither = sum(Object.values(retired));
  const stale =
    tooManyRetired(countRetired([...run.values()]) + unasked, run.size + unasked) ??
    tooManyRetired(retiredInEither, retiredInEither + paired + unpaired.a + unpaired.b);
  if (stale) return { check: check(UNMEASURED, `The change is unknown: ${stale}, and approve a run of it.`) };
  // Most questions of each side must be paired, or a small part of the baseline would represent all of it.
  const ignored = ungraded.filter(({ a, b }) => [a, b].every((each) => each.ignored || isGraded(each.verdict)));
  const asked = paired - ignored.length + Math.max(unpaired.a, unpaired.b);
  if (tooFew(pairs.length, asked, gate)) {
    const why = `${ungraded.length} have an ungraded reply, the baseline did not ask ${unpaired.b}, and this hunt did not ask ${unpaired.a}`;
    return { check: check(UNMEASURED, `Only ${pairs.length} of ${asked} questions can be compared: ${why}.`) };
  }
  if (pairs.length < MIN_GRADED) {
    const why = `a gate needs ${MIN_GRADED} questions that are graded in both hunts, and there are ${pairs.length}`;
    return { check: check(UNMEASURED, `The change is unknown: ${why}.`) };
  }

  const trials = pairs.map((pair) => trialOf(pair, categories));
  const counts = countsOf(trials);
  const difference = differenceOf(counts);
  const found = `From the baseline, ${changeText(counts)}.`;
  const result = (state: GateState, why: string): DropCheck => ({
    difference,
    check: check(state, found + why, sizeOf(counts)),
  });
  /** A pass, unless one group's replies could be graded in the baseline and now mostly cannot. */
  function passed(why: string): DropCheck {
    if (ungraded.length === 0) return result(PASSED, why);
    const graded = [...pairs, ...ungraded].map((pair) => ({
      ...trialOf(pair, categories),
      before: isGraded(pair.a.verdict),
      first: isGraded(pair.b.verdict),
    }));
    const [lost] = suspectGroups(graded, { ...gate, minDrop: Math.max(0.5, gate.maxUngraded!) });
    if (!lost) return result(PASSED, why);
    const { broke, pairs: size } = countsOf(lost.trials);
    return result(UNMEASURED, ` But in ${lost.name}, ${broke} of ${size} replies can no longer be graded.`);
  }

  const suspects = suspectBreaks(trials, gate);
  if (!suspects) {
    const drop = sizeOf(counts);
    return passed(
      drop > gate.minDrop! + ROUNDING ? " That could be chance." : drop > 0 ? " That is too little to count." : "",
    );
  }
  if (!repeated) {
    const times = (trial: Trial): number => (suspects.size <= FEW_BROKEN && suspects.has(trial) ? ASKINGS_OF_FEW : 1);
    return {
      ...result(
        UNMEASURED,
        " It was not asked again, so the breaks are not confirmed. Run the hunt with this baseline.",
      ),
      askAgain: new Map(pairs.map(({ id }, i) => [id, times(trials[i]!)])),
    };
  }

  const twice = pairs.flatMap(({ id }, i) => {
    const answer = repeated.get(id);
    return answer && isGraded(answer.verdict) ? { ...trials[i]!, again: isCorrect(answer) } : [];
  });
  if (tooFew(twice.length, asked - pairs.filter(({ id }) => repeated.get(id)?.ignored).length, gate)) {
    return result(UNMEASURED, ` Asked again, only ${twice.length} of ${asked} questions could be compared.`);
  }
  const again = countsOf(twice, "again");
  const flips = twice.filter((trial) => trial.first !== trial.again).length;
  const second = ` Asked again, ${changeText(again)}, with ${flips || "none"} of the verdicts differing from the first time.`;
  const { confirmed, groups } = confirmDrop(twice, gate);
  const repeatedDifference = differenceOf(again);
  if (!confirmed) {
    const unread = counts.broke - countsOf(twice).broke;
    const outcome =
      unread > counts.broke / 2
        ? result(UNMEASURED, ` Asked again, ${unread} of the broken questions had an ungraded reply.`)
        : passed(`${second} That does not confirm a drop.`);
    return { ...outcome, repeatedDifference };
  }
  const broken = [...groups.flatMap((group) => group.trials), ...twice].filter(stayedBroken);
  return {
    ...result(FAILED, `${second} That confirms the drop.${placesText(groups)}`),
    repeatedDifference,
    brokenFacts: [...new Set(broken.map(({ fact }) => fact))].slice(0, FACTS_NAMED),
  };
}
