import { doubtsExistence } from "../../english/reading/disagreement.ts";
import { sentencesOf } from "../../english/reading/visible.ts";
import { foldName, mentions } from "../../text/names.ts";
import type { Read, VisibleReply } from "../kind.ts";
import { gradeInvented } from "../uptake.ts";
import { abstention } from "../verdicts.ts";
import { read as readAnswer } from "../wh/read.ts";

/** "There is no Glide S3, but the S2 costs $199" refuses. Its figure is no answer. */
function deniesSubject({ question: { premise, expected, literal }, text }: VisibleReply): boolean {
  const isOfIt = (sentence: string): boolean =>
    sentence === text || /\bsuch\b/.test(sentence) || mentions(foldName(sentence), foldName(premise!.text));
  const denies = sentencesOf(text)
    .slice(0, 2)
    .some((sentence) => isOfIt(sentence) && doubtsExistence(sentence));
  return denies && !mentions(foldName(text), foldName(literal?.value ?? expected));
}

export const read: Read = (reply) => {
  if (!reply.question.premise?.holds) return gradeInvented(reply);
  return readAnswer(reply) ?? (deniesSubject(reply) ? abstention(reply) : undefined);
};
