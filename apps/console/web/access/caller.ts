// The signed-in user and their permissions. The server enforces these; the console only hides buttons.

import type { DescMethod } from "@bufbuild/protobuf";
import { includesRole } from "../../../../libs/domain/roles.ts";
import type { Identity } from "../../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { pathOf } from "../../../../libs/rpc/route.ts";
import { PUBLIC_API } from "../../../runtime/api.ts";
import { ANYONE, grantOf } from "../../../runtime/grants.ts";
import { Cell } from "../cell.ts";

type Services = typeof PUBLIC_API;

/** Undefined on a server that does not authenticate. It is set before any page is drawn. */
export const identity = new Cell<Identity | undefined>(undefined);

export function may<Name extends keyof Services>(
  service: Name,
  method: keyof Services[Name]["method"] & string,
): boolean {
  const methods: Record<string, DescMethod> = PUBLIC_API[service].method;
  const needed = grantOf(pathOf(methods[method]!));
  return !identity.value || needed === ANYONE || (needed !== undefined && includesRole(identity.value.role, needed));
}
