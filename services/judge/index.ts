import { lazy } from "../../libs/async.ts";
import type { Bus, Subscription } from "../../libs/bus/bus.ts";
import { topics } from "../../libs/bus/topics.ts";
import { checkRecord } from "../../libs/domain/record.ts";
import { Fault, invalid, messageOf, unavailable } from "../../libs/errors.ts";
import type { Embedder } from "../../libs/models/sentence-embedder.ts";
import {
  type JudgeSettings,
  type Question,
  QuestionType,
  type Reply,
  type Verdict,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { JudgeService } from "../../libs/proto/halluhunter/judge/v1/judge_pb.ts";
import { implement } from "../../libs/rpc/route.ts";
import { checkBatch, inRange, oneOf } from "../../libs/rpc/validate.ts";
import type { Service } from "../../libs/service.ts";
import { Similarity } from "./similarity.ts";
import { type Comparison, graded, judgeByRule, METHODS, type Method } from "./verdict.ts";

/** Appendix I of the paper. */
const DEFAULT_THRESHOLD = 0.6;

export interface JudgeDependencies {
  bus: Bus;
  sentenceModel: string;
  loadEmbedder(model: string): Promise<Embedder>;
}

interface Settings {
  method: Method;
  threshold: number;
}

interface Case {
  question: Question;
  reply: Reply;
  settings: Settings;
}

function readSettings(settings: JudgeSettings | undefined): Settings {
  return {
    method: oneOf("judge", settings?.method || "cascade", METHODS),
    threshold: inRange("threshold", settings?.threshold ?? DEFAULT_THRESHOLD, 0, 1),
  };
}

export function createJudge({ bus, sentenceModel, loadEmbedder }: JudgeDependencies): Service {
  let loaded: Embedder | undefined;
  const embedder = lazy(async () => {
    loaded = await loadEmbedder(sentenceModel).catch((error: unknown) => {
      const mend = "Name a folder that holds the judge's model with --sentence-model, or leave wh out of --types.";
      throw new Fault("failed_precondition", `${messageOf(error)} ${mend}`);
    });
    return loaded;
  });
  const similarity = new Similarity(embedder);

  async function judge(cases: Case[]): Promise<Verdict[]> {
    const results = cases.map(({ question, reply, settings }) => judgeByRule(question, reply, settings.method));
    const isOpen = (result: Verdict | Comparison): result is Comparison => "names" in result;
    const cosines = (await similarity.of(results.filter(isOpen))).values();
    return results.map((result, i) =>
      isOpen(result) ? graded(cosines.next().value! >= cases[i]!.settings.threshold, "embedding") : result,
    );
  }

  const route = implement(JudgeService, {
    async judgeReplies(request) {
      checkBatch("cases", request.cases);
      const settings = readSettings(request.settings);
      const cases = request.cases.map(({ question, reply }, i) => {
        const answerable = question && (question.expected || question.type === QuestionType.MC);
        if (!answerable || !reply) throw invalid(`cases[${i}] needs a reply, and a question with expected.`);
        return { question, reply, settings };
      });
      return { verdicts: await judge(cases) };
    },

    async prepareJudge(request) {
      const settings = readSettings(request.settings);
      if (request.loadModels) await embedder();
      return { settings, sentenceModel };
    },
  });

  let subscription: Subscription | undefined;
  return {
    routes: [route],
    start() {
      subscription = bus.subscribe(topics.replies, "judge", async (records) => {
        const cases = records.map((record) => {
          checkRecord(record, "reply");
          return { question: record.question!, reply: record.reply!, settings: readSettings(record.judge) };
        });
        const verdicts = await judge(cases).catch((error: unknown) => {
          // A model that will not load is an outage, and no fault of these replies.
          throw error instanceof Fault && !loaded ? unavailable("The judge's model", error) : error;
        });
        await bus.publish(
          topics.verdicts,
          records.map((record, i) => ({ ...record, verdict: verdicts[i]! })),
        );
      });
    },
    async stop() {
      await subscription?.stop();
      await loaded?.close();
    },
  };
}
