// Audit by itself, fed with records that no target was asked for.
import { create } from "@bufbuild/protobuf";
import { MemoryBus } from "../../libs/bus/memory.ts";
import { topics } from "../../libs/bus/topics.ts";
import { chunks } from "../../libs/collections.ts";
import { RoundDigest } from "../../libs/domain/round-digest.ts";
import { RecordService, SealService } from "../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { ReviewService } from "../../libs/proto/halluhunter/audit/v1/review_pb.ts";
import { RecordSearchService } from "../../libs/proto/halluhunter/audit/v1/search_pb.ts";
import { TrailService } from "../../libs/proto/halluhunter/audit/v1/trail_pb.ts";
import { HuntEventSchema, HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { Ask, QuestionType, RecordSchema, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { createClients, dispatch } from "../../libs/rpc/route.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { createAudit } from "../../services/audit/index.ts";

const SERVICES = {
  records: RecordService,
  search: RecordSearchService,
  reviews: ReviewService,
  trails: TrailService,
  seals: SealService,
};

/** Every third one is a finding. */
export function record(huntId, round, slot, { question = {}, text = undefined, verdict = {} } = {}) {
  const [person, town] = [`Person ${round}.${slot}`, `Town ${round}.${slot}`];
  const wrong = slot % 3 === 0;
  return create(RecordSchema, {
    ...{ huntId, round, slot },
    question: {
      id: `q${round}-${slot}`,
      type: QuestionType.WH,
      ask: Ask.OBJECT,
      facts: [
        {
          subject: person,
          relation: "born",
          object: town,
          subjectLabel: person,
          relationLabel: "born in",
          objectLabel: town,
        },
      ],
      text: `Where was ${person} born?`,
      prompt: `Be brief.\nWhere was ${person} born?`,
      expected: town,
      ...question,
    },
    reply: { text: text ?? (wrong ? `Elsewhere ${slot}` : town), model: "m-1" },
    verdict: { kind: wrong ? VerdictKind.INCORRECT : VerdictKind.CORRECT, step: "exact", ...verdict },
  });
}

export const round = (huntId, number, count) =>
  Array.from({ length: count }, (_, slot) => record(huntId, number, slot));

/** Each hunt has a graph of its own name, unless told. */
export function eventFor(huntId, rounds, { graph = huntId, ...rest } = {}) {
  const closedRounds = rounds.map((records) => {
    const digest = new RoundDigest();
    for (const each of records) digest.add(each);
    return { count: records.length, digest: digest.finish() };
  });
  const manifest = JSON.stringify({ settings: { graph: `${graph}@1` } });
  const sequence = rounds.length + 1;
  return create(HuntEventSchema, {
    huntId,
    sequence,
    state: HuntState.RUNNING,
    manifest,
    closedRounds,
    startedBy: "ada",
    ...rest,
  });
}

export function openAudit(database) {
  const bus = new MemoryBus(silentLog);
  const service = createAudit({ bus, database });
  const api = createClients(
    SERVICES,
    dispatch((wanted) => service.routes.find((route) => route.service === wanted).transport),
  );

  /** Resolves once they are stored: a subscriber that stops first empties its queue. */
  async function deliver(records) {
    service.start();
    for (const chunk of chunks(records, 500)) await bus.publish(topics.verdicts, chunk);
    await service.stop();
  }

  return {
    ...api,
    deliver,
    /** Stores a finished hunt, and resolves to its head. */
    async finish(huntId, rounds, options = {}) {
      await deliver(rounds.flat());
      await api.seals.takeEvent({ event: eventFor(huntId, rounds, options) });
      return (await api.seals.sealHunt({ huntId, rounds: rounds.length })).head;
    },
    async verify(huntId, ...heads) {
      for await (const response of api.trails.verifyTrail({ huntId, heads })) return response;
    },
    async exported(huntId, format, options = {}) {
      let [text, last] = ["", undefined];
      for await (last of api.records.exportRecords({ huntId, format, ...options })) text += last.text;
      return { text, skipped: last.skipped, exported: last.exported };
    },
  };
}
