import { atMost } from "../../../libs/async.ts";
import { RecordService } from "../../../libs/proto/halluhunter/audit/v1/audit_pb.ts";
import { HuntService } from "../../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import { JudgeService } from "../../../libs/proto/halluhunter/judge/v1/judge_pb.ts";
import { GraphService } from "../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { TargetService } from "../../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { type Clients, createClients } from "../../../libs/rpc/route.ts";
import { terminalLog } from "../output/terminal.ts";
import type { Resolved } from "../settings/settings.ts";
import { launchEmbedded } from "./embedded.ts";
import type { ServiceName } from "./names.ts";
import type { Tuning } from "./services.ts";

const API = {
  graphs: GraphService,
  hunts: HuntService,
  judge: JudgeService,
  records: RecordService,
  targets: TargetService,
};

/** How long a command that is done waits for calls in flight. Any that it leaves are asked again on resume. */
const STOP_WAIT_MS = 5000;

/** The public API, which is all that commands use. */
export type Api = Clients<typeof API>;

/** Gives `use` the API of the services that it `needs`. */
export async function withApi<T>(
  settings: Resolved,
  { needs, ...tuning }: { needs: readonly ServiceName[] } & Pick<Tuning, "targets">,
  use: (api: Api) => Promise<T>,
): Promise<T> {
  const sentenceModel = settings["sentence-model"];
  const system = await launchEmbedded(needs, settings["data-dir"], { ...tuning, sentenceModel, log: terminalLog });
  try {
    return await use(createClients(API, system.transport));
  } finally {
    await atMost(STOP_WAIT_MS, system.stop());
  }
}
