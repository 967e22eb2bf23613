// The calls, tokens and cost of a hunt, for `hunt --dry-run` and the console. No model is called.
import { create } from "@bufbuild/protobuf";
import { sum } from "../../../libs/collections.ts";
import { CONTROLS_OF_EACH, FOLLOW_UPS, hasAppeals } from "../../../libs/domain/appeal.ts";
import type { Limits } from "../../../libs/domain/budget.ts";
import { type QuestionJson, questionJson } from "../../../libs/domain/question.ts";
import { rewriteInterval } from "../../../libs/domain/wordings.ts";
import { invalid } from "../../../libs/errors.ts";
import { isAppealable } from "../../../libs/kinds/index.ts";
import { canHaveSeveral } from "../../../libs/kinds/several.ts";
import { Authority, type Question, TurnSchema } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { Purpose } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { Random } from "../../../libs/random.ts";
import type { Clients } from "../../../libs/rpc/route.ts";
import { amount } from "../../console/format.ts";
import type { PUBLIC_API } from "../api.ts";

type Api = Clients<typeof PUBLIC_API>;

export interface Figures {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Null with no price. */
  cost: number | null;
  costAtMaxTokens: number | null;
}

export interface HuntEstimate extends Figures {
  target: string;
  model: string;
  purposes: (Figures & { purpose: string; target: string; model: string })[];
}

/** What `hunt --dry-run --json` prints. */
export interface Estimate extends Figures {
  rounds: number;
  /** In each round. */
  questions: number;
  hunts: HuntEstimate[];
  samples: QuestionJson[];
}

/** Tokens are counted for this many questions, and extrapolated to the rest. */
const MEASURED = 500;
const SAMPLES_PER_TYPE = 2;
/** A finding is confirmed in the two other question types. */
const CALLS_PER_CONFIRMATION = 2;

/** Round 0's size, an even sample of it, and the settings with their defaults. */
async function preview(
  api: Api,
  asked: HuntSettings,
): Promise<{ count: number; sample: Question[]; settings: HuntSettings }> {
  const random = new Random("dry run");
  const sample: Question[] = [];
  let [count, settings] = [0, asked];
  for await (const page of api.hunts.previewQuestions({ settings: asked })) {
    for (const question of page.questions) {
      const place = count < MEASURED ? count : random.below(count + 1);
      if (place < MEASURED) sample[place] = question;
      count++;
    }
    settings = page.settings ?? settings;
  }
  if (count === 0)
    throw invalid("No fair question can be made with these settings. See why with `halluhunter questions`.");
  return { count, sample, settings };
}

function total(parts: Figures[]): Figures {
  const add = (field: keyof Figures): number => sum(parts.map((part) => part[field] ?? 0));
  const priced = parts.some(({ cost }) => cost !== null);
  const capped = priced && parts.every(({ cost, costAtMaxTokens }) => cost === null || costAtMaxTokens !== null);
  return {
    ...{ calls: add("calls"), inputTokens: add("inputTokens"), outputTokens: add("outputTokens") },
    cost: priced ? add("cost") : null,
    costAtMaxTokens: capped ? add("costAtMaxTokens") : null,
  };
}

/** The questions that would be appealed if they were answered wrongly. */
async function appealable(
  api: Api,
  sample: Question[],
  settings: HuntSettings,
  authority: Authority,
): Promise<Question[]> {
  const questions = hasAppeals(settings) ? sample.filter(isAppealable) : [];
  if (authority === Authority.PUBLIC || questions.length === 0) return questions;
  const lookUps = questions.map(({ facts, ask }) => ({ facts, ask }));
  const request = { graph: settings.graph, lookUps, fairness: settings.questionSettings!.fairness };
  const { truths } = await api.chains.lookUpChains(request);
  return questions.filter((question, i) => canHaveSeveral(question, truths[i], authority));
}

/** As if the first reply were right, so that the estimate is the most that can be spent. */
function secondTurnOf(question: Question): Question[] {
  const turns = [create(TurnSchema, { prompt: question.prompt, reply: question.expected })];
  return question.secondTurn ? [{ ...question, turns, text: question.secondTurn, prompt: question.secondTurn }] : [];
}

