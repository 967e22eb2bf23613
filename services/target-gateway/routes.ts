import { DEFAULT_PROJECT, projectOf } from "../../libs/domain/project.ts";
import { invalid } from "../../libs/errors.ts";
import {
  LedgerService,
  Purpose,
  TargetService,
} from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { implement, type Route } from "../../libs/rpc/route.ts";
import { checkBatch, checkName, pageByName } from "../../libs/rpc/validate.ts";
import { checkTarget } from "./check.ts";
import type { Completions } from "./completions.ts";
import type { Hunts } from "./hunts.ts";
import type { Ledger } from "./ledger.ts";
import { type Meter, UNMETERED } from "./spending/account.ts";
import { readBudget } from "./spending/budget.ts";
import { estimateCalls } from "./spending/estimate.ts";
import { needsUsage, whyUncounted, whyUnpriced } from "./spending/known-cost.ts";
import type { Months } from "./spending/months.ts";
import { spendingOf } from "./spending/report.ts";
import { type Spending, usageOf } from "./spending/spend.ts";
import { concurrencyOf, isApplication, modelOf } from "./targets/definition.ts";
import type { Registry } from "./targets/registry.ts";

export function targetRoute(registry: Registry, months: Months): Route {
  const describe = (name: string): { name: string; model: string; concurrency: number; application: boolean } => {
    const definition = registry.definition(name);
    const application = isApplication(definition);
    return { name, model: modelOf(definition), concurrency: concurrencyOf(definition), application };
  };
  return implement(TargetService, {
    async listTargets(request, { project }) {
      const { page, nextPageToken } = pageByName(registry.namesFor(project).map(describe), request);
      return { targets: page, nextPageToken };
    },

    async getTarget({ name }, { project }) {
      // Opening it finds a missing key or module before a hunt is stored.
      await registry.open(name, project);
      return { target: describe(name) };
    },

    checkTarget: async ({ name }, { signal = new AbortController().signal, project }) =>
      checkTarget(
        await registry.open(name, project),
        months.meter({ project: project ?? DEFAULT_PROJECT, target: name }, UNMETERED),
        signal,
      ),

    getSpending: ({ month }, { project }) => spendingOf(months, registry, month, project),

    async estimateCalls({ target, purpose, questions }, { project }) {
      checkBatch("questions", questions);
      return estimateCalls(registry.definition(target, project), purpose || Purpose.TARGET, questions);
    },
  });
}

export interface LedgerParts {
  hunts: Hunts;
  ledger: Ledger;
  completions: Completions;
  registry: Registry;
  months: Months;
}

/** Other jobs are stored in the same tables as hunts. No hunt id has a slash, so the keys cannot clash. */
const ledgerKey = ({ huntId, jobId }: { huntId: string; jobId: string }): string =>
  jobId ? `job/${checkName("job_id", jobId)}` : checkName("hunt_id", huntId);

/** Refuses a target whose cost cannot be known. One that must report its tokens gets a test call, to see that it does. */
async function checkCostIsKnown(registry: Registry, name: string, meter: Meter, signal: AbortSignal): Promise<void> {
  const definition = registry.definition(name);
  const reply = needsUsage(definition) && (await checkTarget(await registry.open(name), meter, signal)).reply;
  const reason = reply ? whyUncounted(name, definition, reply) : whyUnpriced(name, definition);
  if (reason) throw invalid(reason);
}

export const ledgerRoute = ({ hunts, ledger, completions, registry, months }: LedgerParts): Route =>
  implement(LedgerService, {
    async complete(request, { project = DEFAULT_PROJECT }) {
      checkBatch("questions", request.questions);
      const huntId = (request.huntId || request.jobId) && ledgerKey(request);
      return {
        replies: await completions.complete(
          { ...request, huntId },
          huntId ? projectOf(request.jobId || request.huntId) : project,
        ),
      };
    },

    async setTerms(request, { signal = new AbortController().signal }) {
      const { target, budget, rewritesFrom } = request;
      const huntId = ledgerKey(request);
      if (rewritesFrom) checkName("rewrites_from", rewritesFrom);
      if (target && budget?.cost !== undefined)
        await checkCostIsKnown(
          registry,
          target,
          months.meter({ project: projectOf(request.jobId || request.huntId), target }, UNMETERED),
          signal,
        );
      await hunts.setTerms({ ...request, huntId });
      return {};
    },

    listBlockedHunts: async () => ({
      hunts: (await hunts.blocked()).map(({ hunt_id, run, blocked_reason }) => ({
        huntId: hunt_id,
        run,
        reason: blocked_reason,
      })),
    }),

    async countPending({ huntIds }) {
      checkBatch("hunt_ids", huntIds);
      return { hunts: huntIds.length > 0 ? await ledger.countPending(huntIds) : [] };
    },

    async getUsage(request) {
      const hunt = await hunts.find(ledgerKey(request));
      if (!hunt) return { usage: {} };
      return {
        usage: {
          ...usageOf(JSON.parse(hunt.spending) as Spending),
          interruptedCalls: hunt.interrupted_calls,
          budget: readBudget(hunt.budget),
        },
        blockedReason: hunt.blocked_reason,
        blockedRun: hunt.blocked_run,
      };
    },
  });
