// Who gets through the front door, and how often.
import { roles } from "../../../libs/domain/words.ts";
import { Fault } from "../../../libs/errors.ts";
import { type Identity, IdentityService } from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { createClient, type Transport } from "../../../libs/rpc/route.ts";
import type { Admit } from "../../../libs/rpc/serving.ts";
import { throttle } from "../../../libs/rpc/throttle.ts";
import { ANYONE, grantOf } from "./grants.ts";

export interface DoorSettings {
  authenticates: boolean;
  /** Calls a second, for each identity or else each address. */
  rateLimit: number;
}

export function frontDoor(transport: Transport, { authenticates, rateLimit }: DoorSettings): Admit {
  const identities = createClient(IdentityService, transport);
  const count = throttle(rateLimit);

  async function identify(authorization: string | undefined): Promise<Identity> {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (token) return (await identities.identify({ token })).identity!;
    throw new Fault(
      "unauthenticated",
      'This server needs an API key or an OIDC token. Put it in HALLUHUNTER_TOKEN, or send "authorization: Bearer TOKEN".',
    );
  }

  return async ({ path, authorization, address }) => {
    const needed = grantOf(path);
    if (!authenticates || needed === ANYONE) return void count(`address ${address}`);
    // Failures are counted apart, so that they lock out nobody who shares the address.
    const identity = await identify(authorization).catch((error: unknown) => {
      count(`failures ${address}`);
      throw error;
    });
    count(`identity ${identity.name}`);
    if (needed !== undefined && identity.role >= needed) return identity;
    const why = needed === undefined ? "is granted to no role" : `needs the role ${roles.word(needed)}`;
    throw new Fault(
      "permission_denied",
      `${path.split("/").at(-1)} ${why}, and ${identity.name} has the role ${roles.word(identity.role)}.`,
    );
  };
}
