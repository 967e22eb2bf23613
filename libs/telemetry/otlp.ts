// Sends traces by OTLP, as OpenTelemetry's own variables say. It is loaded only when an endpoint is set.
import { trace } from "@opentelemetry/api";
import { core, NodeSDK, resources, tracing } from "@opentelemetry/sdk-node";
import { invalid, messageOf } from "../errors.ts";
import type { Log } from "./log.ts";
import { idsForNextSpan, installTracer } from "./tracing.ts";

/** A round's questions are published thousands at a time. */
const MAX_QUEUED_SPANS = 20_000;

function sampledShare(): number {
  const share = Number(process.env.OTEL_TRACES_SAMPLER_ARG || 1);
  if (!(share >= 0 && share <= 1)) throw invalid("OTEL_TRACES_SAMPLER_ARG must be a share from 0 to 1, such as 0.1.");
  return share;
}

/** Returns a function that flushes the remaining spans and stops. */
export function startTracing(service: string, log: Log): () => Promise<void> {
  // The SDK takes this from the environment alone, when it is left to choose the exporter.
  process.env.OTEL_BSP_MAX_QUEUE_SIZE ||= String(MAX_QUEUED_SPANS);
  const random = new tracing.RandomIdGenerator();
  const byTraceId = new tracing.TraceIdRatioBasedSampler(sampledShare());
  const sdk = new NodeSDK({
    resource: resources.resourceFromAttributes({ "service.name": service }),
    // The default detectors would also send the command line, the user's name and the host's id.
    resourceDetectors: [resources.envDetector],
    // Question traces carry no sampled flag, so every span is sampled by its trace id.
    sampler: new tracing.ParentBasedSampler({ root: byTraceId, remoteParentSampled: byTraceId }),
    idGenerator: {
      generateTraceId: () => idsForNextSpan()?.traceId ?? random.generateTraceId(),
      generateSpanId: () => idsForNextSpan()?.spanId ?? random.generateSpanId(),
    },
    // Metrics go to Prometheus and logs to stderr.
    metricReaders: [],
    logRecordProcessors: [],
  });
  const warn = (error: unknown): void => log.warn({}, `Traces were lost: ${messageOf(error)}`);
  core.setGlobalErrorHandler(warn);
  sdk.start();
  installTracer(trace.getTracer("halluhunter"));
  return () => sdk.shutdown().catch(warn);
}
