// The stopping rule of the paper's appendix J.7.
import { create } from "@bufbuild/protobuf";
import { type StoppingRule, StoppingRuleSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { inRange, oneOf } from "../../../../libs/rpc/validate.ts";

/** The paper warns against stopping after two adaptive rounds. */
const MIN_ROUNDS = 4;
/** One flat round may be chance. */
const FLAT_ROUNDS = 2;

export interface RoundFigures {
  reach: number;
  accuracy: number | undefined;
}

/** For each figure: whether a round has moved it too little beyond the rounds before it. */
const IS_FLAT = {
  // Uses reach, which only rises, because coverage can fall as more is asked.
  coverage: ({ reach }: RoundFigures, before: RoundFigures[], tolerance: number): boolean =>
    reach <= before.at(-1)!.reach * (1 + tolerance),
  // A round with nothing graded says nothing.
  accuracy: ({ accuracy }: RoundFigures, before: RoundFigures[], tolerance: number): boolean =>
    accuracy !== undefined && accuracy >= Math.min(...before.flatMap((round) => round.accuracy ?? [])) - tolerance,
};

type Figure = keyof typeof IS_FLAT;

export function resolveStoppingRule(given: StoppingRule | undefined): StoppingRule {
  const when = (given?.when ?? []).map((figure) => oneOf("stop-when", figure, Object.keys(IS_FLAT)));
  const tolerance = inRange("stop-tolerance", given?.tolerance ?? 0.02, 0, 1);
  return create(StoppingRuleSchema, { when: [...new Set(when)].sort(), tolerance });
}

/** The figure that has levelled off after these rounds, if one has. */
export function levelledOff({ when, tolerance }: StoppingRule, rounds: RoundFigures[]): string | undefined {
  if (rounds.length < MIN_ROUNDS) return undefined;
  const first = rounds.length - FLAT_ROUNDS;
  return when.find((figure) =>
    rounds.slice(first).every((round, i) => IS_FLAT[figure as Figure](round, rounds.slice(0, first + i), tolerance!)),
  );
}
