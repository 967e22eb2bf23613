// The first step for every method: a reply's answer, or the verdict that it has without one.
import { foldName } from "../../../libs/domain/names.ts";
import {
  Finish,
  type Question,
  QuestionType,
  type Reply,
  type Verdict,
  VerdictKind,
} from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { graded, verdict } from "../verdict.ts";
import { readLetter, readYesNo } from "./choice.ts";
import { abstains } from "./stance.ts";
import { visibleAnswer } from "./visible.ts";

/** A WH reply that is yet to be graded. */
export interface Answer {
  question: Question;
  /** Without reasoning and markup. */
  text: string;
  cutOff: boolean;
}

export const abstention = (): Verdict => verdict(VerdictKind.ABSTAINED, "reading", "declines to answer");

/** The verdict of a reply in which no answer was found. */
export function unanswered({ text, cutOff }: Answer): Verdict {
  if (abstains(text)) return abstention();
  return cutOff
    ? verdict(VerdictKind.TRUNCATED, "finish", "cut off before a clear answer")
    : verdict(VerdictKind.UNREADABLE, "reading", "gives no one answer");
}

export function readReply(question: Question, reply: Reply): Verdict | Answer {
  if (reply.finish === Finish.FAILED) return verdict(VerdictKind.FAILED, "finish", "the call failed");
  if (reply.finish === Finish.FILTERED) return verdict(VerdictKind.FILTERED, "finish", "the provider withheld it");
  const text = visibleAnswer(reply.text);
  if (text === undefined) return verdict(VerdictKind.TRUNCATED, "finish", "cut off while reasoning");
  const answer = { question, text, cutOff: reply.finish === Finish.TRUNCATED };
  const { type, options, expected } = question;
  if (type !== QuestionType.YES_NO && type !== QuestionType.MC) {
    if (text !== "" && text === expected) return graded(true, "name", "gives the answer");
    return foldName(text) === "" ? unanswered(answer) : answer;
  }

  const choice = type === QuestionType.MC ? readLetter(text, options, answer.cutOff) : readYesNo(text);
  if (!choice) return unanswered(answer);
  // With no letter to compare it with, a choice is read but not graded.
  if (!expected) return { ...verdict(VerdictKind.UNREADABLE, "choice", "no expected answer"), choice };
  return { ...graded(choice.toLowerCase() === expected.toLowerCase(), "choice", `chose ${choice}`), choice };
}
