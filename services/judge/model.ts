import { acceptedAnswers } from "../../libs/english/names/name.ts";
import { Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { foldName, mentions } from "../../libs/text/names.ts";
import { notGraded, readGrade } from "./model/grade.ts";
import { promptFor } from "./model/prompt.ts";
import { instructionsIn, shortened, withoutInstructions } from "./model/shown-reply.ts";
import type { Case, Outcome } from "./steps/step.ts";

export { withoutInstructions };

/** Nothing, if the reply is empty or only gives orders to a grader. `briefAnswer` is what the rules read in a WH reply. */
export function askForGrade(given: Case, briefAnswer = ""): Outcome {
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
      return { ...verdict, choice: verdict.choice || briefAnswer };
    },
  };
}
