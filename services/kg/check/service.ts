import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Checked } from "../../../libs/check/check.ts";
import type { Outcome } from "../../../libs/check/knowledge.ts";
import { MAX_CHECKED_CHARS } from "../../../libs/check/limits.ts";
import { invalid } from "../../../libs/errors.ts";
import { Cause } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  type CheckRequest,
  CheckService,
  ClaimOutcome,
  type ClaimSchema,
  type Exchange,
} from "../../../libs/proto/halluhunter/kg/v1/check_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkBatch, inRange } from "../../../libs/rpc/validate.ts";
import { count } from "../../../libs/telemetry/metrics.ts";
import { evidenceOf, type GraphEvidence } from "../graph/evidence.ts";
import type { Graph } from "../graph/graph.ts";
import { factMessage } from "../graph/messages.ts";
import type { GraphCache } from "../graph-cache.ts";
import type { Gateway } from "../import/reader/calls.ts";
import type { GraphStore } from "../store/store.ts";
import type { Conversation } from "./judge-model.ts";

/** A batch lets other calls in after this long. */
const TURN_MS = 10;

const MAX_COUNTED_RELATIONS = 50;

const OUTCOMES: Record<Outcome, ClaimOutcome> = {
  supported: ClaimOutcome.SUPPORTED,
  contradicted: ClaimOutcome.CONTRADICTED,
  unchecked: ClaimOutcome.UNCHECKED,
};

function conversationOf({ response, question, messages }: Exchange | CheckRequest, field: string): Conversation {
  const turns = messages.flatMap(({ role, content }) =>
    role === "user" || role === "assistant" ? { isCustomer: role === "user", text: content } : [],
  );
  const last = response || question ? turns.length : turns.findLastIndex(({ isCustomer }) => !isCustomer);
  if (last < 0 && messages.length > 0)
    throw invalid(`${field}messages has no turn with the role "assistant", and there is no response.`);
  const reply = turns[last]?.text ?? response;
  inRange(`The length of ${field}response`, reply.length, 0, MAX_CHECKED_CHARS);
  return {
    earlier: [...turns.slice(0, Math.max(last, 0)), ...(question ? [{ isCustomer: true, text: question }] : [])],
    reply,
  };
}

function labelledFact(
  graph: Graph,
  evidence: GraphEvidence,
  fact: number,
): NonNullable<MessageInitShape<typeof ClaimSchema>["fact"]> {
  const { subjects, predicates, objects, relations } = graph.content;
  const [subject, relation, object] = [
    graph.node(subjects[fact]!),
    relations[predicates[fact]!]!,
    graph.node(objects[fact]!),
  ];
  return {
    subject: subject.id,
    relation: relation.id,
    object: object.id,
    subjectLabel: subject.label,
    relationLabel: relation.label,
    objectLabel: object.label,
    evidence: evidenceOf(evidence, fact),
  };
}

export function checkRoute(graphs: GraphCache, store: GraphStore, gateway: Gateway): Route {
  const counted = new Set<string>();
  /** Relations come from users' graphs, so only the first few get a series of their own. */
  function metricLabel(relation: string | undefined): string {
    if (relation === undefined) return "none";
    if (relation.includes("…")) return "document";
    const label = relation.slice(0, 60);
    if (counted.has(label) || counted.size >= MAX_COUNTED_RELATIONS) return counted.has(label) ? label : "other";
    counted.add(label);
    for (const outcome of Object.keys(OUTCOMES)) count("checked_claims_total", { outcome, relation: label }, 0);
    return label;
  }

  return implement(CheckService, {
    async check(request, options) {
      const { batch, judgeModel } = request;
      const { signal } = options;
      checkBatch("batch", batch);
      if (batch.length > 0 && (request.response || request.question || request.messages.length > 0))
        throw invalid("Give one reply, or a batch, and not both.");
      const conversations =
        batch.length > 0 ? batch.map((each, i) => conversationOf(each, `batch[${i}].`)) : [conversationOf(request, "")];
      const entry = await graphs.find(request.graph);
      const pinned = `${entry.name}@${entry.version}`;
      const [graph, evidence] = await Promise.all([graphs.graph(pinned), graphs.evidence(pinned)]);
      // These load the English lexicon, which most of kg's calls never need.
      const [{ checkReply }, { causeFinder }, { readWithModel }, { knowledgeOf }] = await Promise.all([
        import("../../../libs/check/check.ts"),
        import("./causes.ts"),
        import("./judge-model.ts"),
        import("./knowledge.ts"),
      ]);
      const knowledge = knowledgeOf(graph);
      const causeOf = causeFinder(graphs, store, entry, graph);

      const checked: Checked[] = [];
      let turnStart = performance.now();
      for (const { earlier, reply } of conversations) {
        checked.push(checkReply(knowledge, earlier, reply));
        if (performance.now() - turnStart < TURN_MS) continue;
        await yieldToEventLoop();
        signal?.throwIfAborted();
        turnStart = performance.now();
      }
      if (judgeModel)
        await readWithModel(
          gateway,
          judgeModel,
          graph,
          conversations.map((each, i) => ({ ...each, checked: checked[i]! })),
          options,
        );
      const results = [];
      for (const [i, { claims: found, asked }] of checked.entries()) {
        const claims: MessageInitShape<typeof ClaimSchema>[] = [];
        for (const claim of found) {
          const { outcome, span, stated, fact, byModel = false } = claim;
          count("checked_claims_total", { outcome, relation: metricLabel(fact?.attribute.label) });
          const { cause = Cause.UNSPECIFIED, causeDetail } = outcome === "contradicted" ? await causeOf(claim) : {};
          claims.push({
            start: span.start,
            end: span.end,
            span: conversations[i]!.reply.slice(span.start, span.end).toWellFormed(),
            outcome: OUTCOMES[outcome],
            stated,
            byModel,
            critical:
              fact !== undefined && graph.content.relations[graph.content.predicates[fact.id]!]!.critical === true,
            fact: fact && labelledFact(graph, evidence, fact.id),
            cause,
            causeDetail,
          });
        }
        results.push({ claims, asked: asked.map((fact) => factMessage(graph, fact)) });
      }
      return {
        graph: `${request.graph.split("@")[0]}@${entry.version}`,
        ...(batch.length > 0 ? { results } : { claims: results[0]!.claims }),
      };
    },
  });
}
