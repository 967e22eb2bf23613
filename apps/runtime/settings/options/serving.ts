import { commaList, decimal, flag, matching, type Option, text, whole } from "./option.ts";

export const SERVING = {
  host: { value: "HOST", help: "the address to listen on (default: 127.0.0.1)", schema: text },
  "grpc-port": { value: "N", help: "gRPC, with health and reflection (default: 50051)", schema: whole(0, 65_535) },
  "http-port": {
    value: "N",
    help: "the console and the JSON API (default: 8080, and 8642 for view)",
    schema: whole(0, 65_535),
  },
  "metrics-port": {
    value: "N",
    help: "also serve /metrics, /livez and /readyz here, with no TLS or token",
    schema: whole(0, 65_535),
  },
  "allowed-hosts": {
    value: "LIST",
    help: "the names by which browsers reach the HTTP port, as through a proxy",
    schema: commaList(
      matching("host name", /^[\w.-]+$/, "must be names with no scheme or port").transform((name) =>
        name.toLowerCase(),
      ),
    ),
  },
  headless: { help: "print the console's address, and open no browser", schema: flag },
  "gateway-concurrency": {
    value: "N",
    help: "a gateway's calls in flight for each target (default: 64)",
    schema: whole(1, 10_000),
  },
  "lease-seconds": {
    value: "N",
    help: "how long a silent replica keeps its work (default: 30)",
    schema: decimal(1, 600),
  },
  "graph-memory-mb": { value: "N", help: "memory for the graphs in use (default: 1024)", schema: whole(1, 1_000_000) },
} satisfies Record<string, Option>;
