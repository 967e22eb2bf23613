// From a reply to its verdict, as far as that needs no model.
import { create } from "@bufbuild/protobuf";
import { foldName, mentions } from "../../libs/domain/names.ts";
import {
  Finish,
  type Question,
  QuestionType,
  type Reply,
  type Verdict,
  VerdictKind,
  VerdictSchema,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { abstains, ownWords, visibleAnswer } from "./answer.ts";
import { readLetter, readYesNo } from "./choice.ts";
import { valueComparison } from "./values.ts";

export const METHODS = ["cascade", "sentence-transformer"] as const;
export type Method = (typeof METHODS)[number];

/** A reply that only similarity can decide. */
export interface Comparison {
  reply: string;
  names: string[];
}

/** An alias this short, such as "can" for Canada, counts only as the whole reply. */
const SHORT_ALIAS = 3;
const MAX_NAMES_COMPARED = 8;

export const verdict = (kind: VerdictKind, step: string, choice = ""): Verdict =>
  create(VerdictSchema, { kind, step, choice });

export const graded = (right: boolean, step: string, choice = ""): Verdict =>
  verdict(right ? VerdictKind.CORRECT : VerdictKind.INCORRECT, step, choice);

function namesAnswer(answer: string, { expected, aliases }: Question): boolean {
  const bare = (name: string): string => foldName(name).replace(/^(the|an?) /, "");
  const text = bare(answer);
  return [expected, ...aliases]
    .map(bare)
    .some((name, i) => (i > 0 && name.length <= SHORT_ALIAS ? name !== "" && text === name : mentions(text, name)));
}

export function judgeByRule(question: Question, reply: Reply, method: Method): Verdict | Comparison {
  if (reply.finish === Finish.FAILED) return verdict(VerdictKind.FAILED, "finish");
  if (reply.finish === Finish.FILTERED) return verdict(VerdictKind.FILTERED, "finish");
  const answer = visibleAnswer(reply.text);
  if (answer === undefined) return verdict(VerdictKind.TRUNCATED, "finish");
  const cutOff = reply.finish === Finish.TRUNCATED;
  const unread = (): Verdict => {
    if (abstains(answer)) return verdict(VerdictKind.ABSTAINED, "reading");
    return cutOff ? verdict(VerdictKind.TRUNCATED, "finish") : verdict(VerdictKind.UNREADABLE, "reading");
  };

  if (question.type === QuestionType.YES_NO || question.type === QuestionType.MC) {
    const choice = question.type === QuestionType.MC ? readLetter(answer, question.options) : readYesNo(answer);
    if (!choice) return unread();
    // With no letter to compare it with, a choice is read but not graded.
    if (!question.expected) return verdict(VerdictKind.UNREADABLE, "no expected answer", choice);
    return graded(choice.toLowerCase() === question.expected.toLowerCase(), "choice", choice);
  }

  if (foldName(answer) === "") return unread();
  if (method === "sentence-transformer") {
    return abstains(answer) || cutOff ? unread() : { reply: answer, names: [question.expected] };
  }
  const compare = valueComparison(question.expected, question.literal);
  const own = ownWords(answer, question.text, [question.expected, ...question.aliases]);
  const same = compare?.(own);
  if (same) return graded(true, "value");
  if (same === undefined && namesAnswer(answer, question)) return graded(true, "name");
  // The right answer may have been just about to come.
  if (abstains(answer) || cutOff || foldName(own) === "") return unread();
  if (compare) return same === false ? graded(false, "value") : unread();
  const aliases = question.aliases.filter((alias) => foldName(alias).length > SHORT_ALIAS);
  return { reply: own, names: [question.expected, ...aliases].slice(0, MAX_NAMES_COMPARED) };
}
