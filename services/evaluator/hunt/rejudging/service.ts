import { randomUUID } from "node:crypto";
import { create, fromJsonString, type MessageInitShape, toJsonString } from "@bufbuild/protobuf";
import { addCount, chunksByWeight } from "../../../../libs/collections.ts";
import { charsOf, positionOf } from "../../../../libs/domain/record.ts";
import { huntStates } from "../../../../libs/domain/words.ts";
import { failedPrecondition, hasCode, quote } from "../../../../libs/errors.ts";
import type { AppendRevisionRequestSchema } from "../../../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import {
  type JudgeSettings,
  JudgeSettingsSchema,
  type Record,
} from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import {
  RejudgeService,
  type VerdictChangeSchema,
} from "../../../../libs/proto/halluhunter/evaluator/v1/rejudge_pb.ts";
import { type CallOptions, implement, MODEL_DEADLINE_MS, type Route } from "../../../../libs/rpc/route.ts";
import { checkName } from "../../../../libs/rpc/validate.ts";
import { judgeSettingsFor } from "../appeal-settings.ts";
import type { Context } from "../context.ts";
import { type HuntRow, huntMessage } from "../store/hunts.ts";
import { countFindings } from "../store/rounds.ts";
import { askAgain } from "./ask-again.ts";
import { Attempt, type WholeRevision } from "./store.ts";

const CHARS_PER_CALL = 2 ** 22;

/** `given` over the settings of the newest revision. A threshold or a model belongs to its method. */
function settingsOver(newest: JudgeSettings, given = create(JudgeSettingsSchema)): JudgeSettings {
  const kept = given.method ? create(JudgeSettingsSchema) : newest;
  return {
    ...given,
    method: given.method || kept.method,
    threshold: given.threshold ?? kept.threshold,
    model: given.model || kept.model,
    unreadableIsWrong: given.unreadableIsWrong || kept.unreadableIsWrong,
    tolerance: given.tolerance ?? newest.tolerance,
    relationTolerances: { ...newest.relationTolerances, ...given.relationTolerances },
  };
}

async function* pagesOf({ rounds }: Context, id: string, revision: number): AsyncGenerator<Record[]> {
  for (const round of await rounds.list(id)) {
    for await (const page of rounds.judged(round, revision)) {
      yield* chunksByWeight(page, CHARS_PER_CALL, charsOf);
    }
  }
}

/** Sends a complete revision to the audit service, and then makes it current. Both steps are idempotent. */
async function publish(context: Context, id: string, attempt: Attempt, whole: WholeRevision): Promise<void> {
  const { revision } = attempt;
  const judge = fromJsonString(JudgeSettingsSchema, whole.judge);
  const manifest = JSON.stringify({ judge: JSON.parse(whole.judge), sentenceModel: whole.sentenceModel });
  async function* messages(): AsyncGenerator<MessageInitShape<typeof AppendRevisionRequestSchema>> {
    yield { huntId: id, revision, judge, manifest };
    for await (const page of pagesOf(context, id, revision)) {
      yield { verdicts: page.map(({ round, slot, verdict }) => ({ round, slot, verdict })) };
    }
  }
  try {
    await context.peers.seals.appendRevision(messages(), { caller: whole.caller });
  } catch (error) {
    if (hasCode(error, "invalid_argument", "failed_precondition")) await attempt.discard();
    throw error;
  }
  await attempt.show(whole);
}

async function changesIn(
  { outcomes }: Context,
  id: string,
  revision: number,
): Promise<MessageInitShape<typeof VerdictChangeSchema>[]> {
  const earlier = await outcomes.list(id, revision - 1);
  const before = new Map(earlier.map((outcome) => [positionOf(outcome), outcome.verdict]));
  const counts: { [change: string]: number } = {};
  for (const outcome of await outcomes.list(id, revision)) {
    const was = before.get(positionOf(outcome)) ?? outcome.verdict;
    if (was !== outcome.verdict) addCount(counts, `${was} ${outcome.verdict}`);
  }
  return Object.entries(counts)
    .sort(([, a], [, b]) => b - a)
    .map(([change, count]) => {
      const [before, after] = change.split(" ").map(Number) as [number, number];
      return { before, after, count };
    });
}

/** Judges and stores every record. Yields how many are done, and returns the number of findings. */
async function* judgeAll(
  context: Context,
  hunt: HuntRow,
  attempt: Attempt,
  settings: JudgeSettings,
  options: CallOptions,
): AsyncGenerator<{ judged: number; total: number }, number> {
  let [judged, findings] = [0, 0];
  for await (const page of pagesOf(context, hunt.id, 0)) {
    options.signal?.throwIfAborted();
    const cases = page.map(({ question, reply }) => ({ question, reply: { ...reply!, reasoning: "" } }));
    const request = { huntId: hunt.id, settings, cases };
    const { verdicts } = await context.peers.grading.gradeReplies(request, {
      ...options,
      timeoutMs: MODEL_DEADLINE_MS,
    });
    const judgeFor = judgeSettingsFor(settings);
    const records = page.map((record, i) => ({
      ...record,
      judge: judgeFor(record.question!),
      verdict: { ...verdicts[i]!, revision: attempt.revision },
    }));
    await attempt.add(records);
    [judged, findings] = [judged + records.length, findings + countFindings(records)];
    yield { judged, total: hunt.judged };
  }
  return findings;
}

export function rejudgeRoute(context: Context): Route {
  const { hunts, peers, tables } = context;

  /** Loads the hunt, first publishing any revision that was complete but interrupted before it became current. */
  async function settled(id: string): Promise<HuntRow> {
    const hunt = await hunts.get(checkName("The hunt's id", id));
    if (hunt.state !== HuntState.FINISHED && hunt.state !== HuntState.CANCELLED) {
      const state = huntStates.word(hunt.state);
      throw failedPrecondition(`Hunt ${quote(id)} is ${state}. Only one that has ended can be rejudged.`);
    }
    if (!hunt.rejudge_whole) return hunt;
    await publish(context, id, new Attempt(tables, hunt, hunt.rejudge_attempt), JSON.parse(hunt.rejudge_whole));
    return hunts.get(id);
  }

  return implement(RejudgeService, {
    askAgain: (request, options) => askAgain(context, request, options),

    async *rejudgeHunt({ id, judge }, options) {
      const hunt = await settled(id);
      const { judge: newest, manifest } = huntMessage(hunt);
      const { graph, judge: first } = manifest!.settings!;
      const asked = {
        ...settingsOver(newest!, judge),
        graph,
        earlierVersions: first?.earlierVersions ?? [],
        appeal: judge?.noAppeal ? undefined : first?.appeal,
      };
      const { settings, sentenceModel } = await peers.judge.prepareJudge({ settings: asked }, options);
      const attempt = new Attempt(tables, hunt, randomUUID());
      await attempt.begin();
      const findings = yield* judgeAll(context, hunt, attempt, settings!, options);
      const whole = {
        judge: toJsonString(JudgeSettingsSchema, settings!),
        sentenceModel,
        caller: options.caller ?? "",
        findings,
      };
      await attempt.markWhole(whole);
      await publish(context, id, attempt, whole);
      const { revision } = attempt;
      yield { judged: hunt.judged, total: hunt.judged, revision, changes: await changesIn(context, id, revision) };
    },
  });
}
