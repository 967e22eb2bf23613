// The value that a question puts forward, and the choice among ways to say it.
import { create } from "@bufbuild/protobuf";
import { optionOf } from "../english/wording/names.ts";
import type { Draft } from "../fairness/question.ts";
import { type Premise, PremiseSchema } from "../proto/halluhunter/common/v1/record_pb.ts";
import type { Node } from "../proto/halluhunter/kg/v1/chain_pb.ts";
import { Random } from "../random.ts";
import { isTwin } from "./premises.ts";

/** `shown` is empty when nothing is surely false, which the rules of fairness then report. */
export function putForward({ expected, answer, truth }: Draft): { shown: Node[]; premise?: Premise } {
  const holds = isTwin({ expected });
  const value = holds ? answer : truth.wrongAnswers[0];
  if (!value) return { shown: [] };
  const { aliases, literal } = value;
  return { shown: [value], premise: create(PremiseSchema, { text: optionOf(value), aliases, literal, holds }) };
}

/** One of the wordings, with `words` in place of its "{}". It goes by the fact alone, so it never marks a twin. */
export function wordingFor({ given, answer }: Draft, wordings: string[], words: string): string {
  return wordings[new Random(given.id, answer.id).below(wordings.length)]!.replace("{}", () => words);
}
