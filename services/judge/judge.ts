// Takes a batch of replies through a method's steps. Each verdict depends on its own reply alone.
import { breathe } from "../../libs/async.ts";
import { chunks } from "../../libs/collections.ts";
import type { Embedder } from "../../libs/models/sentence-embedder.ts";
import {
  type Question,
  type Reply,
  type Verdict,
  VerdictKind,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { AnswerService, AnswerTruth } from "../../libs/proto/halluhunter/kg/v1/answer_pb.ts";
import { type LedgerService, Purpose } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type CallOptions, type Client, MODEL_DEADLINE_MS } from "../../libs/rpc/route.ts";
import { Cascade } from "./cascade.ts";
import { hidesAnswer, promptFor, readGrade } from "./model.ts";
import { acceptedAnswers } from "./names/name.ts";
import { type Answer, readReply, unanswered } from "./reading/reply.ts";
import { stanceOf } from "./reading/stance.ts";
import type { Method, Settings } from "./settings.ts";
import { Cosines, type Pair } from "./similarity/cosines.ts";
import type { Leftover } from "./similarity/leftover.ts";
import { levenshtein, unigrams } from "./similarity/lexical.ts";
import { graded, LIKELY, scored, UNSURE, verdict } from "./verdict.ts";

/** How long rules may run before timers and sockets get a turn. */
const TURN_MS = 10;
const LOOK_UPS_PER_CALL = 500;
const MAX_LOOK_UP_CHARS = 2000;

export interface Case {
  question: Question;
  reply: Reply;
}

/** A reply that the judge model is to grade. */
export interface Referral {
  prompt: string;
}

export const isReferral = (result: Verdict | Referral): result is Referral => "prompt" in result;

export interface Ports {
  answers: Client<typeof AnswerService>;
  ledger: Client<typeof LedgerService>;
  embedder(): Promise<Embedder>;
}

async function mapInTurns<T, U>(items: readonly T[], each: (item: T) => U): Promise<U[]> {
  const results: U[] = [];
  let since = performance.now();
  for (const item of items) {
    results.push(each(item));
    if (performance.now() - since < TURN_MS) continue;
    await breathe();
    since = performance.now();
  }
  return results;
}

/** Puts what `settle` makes of the open items in their places. */
async function settleOpen<Done, Open, Result>(
  items: (Done | Open)[],
  isOpen: (item: Done | Open) => item is Open,
  settle: (open: Open[]) => Promise<Result[]>,
): Promise<(Done | Result)[]> {
  const open = items.filter(isOpen);
  const settled = (open.length > 0 ? await settle(open) : []).values();
  return items.map((item) => (isOpen(item) ? settled.next().value! : (item as Done)));
}

function counted(result: Verdict, { unreadableIsWrong }: Settings): Verdict {
  // A grade that the judge model could not give is no fault of the reply's.
  const wrong = unreadableIsWrong && result.kind === VerdictKind.UNREADABLE && result.step !== "model";
  return wrong ? graded(false, "unreadable", result.reason, UNSURE) : result;
}

function referral(answer: Answer): Verdict | Referral | undefined {
  if (hidesAnswer(answer)) return verdict(VerdictKind.UNREADABLE, "model", "its answer may address the judge", 0);
  const prompt = promptFor(answer);
  return prompt ? { prompt } : undefined;
}

export class Judge {
  readonly #ports: Ports;
  readonly #sentences: Cosines;
  readonly #words: Cosines;

  constructor(ports: Ports) {
    this.#ports = ports;
    this.#sentences = new Cosines(async (texts) => (await ports.embedder()).embed(texts));
    this.#words = new Cosines(async (texts) => (await ports.embedder()).embedWords(texts));
  }

  /** Every step but the judge model, which may be slow. */
  async screen(cases: Case[], settings: Settings, options: CallOptions = {}): Promise<(Verdict | Referral)[]> {
    const { method, threshold } = settings;
    const read = await mapInTurns(cases, ({ question, reply }) => readReply(question, reply));
    const results = await settleOpen<Verdict, Answer, Verdict | Referral>(
      read,
      (each) => "question" in each,
      (answers) =>
        method === "cascade" ? this.#byCascade(answers, settings, options) : this.#byMethod(answers, method, threshold),
    );
    return results.map((result) => (isReferral(result) ? result : counted(result, settings)));
  }