export async function estimate(api: Api, asked: HuntSettings, targets: string[]): Promise<Estimate> {
  const { count, sample, settings } = await preview(api, asked);
  // A graph that cannot fill round 0 has nothing left for a second.
  const rounds = count < settings.questions! ? 1 : settings.rounds!;
  const questions = count * rounds;
  const calls = questions + CALLS_PER_CONFIRMATION * Math.min(settings.confirm ?? 0, questions);

  async function part(
    purpose: Purpose,
    target: string | undefined,
    about: Question[],
    scale: number,
  ): Promise<HuntEstimate["purposes"]> {
    if (!target || about.length === 0) return [];
    const found = await api.targets.estimateCalls({ target, purpose, questions: about });
    const times = scale / sample.length;
    const [cost, costAtMaxTokens] = [found.cost, found.costAtMaxTokens].map((each) =>
      each === undefined ? null : each * times,
    );
    const whole = (amount: number | bigint): number => Math.round(Number(amount) * times);
    return [
      {
        ...{
          purpose: Purpose[purpose].toLowerCase().replace("_", "-"),
          target,
          model: found.model,
          calls: whole(about.length),
        },
        ...{ inputTokens: whole(found.inputTokens), outputTokens: whole(found.outputTokens) },
        ...{ cost: cost ?? null, costAtMaxTokens: costAtMaxTokens ?? null },
      },
    ];
  }
  const helpers = [
    ...(await part(Purpose.JUDGE, settings.judge?.model, sample, calls)),
    ...(await part(
      Purpose.REWRITE,
      settings.questionSettings?.rewriter,
      sample,
      questions / rewriteInterval(settings.questionSettings!),
    )),
  ];
  const { authority } = (await api.graphs.getGraph({ graph: settings.graph })).graph!;
  const appealed = await appealable(api, sample, settings, authority);
  const hunts: HuntEstimate[] = [];
  for (const target of targets) {
    const { application } = await api.targets.estimateCalls({ target });
    const ruler = authority === Authority.PUBLIC ? settings.judge?.model || (application ? "" : target) : "";
    const purposes = [
      ...(await part(Purpose.TARGET, target, sample, calls)),
      ...(await part(Purpose.SECOND_TURN, target, sample.flatMap(secondTurnOf), calls)),
      ...helpers,
      ...(await part(Purpose.CONTROL, target, appealed.length > 0 ? sample : [], 2 * CONTROLS_OF_EACH)),
      ...(await part(Purpose.APPEAL, target, appealed, FOLLOW_UPS * calls)),
      ...(await part(Purpose.RULING, ruler, appealed, calls)),
    ];
    hunts.push({ target, model: purposes[0]!.model, ...total(purposes), purposes });
  }

  const shown = [...new Set(sample.map(({ type }) => type))].flatMap((type) =>
    sample.filter((question) => question.type === type).slice(0, SAMPLES_PER_TYPE),
  );
  const { prompts } = await api.targets.estimateCalls({ target: targets[0]!, questions: shown });
  const samples = shown.map((question, i) => questionJson({ ...question, prompt: prompts[i]! }));
  return { rounds, questions: count, ...total(hunts), hunts, samples };
}

function overBudget({ calls, inputTokens, outputTokens, cost }: Figures, budget: Limits): boolean {
  const needs = { calls, tokens: inputTokens + outputTokens, cost: cost ?? 0 };
  return Object.entries(needs).some(([limit, need]) => need > (budget[limit as keyof Limits] ?? need));
}

/** How to read an estimate, and whether the budget covers it. */
export function estimateNotes({ hunts, costAtMaxTokens }: Estimate, budget: Limits = {}): string[] {
  const parts = hunts.flatMap(({ purposes }) => purposes);
  return [
    "Tokens are estimated from the text, for a model that does not reason.",
    costAtMaxTokens !== null && `If every reply ran to max-tokens, the cost would be ${amount(costAtMaxTokens)}.`,
    parts.some(({ purpose }) => purpose === "judge") && "The judge's calls are the most that it could make.",
    parts.some(({ purpose }) => purpose === "second-turn") &&
      "A second turn follows only a right answer, so there may be fewer.",
    parts.some(({ purpose }) => purpose === "appeal") &&
      "Only suspected errors are appealed, so those calls are the most there could be: as if every reply were wrong.",
    parts.some(({ cost }) => cost === null) && "A target gets a price from input-price and output-price.",
    ...hunts.map(
      (hunt) =>
        overBudget(hunt, budget) &&
        `The hunt of ${hunt.target} ${overBudget(hunt.purposes[0]!, budget) ? "would" : "could"} spend its budget and pause.`,
    ),
  ].filter((note) => note !== false);
}
