import { lazy } from "../../libs/async.ts";
import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { Fault, invalid, messageOf, unavailable } from "../../libs/errors.ts";
import { kindOf } from "../../libs/kinds/index.ts";
import type { Embedder } from "../../libs/models/sentence-embedder.ts";
import type { Verdict } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  GradingService,
  type JudgeRepliesRequest,
  JudgeService,
} from "../../libs/proto/halluhunter/judge/v1/judge_pb.ts";
import { AnswerService } from "../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { AppealService } from "../../libs/proto/halluhunter/kg/v1/appeal_pb.ts";
import { LedgerService, TargetService } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type CallOptions, createClients, implement, type Transport } from "../../libs/rpc/route.ts";
import { checkBatch } from "../../libs/rpc/validate.ts";
import type { Service } from "../../libs/service.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { Consumer } from "./consumer.ts";
import { Judge } from "./judge.ts";
import { completeSettings, readSettings } from "./settings.ts";

const EMBEDDING_METHODS = ["cascade", "word-embedding", "sentence-transformer"];

export interface JudgeDependencies {
  bus: Bus;
  /** The way to kg and the gateway, which are called only for settings that name a graph or a judge model. */
  transport: Transport;
  sentenceModel: string;
  loadEmbedder(model: string): Promise<Embedder>;
  log: Log;
}

export function createJudge({ bus, transport, sentenceModel, loadEmbedder, log }: JudgeDependencies): Service {
  const peers = createClients(
    { answers: AnswerService, appeals: AppealService, ledger: LedgerService, targets: TargetService },
    transport,
  );
  let loaded: Embedder | undefined;
  let loadFailure: Fault | undefined;
  const embedder = lazy(async () => {
    loaded = await loadEmbedder(sentenceModel).catch((error: unknown) => {
      const mend = "Name a folder that holds the embedding model with --sentence-model, or leave wh out of --types.";
      loadFailure = new Fault("failed_precondition", `${messageOf(error)} ${mend}`);
      throw loadFailure;
    });
    return loaded;
  });
  const judge = new Judge({ ...peers, embedder });

  async function judgeCases(
    request: Pick<JudgeRepliesRequest, "cases" | "settings">,
    huntId: string,
    options: CallOptions,
  ): Promise<{ verdicts: Verdict[] }> {
    checkBatch("cases", request.cases);
    // Only a hunt has appeals: it has a budget, and a ledger that keeps their replies.
    const given = request.settings && { ...request.settings, ...(!huntId && { appeal: undefined }) };
    const settings = readSettings(given, huntId !== "");
    const cases = request.cases.map(({ question, reply }, i) => {
      const { lineNeeds = ["gold"], hasTwins } = kindOf(question ?? { type: 0 });
      if (!question || !reply || (lineNeeds.includes("gold") && !question.expected))
        throw invalid(`cases[${i}] needs a reply, and a question with expected.`);
      if (hasTwins && !question.premise) throw invalid(`cases[${i}] needs a question with a premise.`);
      return { question, reply };
    });
    return { verdicts: await judge.finish(await judge.start(cases, settings, options), huntId, options) };
  }

  const routes = [
    implement(JudgeService, {
      judgeReplies: (request, options) => judgeCases(request, "", options),

      async prepareJudge(request) {
        const settings = completeSettings(request.settings);
        if (settings.model) await peers.targets.getTarget({ name: settings.model });
        if (request.loadModels && EMBEDDING_METHODS.includes(settings.method)) await embedder();
        return { settings, sentenceModel };
      },
    }),
    implement(GradingService, { gradeReplies: (request, options) => judgeCases(request, request.huntId, options) }),
  ];

  const consumer = new Consumer(bus, judge, log);
  let subscription: Subscription | undefined;
  return {
    routes,
    start() {
      subscription = bus.subscribe(topics.replies, "judge", (records) =>
        consumer.take(records).catch((error: unknown) => {
          // A model that will not load is an outage, and no fault of these replies.
          throw error === loadFailure ? unavailable("The embedding model", error) : error;
        }),
      );
    },
    async stop() {
      await subscription?.stop();
      consumer.stop();
      await loaded?.close();
    },
  };
}
