import { sleep } from "../async.ts";
import { notFound, quote } from "../errors.ts";
import { Health, HealthCheckResponse_ServingStatus as Status } from "../proto/grpc/health/v1/health_pb.ts";
import { implement, type Route } from "./route.ts";
import type { Serving } from "./serving.ts";

const WATCH_POLL_MS = 1000;

/** gRPC's health protocol. The service "liveness" is serving for as long as the process answers at all. */
export function healthRoute({ routes, ready }: Serving): Route {
  async function statusOf(name: string): Promise<Status> {
    if (name === "liveness") return Status.SERVING;
    if (name && !routes.some(({ service }) => service.typeName === name)) return Status.SERVICE_UNKNOWN;
    return ready().then(
      () => Status.SERVING,
      () => Status.NOT_SERVING,
    );
  }
  return implement(Health, {
    async check({ service }) {
      const status = await statusOf(service);
      if (status === Status.SERVICE_UNKNOWN) throw notFound(`There is no service ${quote(service)} here.`);
      return { status };
    },

    async *watch({ service }, { signal }) {
      for (let sent: Status | undefined; ; await sleep(WATCH_POLL_MS, signal)) {
        signal?.throwIfAborted();
        const status = await statusOf(service);
        if (status !== sent) yield { status };
        sent = status;
      }
    },
  });
}
