import { join } from "node:path";
import { lazy } from "../../../libs/async.ts";
import { MemoryBus } from "../../../libs/bus/memory.ts";
import type { Database } from "../../../libs/db/database.ts";
import { Fault } from "../../../libs/errors.ts";
import { dispatch, type Transport } from "../../../libs/rpc/route.ts";
import type { Service } from "../../../libs/service.ts";
import { SERVICE_NAMES, type ServiceName } from "./names.ts";
import { FACTORIES, type Ports, type Tuning } from "./services.ts";

/** Services that are running in this process. */
export interface System {
  /** The way to every service, here or elsewhere. */
  transport: Transport;
  services: Service[];
  /** Rejects with the reason while a store or the bus is out of reach. */
  check(): Promise<void>;
  /** Finishes the work in hand, then closes the ports. */
  stop(): Promise<void>;
}

/** Runs services in one process: direct calls, a bus in memory, and one SQLite file. */
export async function launchEmbedded(names: readonly ServiceName[], dataDir: string, tuning: Tuning): Promise<System> {
  const services: Service[] = [];
  const routes = new Map<string, Transport>();
  const bus = new MemoryBus(tuning.log);
  let opened: Database | undefined;
  const ports: Ports = {
    transport: dispatch(({ typeName }) => {
      const transport = routes.get(typeName);
      if (!transport) throw new Fault("unimplemented", `${typeName} is not running in this process.`);
      return transport;
    }),
    bus: async () => bus,
    database: lazy(async () => {
      const { openSqlite } = await import("../../../libs/db/sqlite.ts");
      opened = await openSqlite(join(dataDir, "halluhunter.db"));
      return opened;
    }),
    async graphStore() {
      const { SqliteGraphStore } = await import("../../../services/kg/store/sqlite.ts");
      return new SqliteGraphStore(await ports.database());
    },
  };
  for (const name of SERVICE_NAMES) if (names.includes(name)) services.push(await FACTORIES[name](ports, tuning));
  for (const { service, transport } of services.flatMap((each) => each.routes)) routes.set(service.typeName, transport);
  const check = async (): Promise<void> => {
    for (const service of services) await service.check?.();
  };
  await check();
  for (const service of services) service.start?.();
  return {
    transport: ports.transport,
    services,
    check,
    async stop() {
      for (const service of services) await service.stop?.();
      await opened?.close();
    },
  };
}
