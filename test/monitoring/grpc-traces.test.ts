import { promisify } from "node:util";
import { Server, ServerCredentials } from "@grpc/grpc-js";
import { ROOT_CONTEXT } from "@opentelemetry/api";
import { expect, onTestFinished, test, vi } from "vitest";
import { silentLog } from "../../libs/telemetry/log.ts";
import { startTracing } from "../../libs/telemetry/otlp.ts";
import { startSpan } from "../../libs/telemetry/tracing.ts";

test("traces go by gRPC when that is asked for, and say nothing of the process or its host", async () => {
  const [server, requests] = [new Server(), []];
  const same = (bytes: Buffer) => bytes;
  const receive = ({ request }, reply) => reply(null, Buffer.alloc(0), void requests.push(String(request)));
  server.register("/opentelemetry.proto.collector.trace.v1.TraceService/Export", receive, same, same, "unary");
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", ServerCredentials.createInsecure());
  onTestFinished(() => server.forceShutdown());
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", `http://127.0.0.1:${port}`);
  vi.stubEnv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc");

  const stop = startTracing("halluhunter-judge", silentLog);
  // More than the SDK's own queue holds.
  for (let i = 0; i < 3000; i++) startSpan("a-span", {}, ROOT_CONTEXT).end();
  await stop();
  expect(requests.join().match(/a-span/g)).toHaveLength(3000);
  expect(requests[0]).toContain("halluhunter-judge");
  expect(requests[0]).not.toMatch(/process\.|host\./);
});
