import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Timestamp, timestampFromMs } from "@bufbuild/protobuf/wkt";
import { lazy } from "../../../libs/async.ts";
import { byCodeUnit } from "../../../libs/collections.ts";
import { DAY_MS } from "../../../libs/days.ts";
import type { Database } from "../../../libs/db/database.ts";
import { DEFAULT_PROJECT, isIn, projectOf } from "../../../libs/domain/project.ts";
import { includesRole } from "../../../libs/domain/roles.ts";
import { roles } from "../../../libs/domain/words.ts";
import { Fault, failedPrecondition, invalid } from "../../../libs/errors.ts";
import {
  AccessService,
  IdentityService,
  type KeySchema,
  Role,
} from "../../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { implement, type Route } from "../../../libs/rpc/route.ts";
import { checkName, inRange, oneOf, pageByName } from "../../../libs/rpc/validate.ts";
import type { Issuer, OidcSettings } from "./issuer.ts";
import { isOwnToken, type KeyRow, Tokens } from "./tokens.ts";

/** A session keeps its initial role, so a change of groups can take this long to apply. */
const SESSION_MS = 8 * 3_600_000;
const MAX_SIGN_IN_CHARS = 16_384;

/** Set when the front door authenticates its callers whether or not a key has been made. */
export interface AccessSettings {
  oidc?: OidcSettings | undefined;
}

const timeOf = (ms: number): Timestamp | undefined => (ms ? timestampFromMs(ms) : undefined);

const keyMessage = (row: KeyRow): MessageInitShape<typeof KeySchema> => ({
  name: row.name,
  role: row.role,
  createdBy: row.created_by,
  createTime: timeOf(row.created_at),
  expireTime: timeOf(row.expires_at),
  revokedBy: row.revoked_by,
  revokeTime: timeOf(row.revoked_at),
});

export function accessRoutes(database: Database, settings: AccessSettings | undefined): Route[] {
  const tokens = new Tokens(database);
  const oidc = settings?.oidc;
  const issuer = oidc && lazy(async (): Promise<Issuer> => new (await import("./issuer.ts")).Issuer(oidc));

  /** Those that have a key, or a group with a role. */
  async function knownProjects(): Promise<Set<string>> {
    const keyed = (await tokens.keys()).map(({ name }) => projectOf(name));
    return new Set([DEFAULT_PROJECT, ...keyed, ...(oidc?.groups.map(({ project }) => project) ?? [])]);
  }

  const identities = implement(IdentityService, {
    async identify({ token }) {
      const identity =
        issuer && !isOwnToken(token) ? await (await issuer()).holderOf(token) : await tokens.holderOf(token);
      if (!identity) throw new Fault("unauthenticated", "The token is unknown, revoked or expired.");
      if (identity.projects[DEFAULT_PROJECT] !== Role.ADMIN) return { identity };
      const projects = Object.fromEntries([...(await knownProjects())].map((project) => [project, Role.ADMIN]));
      return { identity: { ...identity, projects } };
    },
  });

  const access = implement(AccessService, {
    async getSignIn() {
      if (!issuer) return { required: settings !== undefined || (await tokens.hasKeys()) };
      const authorizationEndpoint = await (await issuer()).authorizationEndpoint();
      return { required: true, authorizationEndpoint, clientId: oidc.clientId, scope: oidc.scope };
    },

    async signIn(request) {
      if (!issuer) throw failedPrecondition("This server has no OIDC issuer. Use an API key.");
      const fields = [request.code, request.codeVerifier, request.redirectUri, request.nonce];
      if (fields.some((field) => !field || field.length > MAX_SIGN_IN_CHARS)) {
        throw invalid(`code, code_verifier, redirect_uri and nonce must each be 1 to ${MAX_SIGN_IN_CHARS} characters.`);
      }
      return { token: await tokens.startSession(await (await issuer()).signIn(request), SESSION_MS) };
    },

    async signOut(_, { identity }) {
      if (identity?.session) await tokens.endSession(identity.session);
      return {};
    },

    getCaller: async (_, { identity }) => ({ identity }),

    async createKey({ name, role, lifetimeDays }, { caller = "", identity }) {
      oneOf("role", roles.word(role), roles.values.map(roles.word));
      if (identity && !includesRole(identity.role, role))
        throw new Fault("permission_denied", "Only an admin can make an admin's key.");
      if (role === Role.ADMIN && projectOf(name) !== DEFAULT_PROJECT)
        throw invalid("An admin's key is for every project. Name none.");
      const lifeMs = inRange("lifetime_days", lifetimeDays, 0, 3650) * DAY_MS;
      const { row, token } = await tokens.createKey(checkName("The key's name", name), role, lifeMs, caller);
      return { key: keyMessage(row), token };
    },

    async listKeys(request, { project }) {
      const rows = (await tokens.keys())
        .filter(({ name }) => isIn(name, project))
        .sort((a, b) => byCodeUnit(a.name, b.name));
      const { page, nextPageToken } = pageByName(rows, request);
      return { keys: page.map(keyMessage), nextPageToken };
    },

    async revokeKey({ name }, { caller = "", identity }) {
      checkName("The key's name", name);
      const key = (await tokens.keys()).find((each) => each.name === name);
      if (key && identity && !includesRole(identity.role, key.role))
        throw new Fault("permission_denied", "Only an admin can revoke an admin's key.");
      return { key: keyMessage(await tokens.revokeKey(name, caller)) };
    },
  });
  return [access, identities];
}
