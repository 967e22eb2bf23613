import { MemoryBus } from "../../../libs/bus/memory.ts";
import { projectTables } from "../../../services/evaluator/access/projects.ts";
import { Tokens } from "../../../services/evaluator/access/tokens.ts";
import { storesMode } from "../../runtime/cluster.ts";
import { embeddedMode } from "../../runtime/embedded.ts";
import { SERVICE_NAMES } from "../../runtime/names.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { assemble } from "../../runtime/system.ts";
import { terminalLog as log, print } from "../../runtime/terminal.ts";

/** Runs every service's migrations now, so that an upgrade can be aborted before any service is replaced. */
export async function migrate({ cluster, "data-dir": dataDir }: Resolved): Promise<void> {
  const mode = cluster ? storesMode(cluster, log) : embeddedMode(dataDir, log);
  try {
    // No service is started, so none needs Kafka.
    const system = await assemble(SERVICE_NAMES, { ...mode, bus: async () => new MemoryBus(log) }, { log });
    await system.check();
    // API keys and projects have their own tables, which the readiness checks do not open.
    const database = await mode.database();
    await new Tokens(database).keys();
    await projectTables(database).first((db) => db.selectFrom("evaluator_shares").select("graph"));
  } finally {
    await mode.close();
  }
  await print(`The data in ${cluster ? "PostgreSQL and Neo4j" : dataDir} is up to date.\n`);
}
