// How long a large graph takes from the command into Neo4j, and back into a kg that has just started.
import { join } from "node:path";
import { GraphRemovalService, GraphService } from "../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClient } from "../../libs/rpc/route.ts";
import { halluhunter } from "../support/cli.ts";
import { Cluster } from "../support/cluster.ts";
import { scratch } from "../support/processes.ts";
import { Servers } from "../support/servers/index.ts";

const SLOW = { timeoutMs: 300_000 };

export async function run(dataFolder: string): Promise<void> {
  const servers = await (await Servers.prepare()).start(["neo4j"]);
  const cluster = await Cluster.prepare(servers, { replicas: () => 1, config: {} });
  const kg = cluster.of("kg")[0]!;
  async function timed(what: string, work: () => Promise<unknown>): Promise<void> {
    await kg.daemon.stop();
    await cluster.start([kg]);
    const started = performance.now();
    await work();
    console.log(`${what}: ${((performance.now() - started) / 1000).toFixed(1)} s`);
  }
  async function importLarge(): Promise<void> {
    const args = ["graph", "import", join(dataFolder, "graphs", "wikidata-large"), "--server", kg.grpc];
    const { code, stderr } = await halluhunter(scratch(), args);
    if (code !== 0) throw new Error(stderr);
  }
  try {
    await timed("Importing wikidata-large into a Neo4j that has just started", importLarge);
    await timed("Opening it again and selecting a topic", () =>
      createClient(GraphService, connectGrpc([kg.grpc])).getTopic({
        graph: "wikidata-large",
        topic: "occupation: writer",
      }),
    );
    await createClient(GraphRemovalService, connectGrpc([kg.grpc])).removeGraph({ graph: "wikidata-large" }, SLOW);
    await timed("Importing it again, now that Java has compiled Neo4j's code", importLarge);
  } finally {
    await cluster.stop();
    await servers.remove();
  }
}
