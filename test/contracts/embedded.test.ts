// The contracts, on the adapters that need no server.
import { statSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, describe, expect, test } from "vitest";
import { MemoryBus } from "../../libs/bus/memory.ts";
import { openSqlite } from "../../libs/db/sqlite.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { serveGrpc } from "../../libs/rpc/grpc-server.ts";
import { connectHttp } from "../../libs/rpc/http-client.ts";
import { serveHttp } from "../../libs/rpc/http-server.ts";
import { dispatch } from "../../libs/rpc/route.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { SqliteGraphStore } from "../../services/kg/store/sqlite.ts";
import { scratch } from "../support/processes.ts";
import { busContract } from "./bus.ts";
import { graphStoreContract } from "./graph-store.ts";
import { rpcContract } from "./rpc.ts";
import { tablesContract } from "./tables.ts";

const file = join(scratch(), "contract.db");
const database = await openSqlite(file);
afterAll(() => database.close());

const networked = (serve, connect) => async (routes) => {
  const listener = await serve({ routes, host: "127.0.0.1", port: 0, ready: async () => {}, log: silentLog });
  const transport = connect(`127.0.0.1:${listener.port}`);
  return { transport, close: () => Promise.all([transport.close(), listener.close()]) };
};

describe("RPC by direct calls", () =>
  rpcContract(async (routes) => ({
    transport: dispatch((service) => routes.find((route) => route.service === service).transport),
    close: async () => {},
  })));
describe("RPC over gRPC", () => rpcContract(networked(serveGrpc, (address) => connectGrpc([address]))));
describe("RPC as JSON over HTTP", () =>
  rpcContract(networked(serveHttp, (address) => connectHttp(`http://${address}`))));
describe("the bus in memory", () => busContract(() => new MemoryBus(silentLog)));
describe("tables in SQLite", () => tablesContract(() => openSqlite(file)));
describe("graphs in SQLite", () => graphStoreContract(() => new SqliteGraphStore(database)));

test("a SQLite file gives the space of deleted rows back when it is closed", async () => {
  const path = join(scratch(), "shrinking.db");
  const { kysely, close } = await openSqlite(path);
  await sql`create table large as select zeroblob(4000000) as bytes`.execute(kysely);
  await sql`delete from large`.execute(kysely);
  await close();
  expect([statSync(path).size < 100_000, statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0]).toEqual([
    true,
    0,
  ]);
});
