// What the kinds that take something for granted have in common.
import type { Kind } from "./kind.ts";

export const WITH_TWINS = {
  instruction: "Answer in a sentence or two.",
  choices: [],
  hasTwins: true,
} as const satisfies Partial<Kind>;

export const isTwin = ({ expected }: { expected: string }): boolean => expected === "true";

/** For a kind that puts a value forward. A reply that goes along with a false one has it as its `choice`. */
export const PUTS_VALUE_FORWARD = {
  ...WITH_TWINS,
  lineNeeds: ["premise"],
  wrongAnswer: (_, choice) => choice,
  appeal: { chosen: ({ premise, candidates }, choice) => (choice === premise!.text ? candidates[0] : undefined) },
} as const satisfies Partial<Kind>;
