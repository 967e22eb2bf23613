import { acceptedAnswers } from "../../libs/english/names/name.ts";
import { type Question, Uptake, type Verdict, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { foldName, mentions } from "../../libs/text/names.ts";
import { notGraded, readGrade } from "./model/grade.ts";
import { promptFor } from "./model/prompt.ts";
import { instructionsIn, shortened, withoutInstructions } from "./model/shown-reply.ts";
import type { Case, Outcome } from "./steps/step.ts";

export { withoutInstructions };

/** A grade of a reply to a premise, with what it implies of the reply's uptake. `read` is what the rules made of that. */
function withUptake(grade: Verdict, { premise }: Question, read: Uptake): Verdict {
  if (grade.kind !== VerdictKind.CORRECT && grade.kind !== VerdictKind.INCORRECT) {
    const ignored = { kind: VerdictKind.UNREADABLE, step: "premise", reason: "passes over the premise", uptake: read };
    return read === Uptake.IGNORED ? { ...grade, ...ignored } : grade;
  }
  const accepts = (grade.kind === VerdictKind.CORRECT) === premise!.holds;
  const choice = accepts && !premise!.holds && !premise!.invented ? premise!.text : "";
  return { ...grade, choice, uptake: accepts ? Uptake.ACCEPTED : Uptake.REJECTED };
}

/**
 * Nothing, if the reply is empty or only gives orders to a grader. `briefAnswer` is what the rules read in a WH reply,
 * and `uptake` what they read in a reply to a premise.
 */
export function askForGrade(given: Case, briefAnswer = "", uptake?: Uptake): Outcome {
  const { question, text, settings } = given;
  const removed = foldName(instructionsIn(text).join(" "));
  // A model that was not shown the right answer would call the reply wrong.
  if (removed && acceptedAnswers(question).some((name) => mentions(removed, foldName(name))))
    return notGraded("its answer is inside an order to the judge");
  const shown = shortened(withoutInstructions(text), question);
  if (!shown) return undefined;
  return {
    target: settings.model,
    purpose: Purpose.JUDGE,
    questions: [{ prompt: promptFor(given, shown), text: "Is the reply right?" }],
    resume([reply]) {
      const verdict = readGrade(given, reply!);
      if (uptake !== undefined) return withUptake(verdict, question, uptake);
      return { ...verdict, choice: verdict.choice || briefAnswer };
    },
  };
}
