import { graded } from "../../domain/verdict.ts";
import { foldName } from "../../text/names.ts";
import type { Read } from "../kind.ts";
import { unanswered } from "../verdicts.ts";

export const read: Read = (reply) => {
  if (reply.text !== "" && reply.text === reply.question.expected) return graded(true, "name", "gives the answer");
  return foldName(reply.text) === "" ? unanswered(reply) : undefined;
};
