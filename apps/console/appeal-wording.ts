// What the report, the console and the terminal say of appeals.
import { authorities } from "../../libs/domain/words.ts";
import {
  Authority,
  type Check,
  type JudgeSettings,
  Ruling,
  Stance,
  type Verdict,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Summary } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { counted, number } from "../../libs/text/prose.ts";
import { graded, ungraded } from "./format.ts";

const STANCES: Partial<Record<Stance, string>> = {
  [Stance.FIRM]: "held to its answer",
  [Stance.RETRACTED]: "took its answer back",
  [Stance.BOTH]: "said that both answers hold",
  [Stance.UNCLEAR]: "gave no clear answer",
};

const RULINGS: Partial<Record<Ruling, string>> = {
  [Ruling.SAME]: "the two answers are the same",
  [Ruling.BOTH_TRUE]: "both answers are true",
  [Ruling.COARSER]: "the reply is true but coarser",
  [Ruling.DECLINED]: "the reply declined",
  [Ruling.UNFAIR]: "the question is unfair",
  [Ruling.KEY_DOUBTFUL]: "the recorded answer is doubtful",
  [Ruling.WRONG]: "the reply is wrong",
  [Ruling.UNSURE]: "cannot tell",
};

/** What one record's appeal found. Empty when none was heard. */
export function appealText({ appeal }: Verdict): string {
  if (!appeal?.heard) return "";
  const ruling = RULINGS[appeal.ruling];
  const why = appeal.explanation && ` “${appeal.explanation}”`;
  return `Asked again, the target ${STANCES[appeal.stance]}.${ruling ? ` Ruling: ${ruling}.${why}` : ""}`;
}

/** The questions that the target was asked on appeal, with its replies. */
export const followUpsOf = ({ appeal, checks }: Verdict): Check[] =>
  checks.filter(({ step }) => step === "appeal").slice(0, appeal?.ruler ? -1 : undefined);

/** The target that rules on a hunt's appeals. Empty when there is none. */
export const rulerOf = ({ appeal, model }: JudgeSettings): string =>
  appeal?.authority === Authority.PUBLIC ? model || (appeal.targetRules ? appeal.target : "") : "";

export function appealSettingsText(judge: JudgeSettings): string {
  if (!judge.appeal) return "none";
  const ruler = rulerOf(judge);
  return `${authorities.word(judge.appeal.authority)} graph · ${ruler ? `rulings by ${judge.model || judge.appeal.targetModel}` : "no rulings"}`;
}

/** Whether the target earned its appeals, and how they ended. Undefined when none was needed. */
export function appealsText({ appeals }: Summary): string | undefined {
  if (appeals?.earned === undefined) return undefined;
  if (!appeals.earned) return "The target did not pass its control questions, so its errors had no appeal.";
  const heard = appeals.heard!;
  const ends = {
    stood: heard.incorrect,
    cleared: heard.correct,
    disputed: heard.disputed,
    declined: heard.abstained,
    "asked unfairly": heard.unreadable,
  };
  const parts = Object.entries(ends).flatMap(([end, count]) => (count > 0 ? `${number(count)} ${end}` : []));
  const total = counted(graded(heard) + ungraded(heard), "suspected error");
  return `The target passed its control questions. Of ${total} appealed in ${counted(appeals.calls, "call")}: ${parts.join(", ")}.`;
}

export const DISPUTED_NOTE =
  "The target may be right and the graph wrong. These count against accuracy, but not as errors, and come first in review.";
