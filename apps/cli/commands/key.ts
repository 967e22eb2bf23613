import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { roles } from "../../../libs/domain/words.ts";
import { invalid } from "../../../libs/errors.ts";
import { AccessService, KeySchema } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { asCaller } from "../../../libs/rpc/caller.ts";
import { everyPage } from "../../../libs/rpc/pages.ts";
import { type Client, createClient } from "../../../libs/rpc/route.ts";
import { accessRoutes } from "../../../services/evaluator/access/service.ts";
import { clusterMode } from "../../runtime/cluster.ts";
import { withApi } from "../../runtime/connect.ts";
import { embeddedMode } from "../../runtime/embedded.ts";
import { loginName } from "../../runtime/login.ts";
import { scoping } from "../../runtime/projects/scope.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print, tell, terminalLog } from "../../runtime/terminal.ts";
import { printList } from "../output/list.ts";

/** Without --server this uses the database directly, which is how the first key is created. */
async function withKeys(
  settings: Resolved,
  use: (access: Client<typeof AccessService>) => Promise<void>,
): Promise<void> {
  if (settings.server) return withApi(settings, { needs: [] }, (api) => use(api.access));
  const mode = settings.cluster?.postgres
    ? clusterMode("evaluator", settings.cluster, { log: terminalLog })
    : embeddedMode(settings["data-dir"], terminalLog, settings.inMemory);
  try {
    const [route] = accessRoutes(await mode.database(), undefined);
    // With no project named, every project's keys are in view.
    const transport = settings.project ? scoping(route!.transport) : route!.transport;
    await use(createClient(AccessService, asCaller(transport, loginName(), settings.project)));
  } finally {
    await mode.close();
  }
}

const day = (time: Timestamp | undefined): string => (time ? timestampDate(time).toISOString().slice(0, 10) : "");

export const keyCreate = (settings: Resolved, name: string): Promise<void> =>
  withKeys(settings, async (access) => {
    const { role, "lifetime-days": lifetimeDays = 0 } = settings;
    if (!role) throw invalid("Give the key a role: --role checker, viewer, reviewer, runner, operator or admin.");
    const { token } = await access.createKey({ name, role, lifetimeDays });
    await print(`${token}\n`);
    tell(
      `This is the key ${name}, with the role ${roles.word(role)}${settings.project ? ` in the project ${settings.project}` : ""}. Keep it now: it is never shown again.`,
    );
    if (!settings.server) tell("While this data has a key, every server on it, and view, asks its callers for one.");
  });

export const keyList = (settings: Resolved): Promise<void> =>
  withKeys(settings, async (access) => {
    const keys = await everyPage(access.listKeys, (page) => page.keys);
    await printList(KeySchema, keys, settings.json, {
      key: ({ name }) => name,
      role: ({ role }) => roles.word(role),
      made: ({ createTime }) => day(createTime),
      by: ({ createdBy }) => createdBy,
      expires: ({ expireTime }) => day(expireTime),
      revoked: ({ revokeTime }) => day(revokeTime),
    });
  });

export const keyRevoke = (settings: Resolved, name: string): Promise<void> =>
  withKeys(settings, async (access) => {
    await access.revokeKey({ name });
    await print(`Revoked ${name}.\n`);
  });
