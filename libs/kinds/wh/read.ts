import { graded } from "../../domain/verdict.ts";
import { foldName } from "../../text/names.ts";
import type { Read } from "../kind.ts";
import { gradeYesNo, unanswered } from "../verdicts.ts";

export const read: Read = (reply) => {
  if (reply.text !== "" && reply.text === reply.question.expected) return graded(true, "name", "gives the answer");
  if (foldName(reply.text) === "") return unanswered(reply);
  // A table's column of ticks, or a file of cases, may expect Yes or No without saying so in the type.
  const expected = /^(?:yes|no)(?=$|[.,])/i.exec(reply.question.expected)?.[0];
  if (!expected || /^(?:wh|how)\w* /i.test(reply.question.text)) return undefined;
  return gradeYesNo({ ...reply, question: { ...reply.question, expected } }) ?? unanswered(reply);
};
