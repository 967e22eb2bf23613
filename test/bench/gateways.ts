// How a cluster's rate grows with its gateways, when the provider is slow.
import { Servers } from "../support/servers/index.ts";
import { type Bench, withBench } from "./cluster.ts";

const [GATEWAYS, MAX_CALLS, LATENCY_MS] = [4, 16, 500];

/** Half a minute's work for each gateway. */
const rateOf = async (bench: Bench, gateways: number): Promise<number> =>
  (await bench.rate(1, gateways * 960, { print: false, latencyMs: LATENCY_MS })).whole;

export async function run(): Promise<void> {
  const servers = await (await Servers.prepare()).start();
  await withBench(
    servers,
    async (bench, cluster) => {
      await bench.rate(1, 5000, { print: false });
      const all = await rateOf(bench, GATEWAYS);
      for (const { daemon } of cluster.of("target-gateway").slice(1)) await daemon.stop("SIGTERM");
      await bench.rate(1, 2000, { print: false });
      const one = await rateOf(bench, 1);
      console.log(`A provider that takes ${LATENCY_MS} ms, ${MAX_CALLS} calls a gateway:`);
      console.log(`  1 gateway ${one.toFixed(1)} a second, ${GATEWAYS} gateways ${all.toFixed(1)}`);
    },
    { gateways: GATEWAYS, maxCalls: MAX_CALLS },
  ).finally(() => servers.remove());
}
