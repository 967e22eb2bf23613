import { join } from "node:path";
import { lazy } from "../../libs/async.ts";
import { MemoryBus } from "../../libs/bus/memory.ts";
import type { Database } from "../../libs/db/database.ts";
import { Fault } from "../../libs/errors.ts";
import type { Log } from "../../libs/telemetry/log.ts";
import { databaseIn } from "./data-dir.ts";
import type { Mode } from "./system.ts";

/** One process: direct calls, a bus in memory, and one SQLite file. */
export function embeddedMode(dataDir: string, log: Log, inMemory = false): Mode {
  const bus = new MemoryBus(log);
  let opened: Database | undefined;
  const database = lazy(async () => {
    const { IN_MEMORY, openSqlite } = await import("../../libs/db/sqlite.ts");
    opened = await openSqlite(inMemory ? IN_MEMORY : databaseIn(dataDir));
    return opened;
  });
  return {
    bus: async () => bus,
    database,
    huntsFolder: join(dataDir, "hunts"),
    importsFolder: join(dataDir, "imports"),
    async graphStore() {
      const { SqliteGraphStore } = await import("../../services/kg/store/sqlite.ts");
      return new SqliteGraphStore(await database());
    },
    elsewhere({ typeName }) {
      throw new Fault("unimplemented", `${typeName} is not running in this process.`);
    },
    check: () => bus.check(),
    close: async () => opened?.close(),
  };
}
