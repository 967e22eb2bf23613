// Sends traces by OTLP over HTTP, as OpenTelemetry's own variables say. It is loaded only when an endpoint is set.
import { setGlobalErrorHandler } from "@opentelemetry/core";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import {
  BatchSpanProcessor,
  NodeTracerProvider,
  ParentBasedSampler,
  RandomIdGenerator,
  TraceIdRatioBasedSampler,
} from "@opentelemetry/sdk-trace-node";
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

/** Returns the way to send what is left, and stop. */
export function startTracing(service: string, log: Log): () => Promise<void> {
  if ((process.env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || process.env.OTEL_EXPORTER_OTLP_PROTOCOL) === "grpc") {
    throw invalid("Traces go by OTLP over HTTP. Name the collector's port 4318, and the protocol http/protobuf.");
  }
  const random = new RandomIdGenerator();
  const byTraceId = new TraceIdRatioBasedSampler(sampledShare());
  const provider = new NodeTracerProvider({
    resource: resourceFromAttributes({ "service.name": service }).merge(detectResources({ detectors: [envDetector] })),
    // A question's trace has no flag to pass on, so every span is sampled by its trace's id.
    sampler: new ParentBasedSampler({ root: byTraceId, remoteParentSampled: byTraceId }),
    idGenerator: {
      generateTraceId: () => idsForNextSpan()?.traceId ?? random.generateTraceId(),
      generateSpanId: () => idsForNextSpan()?.spanId ?? random.generateSpanId(),
    },
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter(), { maxQueueSize: MAX_QUEUED_SPANS })],
  });
  const warn = (error: unknown): void => log.warn({}, `Traces were lost: ${messageOf(error)}`);
  setGlobalErrorHandler(warn);
  provider.register();
  installTracer(provider.getTracer("halluhunter"));
  return () => provider.shutdown().catch(warn);
}
