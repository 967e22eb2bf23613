import { equals, fromBinary, toBinary } from "@bufbuild/protobuf";
import { retryOnOutage } from "../../../libs/async.ts";
import { chunks } from "../../../libs/collections.ts";
import { budgetText } from "../../../libs/domain/budget.ts";
import { newHuntId } from "../../../libs/domain/hunt-id.ts";
import { prefixOf } from "../../../libs/domain/project.ts";
import { includesRole } from "../../../libs/domain/roles.ts";
import { huntStates } from "../../../libs/domain/words.ts";
import { Fault, failedPrecondition, invalid, quote } from "../../../libs/errors.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { Distractors } from "../../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { Role } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import {
  HuntService,
  type StartHuntRequest,
  StartHuntRequestSchema,
} from "../../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import type { Hunt, HuntSettings } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { type CallOptions, implement, type Route } from "../../../libs/rpc/route.ts";
import { badPageToken, checkName, inRange, pageSize } from "../../../libs/rpc/validate.ts";
import { didYouMean } from "../../../libs/text/nearest.ts";
import type { Context } from "./context.ts";
import { pinManifest, resolveRun } from "./manifest.ts";
import { findEarlierHunts } from "./planning/earlier.ts";
import { Summaries } from "./results/summaries.ts";
import { watch } from "./running/watch.ts";
import { planFirstRound } from "./source.ts";
import { type Change, type HuntRow, huntMessage, manifestOf, type Requester } from "./store/hunts.ts";

const MAX_CONCURRENCY = 10_000;
const DELETE_WAIT_MS = 540_000;
const PREVIEW_PAGE = 500;
/** A preview is planned whole, in memory. */
const MAX_VIEWER_PREVIEW = 10_000;

const { RUNNING, PAUSED, FINISHED, CANCELLED } = HuntState;

const checkConcurrency = (concurrency: number): number => inRange("concurrency", concurrency, 1, MAX_CONCURRENCY);

/** Where the request was not stored, only the hunt's id can be compared. */
const wasStartedBy = (hunt: HuntRow, request: StartHuntRequest): boolean =>
  hunt.request
    ? equals(StartHuntRequestSchema, fromBinary(StartHuntRequestSchema, hunt.request), request)
    : !request.id || request.id === hunt.id;

/** Rejects unknown exclusions, since a typo would send the target data that was meant to be withheld. */
async function checkExclusions({ peers }: Context, { graph, questionSettings }: HuntSettings): Promise<void> {
  const findRelations = questionSettings?.exclude ?? [];
  if (findRelations.length === 0) return;
  const [unknown] = (await peers.graphs.getGraph({ graph, findRelations })).unknownRelations;
  if (!unknown) return;
  const mend = didYouMean(unknown.nearest) ?? "Correct it, or take it out.";
  throw invalid(`exclude names ${quote(unknown.name)}, but ${graph} has no such relation. ${mend}`);
}

async function startHunt(
  context: Context,
  request: StartHuntRequest,
  { signal, caller, project }: CallOptions,
): Promise<HuntRow> {
  const { hunts, peers } = context;
  if (!/^[ -~]{0,200}$/.test(request.requestId)) throw invalid("request_id must be at most 200 ASCII characters.");
  const id = checkName("The hunt's id", request.id || prefixOf(project) + newHuntId());
  // Each caller has request ids of its own.
  const origin = request.requestId
    ? {
        key: `${prefixOf(project)}${caller ?? ""}\n${request.requestId}`,
        request: toBinary(StartHuntRequestSchema, request),
      }
    : undefined;
  const earlier = async (): Promise<HuntRow | undefined> => {
    const row = origin && (await hunts.find("request_id", origin.key));
    // Another replica may store this very request between the two look-ups.
    const found = row ?? (await hunts.find("id", id));
    if (!found) return undefined;
    if (found.request_id !== origin?.key)
      throw new Fault("already_exists", `There is a hunt ${quote(id)} already. Resume it, or choose another id.`);
    if (wasStartedBy(found, request)) return found;
    throw new Fault(
      "already_exists",
      `The request_id ${quote(request.requestId)} started hunt ${quote(found.id)} with other settings. Use a new request_id for a new hunt.`,
    );
  };
  const repeated = await earlier();
  if (repeated) return repeated;

  const { settings, suite } = await resolveRun(context, request.settings);
  if (!suite) await checkExclusions(context, settings);
  const { target } = await peers.targets.getTarget({ name: settings.target });
  const concurrency = checkConcurrency(request.concurrency ?? target!.concurrency);
  // A hunt that could ask nothing is refused now, rather than stored.
  const unembedded = { ...settings.questionSettings!, distractors: Distractors.BALANCED };
  await planFirstRound(
    context.sources,
    { suite, settings: { ...settings, questions: 1, questionSettings: unembedded } },
    signal,
  );
  const manifest = await pinManifest(settings, target!, peers);
  manifest.earlierHunts = await findEarlierHunts(manifest, hunts);
  manifest.suite = suite;
  manifest.baseline = await context.hooks.pinGate(manifest);
  const { budget, rewritesFrom } = request;
  await peers.ledger.setTerms({ huntId: id, target: settings.target, budget, rewritesFrom });
  const checkGraph = (): Promise<unknown> => peers.graphs.getGraph({ graph: settings.graph });
  return (
    (await hunts.insert(id, origin, manifest, concurrency, checkGraph, { caller, budget: budgetText(budget) })) ??
    (await earlier())!
  );
}

