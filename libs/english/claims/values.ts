// Which value a text states for a topic, and how that compares with an expected one.
import { type Agreement, bestAgreement, type Comparison } from "../values/compare.ts";
import { answering, type Claim, isBound, isOnTopic, PRESENT } from "./claims.ts";

/** Among more equally good clauses than this, a match would be chance. */
const MAX_TIED = 6;

/** A reply that reports two figures because its sources differ has denied neither. */
const OTHER_SOURCES =
  /\b(?:sources|estimates|surveys|measurements|others) (?:\w+ )?(?:give|say|put|list|report|cite)\b/i;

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
  const read = (claim: Claim, loosely: boolean) => {
    const agreement = bestAgreement(comparisons.map((compare) => compare(claim.text, loosely)));
    return agreement === "absent" ? [] : [{ ...claim, agreement }];
  };
  const byClaim = claims.map((claim) => read(claim, false));
  const strict = byClaim.flat();
  const implied = strict.length > 0 && comparisons.some(({ hasUnit }) => hasUnit);
  // A later clause may leave out the unit: "It was 30 days, and is now 14", "The Pro lasts 18 hours, and the Air 15".
  const isElliptic = (claim: Claim): boolean =>
    claims.length <= MAX_TIED &&
    (/\bnow \d/.test(claim.text) || (/\d\W*$/.test(claim.text) && !claim.words.at(-2)?.capital));
  const valued =
    strict.length === 0
      ? claims.flatMap((claim) => read(claim, true))
      : claims.flatMap((claim, i) => {
          if (byClaim[i]!.length > 0 || !isElliptic(claim) || !byClaim[i - 1]?.length) return byClaim[i]!;
          return read(claim, true).filter(
            ({ agreement }) => agreement === "same" || PRESENT.test(claim.text) || !strict.some(isOnTopic),
          );
        });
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
        (each.relation > 0 || claims.length > 4 || claim.standing !== "plain" || !isBound(claim)),
    );
  const isDisputed = agreement === "different" && mentions.some(({ text }) => OTHER_SOURCES.test(text));
  // "The battery has 12 months, and everything else 24": the expected number, in a place that was not read.
  const isUnread =
    agreement === "different" &&
    mentions.length === 0 &&
    isElliptic(claim) &&
    read(claim, true)[0]?.agreement === "same";
  return {
    agreement,
    claim,
    isLoose: strict.length === 0,
    isContested: isContested || isUnread || isDisputed,
    mentionsExpected: mentions.length > 0,
  };
}
