// Access control for `view`. Any local user can reach loopback, so it requires a key whenever its server would.
import { hash } from "node:crypto";
import { Fault } from "../../libs/errors.ts";
import { IdentityService } from "../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { dispatch, implement, type Transport } from "../../libs/rpc/route.ts";
import type { Admit } from "../../libs/rpc/serving.ts";
import { authorizer } from "./auth.ts";
import { type Api, tokenOf } from "./connect.ts";
import type { Resolved } from "./settings/settings.ts";

export function viewAuthorizer(settings: Resolved, api: Api, transport: Transport): Admit {
  if (!settings.server) return authorizer(transport, { authenticates: false });
  // Calls go on to the server with this process's token, so only a holder of that token may make them.
  const own = hash("sha256", tokenOf(settings) ?? "");
  const identities = implement(IdentityService, {
    async identify({ token }) {
      if (hash("sha256", token) === own) return { identity: (await api.access.getCaller({})).identity };
      throw new Fault("unauthenticated", "Use the key that view was started with, as in HALLUHUNTER_TOKEN.");
    },
  });
  const withOwnKey = dispatch((service) => (service === IdentityService ? identities.transport : transport));
  return authorizer(withOwnKey, { authenticates: false });
}
