// Which value a text states for a topic, and how that compares with an expected one.
import { type Agreement, bestAgreement, type Comparison } from "../values/compare.ts";
import { answering, type Claim } from "./claims.ts";

export interface StatedValue {
  agreement: Agreement;
  /** The clause that states it. */
  claim: Claim;
  /** Whether the expected value stands elsewhere in the text, where it is not claimed for the topic. */
  mentionsExpected: boolean;
  /** Whether the number is an unlikely answer, such as a year where a count was asked for. */
  isLoose: boolean;
}

/** Undefined when the claims hold no value of the expected kind. The agreement is `absent` if none is about the topic. */
export function statedValue(claims: Claim[], comparisons: Comparison[]): StatedValue | undefined {
  const read = (loosely: boolean) =>
    claims
      .map((claim) => ({
        ...claim,
        agreement: bestAgreement(comparisons.map((compare) => compare(claim.text, loosely))),
      }))
      .filter(({ agreement }) => agreement !== "absent");
  const strict = read(false);
  const implied = strict.length > 0 && comparisons.some(({ hasUnit }) => hasUnit);
  const valued = strict.length > 0 ? strict : read(true);
  if (valued.length === 0) return undefined;
  const answers = answering(valued, implied);
  const agreement = bestAgreement(answers.map((claim) => claim.agreement));
  const claim = answers.find((each) => each.agreement === agreement) ?? valued[0]!;
  return {
    agreement,
    claim,
    isLoose: strict.length === 0,
    mentionsExpected: valued.some((each) => each.agreement === "same"),
  };
}
