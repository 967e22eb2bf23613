// How a reply's value can agree with the expected one.

/** `vague` agrees with the answer but says too little, or cannot be converted. `absent` holds no such value. */
export type Agreement = "same" | "coarser" | "vague" | "different" | "absent";

export interface Comparison {
  /** `loosely` also reads numbers that are unlikely to be the answer, for a reply that has no other. */
  (claim: string, loosely?: boolean): Agreement;
  hasUnit?: boolean;
}

/** The share by which a measurement may be off. */
export interface Tolerances {
  tolerance: number;
  /** By a relation's folded id or label. */
  relationTolerances: ReadonlyMap<string, number>;
}

/** A value that is stated outright outweighs one that merely does not clash. */
const PRECEDENCE: Agreement[] = ["same", "coarser", "vague", "different"];

export const bestAgreement = (all: Agreement[]): Agreement => PRECEDENCE.find((each) => all.includes(each)) ?? "absent";
