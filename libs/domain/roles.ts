import { Role } from "../proto/halluhunter/evaluator/v1/access_pb.ts";

/** Each role may do all that those before it may. A checker comes before a viewer, since it can read nothing. */
export const ROLE_ORDER: readonly Role[] = [
  Role.CHECKER,
  Role.VIEWER,
  Role.REVIEWER,
  Role.RUNNER,
  Role.OPERATOR,
  Role.ADMIN,
];

export const includesRole = (held: Role, needed: Role): boolean =>
  ROLE_ORDER.indexOf(held) >= ROLE_ORDER.indexOf(needed);
