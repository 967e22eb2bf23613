import { afterAll, beforeAll, describe } from "vitest";
import { openPostgres } from "../../libs/db/postgres.ts";
import { auditContract } from "../contracts/audit.ts";
import { mustSkip, Servers, whyNoServers } from "../support/servers/index.ts";

describe.skipIf(mustSkip("audit on PostgreSQL", whyNoServers()))("on a real server", () => {
  let servers: Servers;
  beforeAll(async () => {
    servers = await (await Servers.prepare()).start(["postgres"]);
  });
  afterAll(() => servers.remove());

  describe("audit on PostgreSQL", () => auditContract(async () => openPostgres(servers.postgres)));
});