export function huntRoute(context: Context, attend: (id: string) => void): Route {
  const { hunts, peers } = context;
  const summaries = new Summaries(context);
  const get = (id: string): Promise<HuntRow> => hunts.get(checkName("The hunt's id", id));

  /** Asking for the state that a hunt is in already is no error, so that any of these calls can be retried. */
  async function move(
    id: string,
    from: HuntState[],
    change: Change,
    by: Requester,
    also?: HuntState,
  ): Promise<{ hunt: Hunt }> {
    await hunts.control((await get(id)).id, from, change, by);
    attend(id);
    const row = await get(id);
    const ended = row.state === FINISHED || row.state === CANCELLED;
    if (ended && row.state !== change.state && row.state !== also) {
      throw failedPrecondition(`Hunt ${quote(id)} is ${huntStates.word(row.state)}. Start a new one.`);
    }
    return { hunt: huntMessage(row) };
  }

  return implement(HuntService, {
    async startHunt(request, options) {
      const row = await startHunt(context, request, options);
      attend(row.id);
      return { hunt: huntMessage(row) };
    },

    getHunt: async ({ id }) => ({ hunt: huntMessage(await get(id)) }),

    async listHunts(request, { project }) {
      const token = /^(\d{1,15}) (\S{1,150})$/.exec(request.pageToken);
      if (request.pageToken && !token) throw badPageToken();
      const size = pageSize(request.pageSize);
      const rows = await hunts.list(
        project,
        size + 1,
        token ? { startedAt: Number(token[1]), id: token[2]! } : undefined,
      );
      const last = rows.length > size ? rows[size - 1] : undefined;
      return {
        hunts: rows.slice(0, size).map(huntMessage),
        nextPageToken: last ? `${last.started_at} ${last.id}` : "",
      };
    },

    async *watchHunt({ id }, { signal }) {
      for await (const row of watch(context, checkName("The hunt's id", id), signal)) yield { hunt: huntMessage(row) };
    },

    pauseHunt: ({ id }, { caller }) => move(id, [RUNNING], { state: PAUSED, reason: "Paused on request." }, { caller }),

    async resumeHunt({ id, concurrency, budget }, { caller }) {
      const change = {
        state: RUNNING,
        ...(concurrency !== undefined && { concurrency: checkConcurrency(concurrency) }),
      };
      if (budget) {
        const { target } = manifestOf(await get(id)).settings!;
        await peers.ledger.setTerms({ huntId: id, target, budget, amend: true });
      }
      return move(id, [RUNNING, PAUSED], change, { caller, budget: budgetText(budget) }, FINISHED);
    },

    cancelHunt: ({ id }, { caller }) => move(id, [RUNNING, PAUSED], { state: CANCELLED }, { caller }),

    getSummary: async ({ huntId }) => ({ summary: await summaries.of(huntMessage(await get(huntId))) }),

    async deleteGraph({ graph }) {
      await peers.graphs.getGraph({ graph });
      const remove = (pins: Record<string, string>): Promise<{ removed: string[] }> =>
        peers.removals.removeGraph({ graph, pins }, { timeoutMs: DELETE_WAIT_MS });
      return { deleted: (await hunts.whileDeleting(graph, remove)).removed };
    },

    async *previewQuestions(request, { signal, identity }) {
      const { settings, suite } = await resolveRun(context, request.settings);
      if (identity && !includesRole(identity.role, Role.RUNNER) && settings.questions! > MAX_VIEWER_PREVIEW) {
        throw new Fault("permission_denied", `Only a runner may preview more than ${MAX_VIEWER_PREVIEW} questions.`);
      }
      // With near distractors, this waits for the embedding to be trained.
      const plan = await retryOnOutage(
        () => planFirstRound(context.sources, { settings, suite }, signal),
        signal ?? new AbortController().signal,
      );
      for (const questions of chunks(plan.questions, PREVIEW_PAGE)) yield { questions };
      yield { skipped: plan.skipped, settings };
    },
  });
}
