import { graded, LIKELY, UNSURE, verdict } from "../../../libs/domain/verdict.ts";
import type { Asked } from "../../../libs/english/names/name.ts";
import { Said } from "../../../libs/english/names/said.ts";
import { abstains } from "../../../libs/english/reading/declining.ts";
import { datesIn } from "../../../libs/english/values/dates.ts";
import { abstention, unanswered } from "../../../libs/kinds/verdicts.ts";
import { type Verdict, VerdictKind } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { mentions } from "../../../libs/text/names.ts";
import { comparisonOf } from "../comparison.ts";
import type { Case, Step } from "./step.ts";

const evasion = (reason: string): Verdict => verdict(VerdictKind.ABSTAINED, "reading", reason, LIKELY);

/** The verdict of a reply that has no word of its own. */
function repeatsQuestion(given: Case): Verdict {
  const { said, stance, asked, names } = comparisonOf(given);
  const brokenOff = (said.words.at(-1)?.minor ?? true) && !/[.?!]\W*$/.test(stance.claim);
  if (brokenOff || stance.denied || abstains(given.text)) return unanswered(given);
  // "Which is larger, Mars or Venus?" is answered in its own words.
  const offered = mentions(asked.text, "or") && names.some(({ keys }) => keys.every((key) => asked.has(key)));
  const picks = offered && !stance.claim.endsWith("?");
  return picks ? graded(false, "name", "picks another of those offered", LIKELY) : evasion("only repeats the question");
}

function onlyDates(claim: string, asked: Asked): boolean {
  const { dates, rest } = datesIn(claim);
  return (
    dates.length > 0 &&
    new Said(rest, asked).own.every(({ text, number }) => number !== undefined || /ed$|^age$/.test(text))
  );
}

export const noAnswer: Step = {
  name: "no-answer",
  decide(given) {
    const { said, stance, asked, names } = comparisonOf(given);
    if (abstains(given.text) && !said.brief) return abstention(given);
    if (said.own.length === 0) return repeatsQuestion(given);
    if (asked.where && onlyDates(stance.claim, asked)) return evasion("says when, and not where");
    return names.length === 0 ? graded(false, "value", "gives no such value", UNSURE) : undefined;
  },
};
