import { toJson } from "@bufbuild/protobuf";
import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { roles } from "../../../libs/domain/words.ts";
import { invalid } from "../../../libs/errors.ts";
import { AccessService, type Key, KeySchema } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { asCaller } from "../../../libs/rpc/caller.ts";
import { type Client, createClient } from "../../../libs/rpc/route.ts";
import { accessRoutes } from "../../../services/evaluator/access/service.ts";
import { EXIT } from "../exit.ts";
import { clusterMode } from "../launch/cluster.ts";
import { withApi } from "../launch/connect.ts";
import { embeddedMode } from "../launch/embedded.ts";
import { loginName } from "../launch/login.ts";
import { jsonLines, oneLine, print, table, tell, terminalLog } from "../output/terminal.ts";
import type { Resolved } from "../settings/settings.ts";

/** With no --server it works on the store itself, which is how the first key is made. */
async function withKeys(
  settings: Resolved,
  use: (access: Client<typeof AccessService>) => Promise<void>,
): Promise<number> {
  if (settings.server) {
    await withApi(settings, { needs: [] }, (api) => use(api.access));
    return EXIT.done;
  }
  const mode = settings.cluster?.postgres
    ? clusterMode("evaluator", settings.cluster, { log: terminalLog })
    : embeddedMode(settings["data-dir"], terminalLog);
  try {
    const [route] = accessRoutes(await mode.database(), undefined);
    await use(createClient(AccessService, asCaller(route!.transport, loginName())));
    return EXIT.done;
  } finally {
    await mode.close();
  }
}

const day = (time: Timestamp | undefined): string => (time ? timestampDate(time).toISOString().slice(0, 10) : "");

export const keyCreate = (settings: Resolved, name: string): Promise<number> =>
  withKeys(settings, async (access) => {
    const { role, days = 0 } = settings;
    if (!role) throw invalid("Give the key a role: --role viewer, reviewer or operator.");
    const { token } = await access.createKey({ name, role, days });
    await print(`${token}\n`);
    tell(`This is the key ${name}, with the role ${roles.word(role)}. Keep it now: it is never shown again.`);
  });

export const keyList = (settings: Resolved): Promise<number> =>
  withKeys(settings, async (access) => {
    const keys: Key[] = [];
    let pageToken = "";
    do {
      const page = await access.listKeys({ pageSize: 1000, pageToken });
      keys.push(...page.keys);
      pageToken = page.nextPageToken;
    } while (pageToken);
    if (settings.json) return print(jsonLines(keys.map((key) => toJson(KeySchema, key))));
    if (keys.length === 0) return tell("There are no keys. Make one: halluhunter key create NAME --role operator");
    const rows = keys.map(({ name, role, createTime, createdBy, expireTime, revokeTime }) => [
      ...[name, roles.word(role), day(createTime), oneLine(createdBy, 40)],
      ...[day(expireTime), day(revokeTime)],
    ]);
    return print(table([["key", "role", "made", "by", "expires", "revoked"], ...rows]));
  });

export const keyRevoke = (settings: Resolved, name: string): Promise<number> =>
  withKeys(settings, async (access) => {
    await access.revokeKey({ name });
    await print(`Revoked ${name}.\n`);
  });
