import { chainKey, expectedChoices } from "../../libs/domain/question.ts";
import { questionTypes } from "../../libs/domain/words.ts";
import { invalid } from "../../libs/errors.ts";
import { Ask } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { ChainService } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import {
  type Order as OrderMessage,
  QuestionService,
} from "../../libs/proto/halluhunter/question_gen/v1/question_gen_pb.ts";
import { Random } from "../../libs/random.ts";
import { type Client, implement } from "../../libs/rpc/route.ts";
import { checkBatch, oneOf } from "../../libs/rpc/validate.ts";
import type { Service } from "../../libs/service.ts";
import { NO_TOPIC } from "./prompts.ts";
import { makeQuestion, type Order, TEMPLATES_VERSION, wrongAnswersNeeded } from "./question.ts";

export interface QuestionGenDependencies {
  chains: Client<typeof ChainService>;
}

function readOrder({ facts, type, ask, expected, topicName }: OrderMessage, seed: string): Order {
  if (!questionTypes.word(type)) throw invalid("Each order needs a type: yes-no, mc or wh.");
  const choices = expectedChoices(type);
  return {
    type,
    ask: ask === Ask.SUBJECT ? ask : Ask.OBJECT,
    expected: expected
      ? oneOf("expected", expected, choices)
      : choices[new Random(seed, chainKey(facts)).below(choices.length)]!,
    topicName: topicName || NO_TOPIC,
  };
}

export function createQuestionGen({ chains }: QuestionGenDependencies): Service {
  const route = implement(QuestionService, {
    async makeQuestions({ graph, orders: messages, seed }, options) {
      checkBatch("orders", messages);
      const orders = messages.map((message) => readOrder(message, seed));
      const lookUps = orders.map((order, i) => ({
        facts: messages[i]!.facts,
        ask: order.ask,
        wrongAnswers: wrongAnswersNeeded(order),
        seed: `${seed}/${order.type}`,
      }));
      const { truths } = await chains.lookUpChains({ graph, lookUps }, options);
      const made = orders.map((order, i) => makeQuestion(order, truths[i]!));
      return {
        made: made.map((value) => ({
          result:
            typeof value === "string" ? { case: "skipped" as const, value } : { case: "question" as const, value },
        })),
      };
    },

    getTemplates: async () => ({ version: TEMPLATES_VERSION }),
  });
  return { routes: [route] };
}
