import type { MessageInitShape } from "@bufbuild/protobuf";
import { sum } from "../../../libs/collections.ts";
import { isOpenEnded } from "../../../libs/kinds/index.ts";
import type { Question } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  type EstimateCallsResponseSchema,
  Purpose,
} from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { asSent, isApplication, modelOf } from "../targets/definition.ts";
import { presetOf } from "../targets/presets.ts";
import type { TargetDefinition } from "../targets/target.ts";
import { costOf, promptTokens, tokensIn } from "./price.ts";

/** Tokens of a word or a letter, of a phrase, and of the few sentences that a plain question brings. */
const [CHOICE, PHRASE, SENTENCES] = [3, 8, 60];
/** About what the instructions of a rewrite, a grade and a ruling add to a question. */
const [REWRITING, JUDGING, RULING] = [45, 400, 400];
/** Tokens of a grade with its quote. */
const GRADE = 30;
/** A reader's reply as a share of its prompt, averaged over the calls that extract facts and those that check them. */
const READER_SHARE = 0.4;

function tokensOf(definition: TargetDefinition, purpose: Purpose, question: Question): [input: number, output: number] {
  const { text } = question;
  if (purpose === Purpose.REWRITE) return [promptTokens(definition, text) + REWRITING, tokensIn(text)];
  if (purpose === Purpose.IMPORT)
    return [promptTokens(definition, question.prompt), Math.ceil(tokensIn(question.prompt) * READER_SHARE)];
  if (purpose === Purpose.JUDGE) return [promptTokens(definition, text) + JUDGING, GRADE];
  if (purpose === Purpose.RULING) return [promptTokens(definition, text) + RULING, SENTENCES / 2];
  const { prompt } = asSent(definition, question);
  const brief = purpose === Purpose.TARGET && isOpenEnded(question) ? PHRASE : CHOICE;
  return [promptTokens(definition, prompt), prompt === question.prompt ? brief : SENTENCES];
}

/** Whether max-tokens bounds all the output that is billed. An application is never sent it. */
function limitsThinking(definition: TargetDefinition): boolean {
  if (definition.kind !== "endpoint") return !isApplication(definition);
  const { maxTokensField, body } = definition;
  return (
    !presetOf(definition)?.thinksPastMaxTokens ||
    maxTokensField === "max_completion_tokens" ||
    body?.enable_thinking === false
  );
}

export function estimateCalls(
  definition: TargetDefinition,
  purpose: Purpose,
  questions: Question[],
): MessageInitShape<typeof EstimateCallsResponseSchema> {
  const { maxTokens } = definition;
  const calls = questions.length;
  const tokens = questions.map((question) => tokensOf(definition, purpose, question));
  const input = sum(tokens.map(([each]) => each));
  const output = sum(tokens.map(([, each]) => Math.min(each, maxTokens ?? each)));
  return {
    model: modelOf(definition),
    application: isApplication(definition),
    prompts: questions.map((question) => asSent(definition, question).prompt),
    inputTokens: BigInt(input),
    outputTokens: BigInt(output),
    cost: costOf(definition, calls, input, output),
    costAtMaxTokens:
      maxTokens && limitsThinking(definition) ? costOf(definition, calls, input, calls * maxTokens) : undefined,
  };
}