  /** The judge model's grades, bought under a hunt's budget if there is one. */
  refer(results: (Verdict | Referral)[], settings: Settings, huntId: string, options: CallOptions): Promise<Verdict[]> {
    return settleOpen<Verdict, Referral, Verdict>(results, isReferral, async (questions) => {
      const request = { huntId, target: settings.model, questions, purpose: Purpose.JUDGE };
      const { replies } = await this.#ports.ledger.complete(request, { ...options, timeoutMs: MODEL_DEADLINE_MS });
      return replies.map(readGrade);
    });
  }

  async #byCascade(answers: Answer[], settings: Settings, options: CallOptions): Promise<(Verdict | Referral)[]> {
    const cascades = await mapInTurns(answers, (answer) => new Cascade(answer, settings));
    const truths = await this.#lookUp(cascades, settings.graph, options);
    const decided = await mapInTurns(cascades, (cascade) => cascade.decide(truths.get(cascade)));
    const verdicts = await settleOpen<Verdict, Leftover, Verdict>(
      decided,
      (each) => "pairs" in each,
      async (leftovers) =>
        (await this.#sentences.of(leftovers.map(({ pairs }) => pairs))).map((cosine, i) =>
          scored(cosine, settings.threshold, "embedding", leftovers[i]!.brief ? LIKELY : UNSURE),
        ),
    );
    return verdicts.map((result, i) => {
      const { answer, choice } = cascades[i]!;
      return (settings.model && result.doubtful && referral(answer)) || { ...result, choice };
    });
  }

  async #lookUp(cascades: Cascade[], graph: string, options: CallOptions): Promise<Map<Cascade, AnswerTruth>> {
    const open = graph
      ? cascades.filter((cascade) => cascade.answer.question.facts.length > 0 && !cascade.isExact)
      : [];
    const found = new Map<Cascade, AnswerTruth>();
    for (const some of chunks(open, LOOK_UPS_PER_CALL)) {
      const lookUps = some.map(({ answer: { question }, stance }) => ({
        facts: question.facts,
        ask: question.ask,
        text: stance.claim.slice(0, MAX_LOOK_UP_CHARS).toWellFormed(),
      }));
      const { truths } = await this.#ports.answers.lookUpAnswers({ graph, lookUps }, options);
      for (const [i, truth] of truths.entries()) found.set(some[i]!, truth);
    }
    return found;
  }

  /** The methods of the paper, which compare the whole reply with each accepted answer. */
  async #byMethod(
    answers: Answer[],
    method: Exclude<Method, "cascade">,
    threshold: number,
  ): Promise<(Verdict | Referral)[]> {
    const screened = await mapInTurns(answers, (answer) =>
      stanceOf(answer.text).declines ? unanswered(answer) : answer,
    );
    return settleOpen<Verdict, Answer, Verdict | Referral>(
      screened,
      (each) => "question" in each,
      async (open) => {
        if (method === "llm") {
          const addressed = verdict(VerdictKind.UNREADABLE, "reading", "only addresses the judge", 0);
          return open.map((answer) => (answer.cutOff ? unanswered(answer) : (referral(answer) ?? addressed)));
        }
        const pairs = open.map(({ text, question }) => acceptedAnswers(question).map((name): Pair => [text, name]));
        const scores = await this.#similarities(pairs, method);
        const step = method === "sentence-transformer" ? "embedding" : method;
        return scores.map((score, i) =>
          open[i]!.cutOff && score < threshold ? unanswered(open[i]!) : scored(score, threshold, step),
        );
      },
    );
  }

  /** For each group of pairs, the highest similarity. */
  #similarities(groups: Pair[][], method: Exclude<Method, "cascade" | "llm">): Promise<number[]> {
    if (method === "sentence-transformer") return this.#sentences.of(groups);
    if (method === "word-embedding") return this.#words.of(groups);
    const measure = method === "levenshtein" ? levenshtein : unigrams;
    return mapInTurns(groups, (pairs) => Math.max(...pairs.map(([text, name]) => measure(text, name))));
  }
}
