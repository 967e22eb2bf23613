import { clone, create, merge } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { isIn } from "../../../../libs/domain/project.ts";
import { isGraded } from "../../../../libs/domain/record.ts";
import { huntStates } from "../../../../libs/domain/words.ts";
import { failedPrecondition, invalid, quote } from "../../../../libs/errors.ts";
import { HuntState } from "../../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { GateService } from "../../../../libs/proto/halluhunter/evaluator/v1/gate_pb.ts";
import type { Hunt } from "../../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { BaselineSchema, GateSettingsSchema } from "../../../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { implement, type Route } from "../../../../libs/rpc/route.ts";
import { checkName, inRange, pageByName } from "../../../../libs/rpc/validate.ts";
import type { Context } from "../../hunt/context.ts";
import { DEFAULT_MAX_UNGRADED, resolveGate } from "../../hunt/gate-settings.ts";
import { isIgnored } from "../../hunt/results/premises.ts";
import { huntMessage } from "../../hunt/store/hunts.ts";
import { evaluateGate } from "./gate.ts";
import { findResult, getBaseline, latestResults, listBaselines, removeBaseline, storeBaseline } from "./store.ts";

const MAX_NOTE_CHARS = 2000;

export function gateRoute(context: Context): Route {
  const { tables, hunts, outcomes } = context;
  const get = async (id: string): Promise<Hunt> => huntMessage(await hunts.get(checkName("The hunt's id", id)));

  async function finished(id: string): Promise<Hunt> {
    const hunt = await get(id);
    if (hunt.state === HuntState.FINISHED) return hunt;
    throw failedPrecondition(`Hunt ${quote(id)} is ${huntStates.word(hunt.state)}. Name a finished one.`);
  }

  return implement(GateService, {
    getGate: async ({ huntId }) => ({ result: await findResult(tables, (await get(huntId)).id) }),

    async checkGate(request, options) {
      const hunt = await finished(request.huntId);
      const { settings, baseline: pinned } = hunt.manifest!;
      const merged = clone(GateSettingsSchema, settings!.gate ?? create(GateSettingsSchema));
      if (request.gate) merge(GateSettingsSchema, merged, request.gate);
      const gate = resolveGate(merged);
      if (!gate) throw invalid(`Hunt ${quote(hunt.id)} has no gate. Give it a limit, a rule or a baseline.`);
      const baseline =
        gate.baseline && gate.baseline !== pinned?.name ? await getBaseline(tables, gate.baseline) : pinned;
      return { result: (await evaluateGate(context, hunt, gate, baseline, options)).result };
    },

    async listLatestGates(request, { project }) {
      const named = (await latestResults(tables, project)).map((result) => ({ name: result.target, result }));
      const { page, nextPageToken } = pageByName(named, request);
      return { results: page.map(({ result }) => result), nextPageToken };
    },

    async approveBaseline({ name, huntId, note }, { caller = "" }) {
      checkName("The baseline's name", name);
      inRange("The length of the note", note.length, 0, MAX_NOTE_CHARS);
      const { revision } = await finished(huntId);
      const first = await outcomes.list(huntId, revision, 0, 1);
      const ungraded = first.filter((each) => !isGraded(each.verdict) && !isIgnored(each)).length;
      if (ungraded > DEFAULT_MAX_UNGRADED * first.length) {
        throw failedPrecondition(
          `Hunt ${quote(huntId)} would make a poor baseline: ${ungraded} of round 0's ${first.length} replies are ungraded. Run it again.`,
        );
      }
      const baseline = create(BaselineSchema, { name, huntId, note, approvedBy: caller, approveTime: timestampNow() });
      await storeBaseline(tables, baseline);
      return { baseline };
    },

    async listBaselines(request, { project }) {
      const own = (await listBaselines(tables)).filter(({ name }) => isIn(name, project));
      const { page, nextPageToken } = pageByName(own, request);
      return { baselines: page, nextPageToken };
    },

    async deleteBaseline({ name }) {
      await getBaseline(tables, name);
      await removeBaseline(tables, name);
      return {};
    },
  });
}
