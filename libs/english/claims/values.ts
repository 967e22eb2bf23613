// Which value a text states for a topic, and how that compares with an expected one.
import { type Agreement, bestAgreement, type Comparison } from "../values/compare.ts";
import { answering, type Claim, isOnTopic } from "./claims.ts";

/** Among more equally good clauses than this, a match would be chance. */
const MAX_TIED = 6;

export interface StatedValue {
  agreement: Agreement;
  /** The clause that states it. */
  claim: Claim;
  /** Whether the expected value stands elsewhere in the text, where it is not claimed for the topic. */
  mentionsExpected: boolean;
  /** Whether the number is an unlikely answer, such as a year where a count was asked for. */
  isLoose: boolean;
  /** Whether a clause with the expected value fits the topic nearly as well as the one that was picked. */
  isContested: boolean;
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
  // In "It was 30 days, and is now 14" the unit is left out where it matters.
  const isElliptic =
    strict.length === 1 && strict[0]!.standing !== "plain" && claims.some(({ text }) => /\bnow \d/.test(text));
  const valued = strict.length > 0 && !isElliptic ? strict : read(true);
  if (valued.length === 0) return undefined;
  const answers = answering(valued, implied).slice(0, MAX_TIED);
  const agreement = bestAgreement(answers.map((claim) => claim.agreement));
  const claim = answers.find((each) => each.agreement === agreement) ?? valued[0]!;
  const mentions = valued.filter(
    (each) => each.agreement === "same" || each.agreement === "coarser" || (each.agreement === "vague" && !implied),
  );
  const isContested =
    agreement === "different" &&
    (!claim.concludes || claims.length > 4) &&
    mentions.some(
      (each) =>
        isOnTopic(each) &&
        each.standing === "plain" &&
        each.about !== "other" &&
        claim.relation - each.relation < 2 &&
        (!claim.concludes || each.relation >= claim.relation) &&
        (each.relation > 0 || claims.length > 4),
    );
  return { agreement, claim, isLoose: strict.length === 0, isContested, mentionsExpected: mentions.length > 0 };
}
