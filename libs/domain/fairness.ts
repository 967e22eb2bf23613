// Graphs are incomplete, so one recorded value may not be the only one. How likely that is shows in the share of a
// relation's subjects that have several.
import { Fairness } from "../proto/halluhunter/common/v1/settings_pb.ts";

/** The greatest such share at which the graph's values are taken to be all there are. */
export interface Wariness {
  /** For the answer of a WH question. */
  answer: number;
  /** For a step in the middle of a chain. */
  hop: number;
  /** For calling another value false. */
  falsehood: number;
}

export function warinessOf(fairness: Fairness): Wariness {
  if (fairness === Fairness.LENIENT) return { answer: 1, hop: 1, falsehood: 1 };
  if (fairness === Fairness.STRICT) return { answer: 0.02, hop: 0.02, falsehood: 0.1 };
  return { answer: 0.1, hop: 0.3, falsehood: 1 };
}

export interface Recorded {
  severalObjects: number;
  complete: boolean;
  values: number;
  allKnown: boolean;
  lacksValues: boolean;
}

/** A source that has been read whole may still be incomplete itself, so it earns only this much more trust. */
const ALL_KNOWN_TRUST = 2;

/** Whether a step's recorded values can be taken for all its values. */
export function isClosed(
  { severalObjects, complete, values, allKnown, lacksValues }: Recorded,
  limit: number,
): boolean {
  if (lacksValues) return false;
  return complete || limit >= 1 || (values === 1 && severalObjects <= limit * (allKnown ? ALL_KNOWN_TRUST : 1));
}

/** Why a chain makes no fair question. */
export type Skip =
  | "doubles back or branches too widely"
  | "relation is excluded"
  | "no usable label"
  | "changes with time"
  | "unsure middle step"
  | "several answers"
  | "may have other answers"
  | "nothing is surely false"
  | "too few wrong answers"
  | "answer dominates its relation"
  | "ambiguous name"
  | "no fluent wording"
  | "gives its answer away";

/** With more subjects than this having several values, a relation is many-valued: it reads "a child of", and may lack some. */
export const OFTEN_SEVERAL = 0.1;
