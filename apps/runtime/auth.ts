// Authentication, authorisation and rate limiting for the public API.

import { atMost } from "../../libs/async.ts";
import { DEFAULT_PROJECT } from "../../libs/domain/project.ts";
import { includesRole } from "../../libs/domain/roles.ts";
import { roles } from "../../libs/domain/words.ts";
import { Fault, invalid } from "../../libs/errors.ts";
import {
  AccessService,
  type Identity,
  IdentityService,
  Role,
} from "../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { PROJECT_HEADER, readProject } from "../../libs/rpc/caller.ts";
import { createClient, pathOf, type Transport } from "../../libs/rpc/route.ts";
import type { Admit } from "../../libs/rpc/serving.ts";
import { throttle } from "../../libs/rpc/throttle.ts";
import { ANYONE, grantOf } from "./grants.ts";

const DEFAULT_RATE_LIMIT = 200;
const CREATE_KEY = pathOf(AccessService.method.createKey);
const ABOUT_THE_CALLER = /\/(GetCaller|SignOut|ServerReflectionInfo)$/;
const METRICS_WAIT_MS = 1000;

export interface AuthSettings {
  /** Whether a token is required from the start. Otherwise it is required once any API key exists. */
  authenticates: boolean;
  /** Calls a second, for each identity or else each address. */
  rateLimit?: number | undefined;
}

/** The identity with the project of this call, and its role there. */
function inProject(identity: Identity, path: string, header: unknown): Identity {
  const held = Object.keys(identity.projects).sort();
  const isClear = held.length === 1 || ABOUT_THE_CALLER.test(path);
  const usual = held.includes(DEFAULT_PROJECT) ? DEFAULT_PROJECT : isClear ? held[0] : undefined;
  // Metrics cover every project, so they are the installation's own.
  const project = path === "/metrics" ? DEFAULT_PROJECT : (readProject(header) ?? usual);
  if (!project)
    throw invalid(
      `${identity.name} is in the projects ${held.join(", ")}. Choose one with --project, or the header ${PROJECT_HEADER}.`,
    );
  // A project begins with its first key.
  const founds = path === CREATE_KEY && identity.projects[DEFAULT_PROJECT] === Role.ADMIN;
  return {
    ...identity,
    project,
    role: founds ? Role.ADMIN : held.includes(project) ? identity.projects[project]! : Role.UNSPECIFIED,
  };
}

export function authorizer(
  transport: Transport,
  { authenticates, rateLimit = DEFAULT_RATE_LIMIT }: AuthSettings,
): Admit {
  const identities = createClient(IdentityService, transport);
  const access = createClient(AccessService, transport);
  const count = throttle(rateLimit);
  let locked = authenticates;

  /** Another process may create the first key at any time. Keys are never deleted, so once locked it stays locked. */
  async function isLocked(): Promise<boolean> {
    if (!locked && (await access.getSignIn({})).required) locked = true;
    return locked;
  }

  /** Metrics matter most while the store is down, so /metrics then uses the last known lock state. */
  async function needsToken(path: string): Promise<boolean> {
    if (path !== "/metrics") return isLocked();
    await atMost(METRICS_WAIT_MS, isLocked()).catch(() => {});
    return locked;
  }

  async function identify(authorization: string | undefined): Promise<Identity> {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (token) return (await identities.identify({ token })).identity!;
    throw new Fault(
      "unauthenticated",
      'This server needs an API key or an OIDC token. Put it in HALLUHUNTER_TOKEN, or send "authorization: Bearer TOKEN".',
    );
  }

  return async ({ path, authorization, address, project }) => {
    const needed = grantOf(path);
    if (needed === ANYONE || !(await needsToken(path))) {
      count(`address ${address}`);
      if (path !== CREATE_KEY) return undefined;
      throw new Fault(
        "unauthenticated",
        'Only an operator can make a key here. Make the first one beside the server: run "halluhunter key create" with its --data-dir or --config, and no --server.',
      );
    }
    // Failed sign-ins have their own limit, so that they cannot lock out others at the same address.
    const identity = await identify(authorization).catch((error: unknown) => {
      count(`failures ${address}`);
      throw error;
    });
    count(`identity ${identity.name}`);
    const chosen = inProject(identity, path, project);
    if (needed !== undefined && includesRole(chosen.role, needed)) return chosen;
    const why = needed === undefined ? "is granted to no role" : `needs the role ${roles.word(needed)}`;
    const held = chosen.role
      ? `the role ${roles.word(chosen.role)}`
      : `no role in the project ${chosen.project}. An admin has one in every project, and can make new ones`;
    throw new Fault("permission_denied", `${path.split("/").at(-1)} ${why}, and ${identity.name} has ${held}.`);
  };
}
