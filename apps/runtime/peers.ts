// Which of the services that this one calls cannot work now.
import { LRUCache } from "lru-cache";
import { messageOf } from "../../libs/errors.ts";
import { Health, HealthCheckResponse_ServingStatus as Status } from "../../libs/proto/grpc/health/v1/health_pb.ts";
import { createClient, type Transport } from "../../libs/rpc/route.ts";
import type { PeerOutages } from "../../libs/service.ts";

/** Under the time that a readiness probe waits. */
const DEADLINE = { timeoutMs: 3500 };
/** Hunts and probes that ask within this time share one answer. */
const SHARED_MS = 1000;

async function whyDown(name: string, transport: Transport): Promise<string | undefined> {
  async function check(): Promise<undefined> {
    const { status } = await createClient(Health, transport).check({}, DEADLINE);
    if (status !== Status.SERVING) throw new Error(`The ${name} service is not ready. Its /readyz says why.`);
  }
  // Calls take the replicas in turn, so with two of them one bad replica is no outage.
  return Promise.any([check(), check()]).catch(({ errors }: AggregateError) => messageOf(errors[0]));
}

export function watchPeers(peers: ReadonlyMap<string, Transport>): PeerOutages {
  const checked = new LRUCache<string, { why: string | undefined }>({
    max: peers.size + 1,
    ttl: SHARED_MS,
    fetchMethod: async (name) => ({ why: await whyDown(name, peers.get(name)!) }),
  });
  return async (names = [...peers.keys()]) => {
    const answers = await Promise.all(names.map((name) => checked.forceFetch(name)));
    return answers.flatMap(({ why }) => why ?? []);
  };
}
