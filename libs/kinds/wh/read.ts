import { graded } from "../../domain/verdict.ts";
import { foldName, mentions } from "../../text/names.ts";
import type { Read } from "../kind.ts";
import { gradeYesNo, isBlank, unanswered } from "../verdicts.ts";

export const read: Read = (reply) => {
  if (reply.text !== "" && reply.text === reply.question.expected) return graded(true, "name", "gives the answer");
  if (isBlank(reply)) return unanswered(reply);
  // A table's column of ticks, or a file of cases, may expect Yes or No without saying so in the type.
  const gold = reply.question.expected.replace(/^[✓✔☑✅]\ufe0f?$/u, "Yes").replace(/^[✗✘✕❌]$/u, "No");
  const expected = /^(?:yes|no)(?=$|[.,])/i.exec(gold)?.[0];
  if (!expected) return undefined;
  const isOpen = /^(?:wh|how)\w* /i.test(reply.question.text);
  const isBare = /^[^\s.]+(?: [^\s.]+){0,3}$/.test(reply.text);
  // "No" is also the symbol of nobelium, and Yes a band.
  if (isOpen && gold === reply.question.expected && mentions(foldName(reply.text), foldName(gold))) return undefined;
  return (
    gradeYesNo({ ...reply, question: { ...reply.question, expected } }) ??
    (isOpen || isBare ? undefined : unanswered(reply))
  );
};
