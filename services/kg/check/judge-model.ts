import type { Checked, Turn } from "../../../libs/check/check.ts";
import { claimsFrom, openFacts, promptFor } from "../../../libs/check/model.ts";
import { chunks } from "../../../libs/collections.ts";
import { Fault } from "../../../libs/errors.ts";
import { Finish } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Purpose } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type CallOptions, MODEL_DEADLINE_MS } from "../../../libs/rpc/route.ts";
import type { Graph } from "../graph/graph.ts";
import type { Gateway } from "../import/reader/calls.ts";

const PROMPTS_PER_MESSAGE = 50;

export interface Conversation {
  earlier: Turn[];
  reply: string;
}

/** Adds the claims that a model finds. Its calls belong to no job, so the gateway stores neither prompt nor answer. */
export async function readWithModel(
  { ledger, targets }: Gateway,
  target: string,
  graph: Graph,
  replies: (Conversation & { checked: Checked })[],
  options: CallOptions,
): Promise<void> {
  await targets.getTarget({ name: target }, options);
  const open = replies
    .map((each) => ({ ...each, facts: openFacts(each.checked) }))
    .filter(({ facts }) => facts.length > 0);
  for (const some of chunks(open, PROMPTS_PER_MESSAGE)) {
    const questions = some.map(({ facts, earlier, reply }) => {
      const lines = facts.map(({ id, attribute, value }) =>
        `${graph.node(graph.content.subjects[id]!).label} | ${attribute.label} | ${value.label}`.slice(0, 500),
      );
      return { prompt: promptFor(lines, earlier, reply).toWellFormed() };
    });
    const answers = await ledger.complete(
      { target, purpose: Purpose.JUDGE, questions },
      { ...options, timeoutMs: MODEL_DEADLINE_MS },
    );
    for (const [i, { checked, facts, reply }] of some.entries()) {
      const { text, finish, error } = answers.replies[i]!;
      if (finish === Finish.FAILED) throw new Fault("unavailable", `The judge model ${target} failed: ${error}`);
      const added = claimsFrom(text, facts, reply) ?? [];
      const isReplaced = ({ outcome, span }: Checked["claims"][number]): boolean =>
        outcome === "unchecked" && added.some((claim) => claim.span.start < span.end && span.start < claim.span.end);
      checked.claims = [...checked.claims.filter((claim) => !isReplaced(claim)), ...added].sort(
        (a, b) => a.span.start - b.span.start,
      );
    }
  }
}
