import { expect, test } from "vitest";
import { watchPeers } from "../../apps/runtime/peers.ts";
import { Health, HealthCheckResponse_ServingStatus as Status } from "../../libs/proto/grpc/health/v1/health_pb.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { implement } from "../../libs/rpc/route.ts";
import { freePort } from "../support/processes.ts";

/** Its replicas answer in turn. */
const replicas = (...statuses: Status[]) =>
  implement(Health, { check: async () => ({ status: statuses.shift() }), watch: undefined }).transport;

test("names the services that are down or not ready, but not one with a good replica", async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const judge = connectGrpc([address], { service: "judge", direct: true });
  const outages = watchPeers(
    new Map([
      ["judge", judge],
      ["kg", replicas(Status.NOT_SERVING, Status.NOT_SERVING)],
      ["audit", replicas(Status.NOT_SERVING, Status.SERVING)],
    ]),
  );
  expect(await outages().finally(() => judge.close())).toEqual([
    `The judge service is unavailable: nothing is listening at ${address}.`,
    "The kg service is not ready. Its /readyz says why.",
  ]);
});
