import type { DescMethod } from "@bufbuild/protobuf";
import { type Attributes, context, propagation, ROOT_CONTEXT, SpanKind } from "@opentelemetry/api";
import { count, observe } from "../telemetry/metrics.ts";
import { inClientSpan, inSpans, isTracing, kindOfError, startSpan } from "../telemetry/tracing.ts";
import { pathOf, type Route, type Transport } from "./route.ts";
import type { Admit } from "./serving.ts";

const nameOf = (method: DescMethod): string => pathOf(method).slice(1);

const attributesOf = (method: DescMethod): Attributes => ({
  "rpc.service": method.parent.typeName,
  "rpc.method": method.name,
});

function counter(method: DescMethod, signal: AbortSignal | undefined): (error?: unknown) => void {
  return (error) => {
    const code = error === undefined ? "ok" : signal?.aborted ? "canceled" : kindOfError(error);
    count("rpc_requests_total", { method: nameOf(method), code });
  };
}

/** Records metrics for each call, and a span if the call carries a trace. */
export const observedRoute = ({ service, transport }: Route): Route => ({
  service,
  transport: {
    async call(method, request, options) {
      const { traceparent, signal } = options;
      const [counted, started] = [counter(method, signal), performance.now()];
      const work = (): ReturnType<Transport["call"]> => transport.call(method, request, options);
      const parent = traceparent && isTracing() && propagation.extract(ROOT_CONTEXT, { traceparent });
      const span =
        parent && startSpan(nameOf(method), { kind: SpanKind.SERVER, attributes: attributesOf(method) }, parent);
      try {
        const response = await (span ? inSpans([span], work) : work());
        counted();
        return response;
      } catch (error) {
        counted(error);
        throw error;
      } finally {
        if (method.methodKind === "unary")
          observe("rpc_duration_seconds", { method: nameOf(method) }, (performance.now() - started) / 1000);
      }
    },

    async *stream(method, request, options) {
      let failure: unknown;
      try {
        yield* transport.stream(method, request, options);
      } catch (error) {
        failure = error;
        throw error;
      } finally {
        counter(method, options.signal)(failure);
      }
    },
  },
});

/** Counts rejected calls, which never reach a route. */
export const observedAdmit =
  (admit: Admit): Admit =>
  (call) =>
    admit(call).catch((error: unknown) => {
      count("rpc_requests_total", { method: call.path.slice(1), code: kindOfError(error) });
      throw error;
    });

/** Passes the active trace on to a service in another process. */
export const tracedClient = (transport: Transport): Transport => ({
  call: (method, request, options) =>
    inClientSpan(nameOf(method), { "rpc.system": "grpc", ...attributesOf(method) }, () => {
      const carrier: { traceparent?: string } = {};
      propagation.inject(context.active(), carrier);
      return transport.call(method, request, { ...options, traceparent: carrier.traceparent });
    }),
  stream: (method, request, options) => transport.stream(method, request, options),
});
