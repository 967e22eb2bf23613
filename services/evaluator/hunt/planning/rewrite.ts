import { chunks } from "../../../../libs/collections.ts";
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
  const done: Question[] = [];
  for (const chunk of chunks(questions, PER_REQUEST)) {
    if (!(await wanted())) return undefined;
    const request = { huntId, rewriter, questions: chunk };
    done.push(...(await peers.rewrites.rewriteQuestions(request, { signal, timeoutMs: MODEL_DEADLINE_MS })).questions);
  }
  return done;
}
