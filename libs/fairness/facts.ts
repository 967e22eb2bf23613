// Graphs are incomplete, so one recorded value may not be the only one. How likely that is shows in the share of a
// relation's subjects that have several.
import type { Curated } from "../english/wording/relations.ts";
import { Fairness } from "../proto/halluhunter/common/v1/settings_pb.ts";
import { Cardinality } from "../proto/halluhunter/kg/v1/chain_pb.ts";

/** The greatest such share at which the graph's values are taken to be all there are. */
interface Limits {
  /** For the answer of a WH question. */
  answer: number;
  /** For a step in the middle of a chain. */
  hop: number;
  /** For calling another value false. */
  falsehood: number;
}

function limitsOf(fairness: Fairness): Limits {
  if (fairness === Fairness.STRICT) return { answer: 0.02, hop: 0.02, falsehood: 0.1 };
  return { answer: 0.1, hop: 0.3, falsehood: 1 };
}

/** What the graph records of one step of a chain. `Hop` in chain.proto explains each field. */
export interface Recorded {
  cardinality: Cardinality;
  severalObjects: number;
  complete: boolean;
  values: number;
  allKnown: boolean;
  lacksValues: boolean;
}

/** A source that has been read whole may still be incomplete itself, so it earns only this much more trust. */
const ALL_KNOWN_TRUST = 2;

// kg filters its draws by the next three rules, and question-gen checks whole chains by them.

/** Whether a step's recorded values can be taken for all its values, as a WH answer or inside a chain. */
export function isClosed(
  step: Recorded,
  { values, changes }: Curated,
  fairness: Fairness,
  use: "answer" | "hop",
): boolean {
  const { severalObjects, allKnown, cardinality } = step;
  if (step.lacksValues) return false;
  if (step.complete || fairness === Fairness.LENIENT) return true;
  if (cardinality === Cardinality.OPEN) return false;
  if (cardinality === Cardinality.FEW && !allKnown) return false;
  if (cardinality === Cardinality.ROUGHLY_ONE && use === "answer") return false;
  // A graph that records some second spouses has the famous ones, and lacks the rest.
  if (values !== undefined || (changes && severalObjects > 0 && !allKnown)) return false;
  return step.values === 1 && severalObjects <= limitsOf(fairness)[use] * (allKnown ? ALL_KNOWN_TRUST : 1);
}

/** Whether a chain can go on from a step. */
export const leadsOn = (step: Recorded, curated: Curated, fairness: Fairness, use: "answer" | "hop" = "hop"): boolean =>
  isClosed(step, curated, fairness, use) && (fairness === Fairness.LENIENT || step.complete || !curated.category);

/** Whether a value that a step does not reach can be called false. */
export function isRefutable(step: Recorded, fairness: Fairness): boolean {
  if (step.lacksValues) return false;
  return (
    step.complete ||
    fairness === Fairness.LENIENT ||
    (step.cardinality !== Cardinality.OPEN && step.severalObjects <= limitsOf(fairness).falsehood)
  );
}

/** Why a chain makes no fair question. */
export type Skip =
  | "doubles back or branches too widely"
  | "relation is excluded"
  | "can be answered without every hop"
  | "identifier or code"
  | "bookkeeping"
  | "statement about a class"
  | "vague relation"
  | "seldom asked"
  | "figure has no one value"
  | "sources may disagree"
  | "answer could be broader or narrower"
  | "no usable label"
  | "relation does not suit its subject"
  | "changes with time"
  | "unsure middle step"
  | "several answers"
  | "may have other answers"
  | "nothing is surely false"
  | "too few wrong answers"
  | "answer dominates its relation"
  | "ambiguous name"
  | "value is yes or no"
  | "needs one fact, asked for its object"
  | "the graph may not list all of this type"
  | "no fluent wording"
  | "gives its answer away";
