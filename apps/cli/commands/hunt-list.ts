import { gateStates } from "../../../libs/domain/regression.ts";
import { huntStates } from "../../../libs/domain/words.ts";
import { HuntSchema } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { everyPage } from "../../../libs/rpc/pages.ts";
import { number } from "../../../libs/text/prose.ts";
import { graphName, utc } from "../../console/format.ts";
import { withApi } from "../../runtime/connect.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print } from "../../runtime/terminal.ts";
import { printList } from "../output/list.ts";

export const huntList = (settings: Resolved): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await printList(HuntSchema, await everyPage(api.hunts.listHunts, (page) => page.hunts), settings.json, {
      hunt: ({ id }) => id,
      started: ({ startTime }) => utc(startTime),
      model: ({ manifest }) => manifest!.targetModel,
      asked: ({ manifest }) => manifest!.suite?.name ?? graphName(manifest!.settings!.graph),
      state: ({ state }) => huntStates.word(state),
      judged: ({ judged }) => number(judged),
      findings: ({ findings }) => number(findings),
      gate: ({ gateState }) => (gateState ? gateStates.word(gateState) : ""),
    });
  });

export const huntCancel = (settings: Resolved, id: string): Promise<void> =>
  withApi(settings, { needs: ["evaluator"] }, async (api) => {
    await api.hunts.cancelHunt({ id });
    await print(`Cancelled hunt ${id}. Its records are kept.\n`);
  });
