import { chunks } from "../../../../libs/collections.ts";
import { rewriteInterval } from "../../../../libs/domain/wordings.ts";
import type { Question } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import type { HuntSettings } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { MODEL_DEADLINE_MS } from "../../../../libs/rpc/route.ts";
import type { Peers } from "../peers.ts";

const PER_REQUEST = 32;

/**
 * The questions as the hunt's rewriter words them, if it has one. The gateway stores each rewrite, so planning a round
 * again gives the same questions at no cost. `wanted` is asked between requests, so that a pause stops the spending.
 */
export async function rewriteRound(
  { huntId, settings, signal }: { huntId: string; settings: HuntSettings; signal: AbortSignal },
  questions: Question[],
  peers: Peers,
  wanted: () => Promise<boolean>,
): Promise<Question[] | undefined> {
  const rewriter = settings.questionSettings?.rewriter;
  if (!rewriter) return questions;
  const chosen = questions.filter((_, i) => i % rewriteInterval(settings.questionSettings!) === 0);
  const done: Question[] = [];
  for (const chunk of chunks(chosen, PER_REQUEST)) {
    if (!(await wanted())) return undefined;
    const request = { huntId, rewriter, questions: chunk };
    done.push(...(await peers.rewrites.rewriteQuestions(request, { signal, timeoutMs: MODEL_DEADLINE_MS })).questions);
  }
  // A rewrite may come out as the same fact's other wording, which the round has already.
  const ids = new Set(questions.map(({ id }) => id));
  const rewrites = new Map(chosen.map((question, i) => [question, ids.has(done[i]!.id) ? question : done[i]!]));
  return questions.map((question) => rewrites.get(question) ?? question);
}
