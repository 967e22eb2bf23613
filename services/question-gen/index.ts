import { chainKey } from "../../libs/domain/question.ts";
import { Lexicon } from "../../libs/english/wording/lexicon.ts";
import { WORDINGS } from "../../libs/english/wording/wording.ts";
import { invalid } from "../../libs/errors.ts";
import type { Skip } from "../../libs/fairness/facts.ts";
import { expectedChoices, findKind, KINDS } from "../../libs/kinds/index.ts";
import type { Make } from "../../libs/kinds/kind.ts";
import type { QuestionSpec } from "../../libs/kinds/make.ts";
import { makeQuestion, TEMPLATES_VERSION } from "../../libs/kinds/make.ts";
import { Ask, type Question } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { Chain, ChainService, LookUp } from "../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import {
  type Made,
  type MakeQuestionsRequest,
  type Order as OrderMessage,
  QuestionService,
  RewriteService,
} from "../../libs/proto/halluhunter/question_gen/v1/question_gen_pb.ts";
import { type LedgerService, Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { Random } from "../../libs/random.ts";
import { type CallOptions, type Client, implement, MODEL_DEADLINE_MS } from "../../libs/rpc/route.ts";
import { checkBatch, inRange, MAX_BATCH, oneOf } from "../../libs/rpc/validate.ts";
import type { Service } from "../../libs/service.ts";
import { rewritePrompt, rewritten } from "./rewrite.ts";
import { readSettings } from "./settings.ts";
import { survey } from "./survey.ts";

export interface QuestionGenDependencies {
  chains: Client<typeof ChainService>;
  ledger: Client<typeof LedgerService>;
}

function readOrder(
  { facts, type, ask, expected, topicName, refutable, wording }: OrderMessage,
  seed: string,
  makers: Make[],
  customerWords: boolean,
): QuestionSpec {
  const kind = findKind(type);
  if (!kind) throw invalid(`Each order needs a type: ${KINDS.map(({ name }) => name).join(", ")}.`);
  const choices = expectedChoices(type);
  return {
    kind,
    make: makers[KINDS.indexOf(kind)]!,
    ask: ask === Ask.SUBJECT ? ask : Ask.OBJECT,
    expected: expected
      ? oneOf("expected", expected, choices)
      : choices[new Random(seed, chainKey(facts)).below(choices.length)]!,
    topicName: topicName || "general knowledge",
    refutable,
    wording: !customerWords
      ? undefined
      : wording
        ? oneOf("wording", wording, WORDINGS)
        : WORDINGS[new Random(seed, `${type}/${chainKey(facts)}`).below(WORDINGS.length)],
  };
}

export function createQuestionGen({ chains, ledger }: QuestionGenDependencies): Service {
  async function make(
    request: Omit<MakeQuestionsRequest, "$typeName">,
    options: CallOptions,
  ): Promise<(Question | Skip)[]> {
    const { graph, seed } = request;
    checkBatch("orders", request.orders);
    const settings = readSettings(request.settings);
    const makers = await Promise.all(KINDS.map(async (kind) => (await kind.maker()).make));
    const orders = request.orders.map((message) => readOrder(message, seed, makers, settings.customerWords));
    const despiteSkip = Object.keys(settings.templates).length > 0;
    const lookUps = orders.map(
      (order, i): LookUp => ({
        $typeName: "halluhunter.kg.v1.LookUp",
        facts: request.orders[i]!.facts,
        ask: order.ask,
        wrongAnswers: order.kind.needs(order).wrongAnswers,
        inventedName: order.kind.needs(order).inventedName ?? false,
        wrongAnswer: request.orders[i]!.wrongAnswer,
        despiteSkip,
        withAliases: order.wording === "alias",
        seed: `${seed}/${order.kind.type}`,
      }),
    );
    const { fairness, distractors } = settings;
    const { truths } = await chains.lookUpChains({ graph, lookUps, fairness, distractors }, options);
    const lexicon = new Lexicon(settings);
    return orders.map((order, i) => makeQuestion(order, truths[i]!, settings, lexicon));
  }

  const questions = implement(QuestionService, {
    makeQuestions: async (request, options) => ({
      made: (await make(request, options)).map(
        (value): Made => ({
          $typeName: "halluhunter.question_gen.v1.Made",
          result: typeof value === "string" ? { case: "skipped", value } : { case: "question", value },
        }),
      ),
    }),

    getTemplates: async ({ settings }) => ({ version: TEMPLATES_VERSION, settings: readSettings(settings) }),

    async surveyGraph({ graph, settings, facts }, options) {
      const wanted = inRange("facts", facts || 500, 1, 100_000);
      async function* pages(): AsyncIterable<Chain[]> {
        for (let offset = 0, more = true; more && offset < wanted; offset += MAX_BATCH) {
          const draws = [{ seed: "survey", offset, count: Math.min(MAX_BATCH, wanted - offset) }];
          const [page] = (await chains.drawChains({ graph, draws }, options)).pages;
          more = page!.more;
          yield page!.chains;
        }
      }
      return survey(pages(), (orders) => make({ graph, settings, orders, seed: "survey" }, options));
    },
  });

  const rewrites = implement(RewriteService, {
    async rewriteQuestions({ huntId, rewriter, questions: given }, options) {
      checkBatch("questions", given);
      const asked = given.map((question) => ({ ...question, prompt: rewritePrompt(question) }));
      const request = { huntId, target: rewriter, questions: asked, purpose: Purpose.REWRITE };
      const { replies } = await ledger.complete(request, { ...options, timeoutMs: MODEL_DEADLINE_MS });
      return { questions: given.map((question, i) => rewritten(question, replies[i]!)) };
    },
  });
  return { routes: [questions, rewrites] };
}
