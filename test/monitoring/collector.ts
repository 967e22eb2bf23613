// An OTLP receiver on loopback. The numbers are those of the fields in opentelemetry/proto/trace/v1/trace.proto.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";

/** Gives the values of a message's field. */
function fieldsOf(bytes: Uint8Array) {
  const found = [];
  for (const reader = new BinaryReader(bytes); reader.pos < reader.len; ) {
    const [field, type] = reader.tag();
    const read = { [WireType.Varint]: "int32", [WireType.Bit64]: "double", [WireType.Bit32]: "fixed32" }[type];
    found.push([field, reader[read ?? "bytes"]()]);
  }
  return (field: number) => found.filter(([number]) => number === field).map(([, value]) => value);
}

const textOf = ([bytes = []], encoding?: "hex") => Buffer.from(bytes).toString(encoding);

function anyValue(bytes) {
  const value = fieldsOf(bytes);
  if (value(5)[0]) return fieldsOf(value(5)[0])(1).map(anyValue);
  return value(3)[0] ?? value(4)[0] ?? textOf(value(1));
}

const attributesOf = (pairs) =>
  Object.fromEntries(pairs.map(fieldsOf).map((pair) => [textOf(pair(1)), anyValue(pair(2)[0])]));

const spansIn = (request: Uint8Array) =>
  fieldsOf(request)(1)
    .map(fieldsOf)
    .flatMap((batch) => {
      const service = attributesOf(fieldsOf(batch(1)[0])(1))["service.name"];
      const spans = batch(2).flatMap((scope) => fieldsOf(scope)(2).map(fieldsOf));
      return spans.map((span) => ({
        service,
        trace: textOf(span(1), "hex"),
        id: textOf(span(2), "hex"),
        parent: textOf(span(4), "hex"),
        name: textOf(span(5)),
        kind: ["", "internal", "server", "client", "producer", "consumer"][span(6)[0]],
        attributes: attributesOf(span(9)),
        events: Object.fromEntries(
          span(11)
            .map(fieldsOf)
            .map((event) => [textOf(event(2)), attributesOf(event(3))]),
        ),
      }));
    });

export class Collector {
  readonly spans: ReturnType<typeof spansIn> = [];
  /** Every byte that came. */
  received = "";
  readonly #server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body || request.url !== "/v1/traces") return void response.writeHead(404).end();
    this.received += body.toString();
    this.spans.push(...spansIn(body));
    response.writeHead(200, { "content-type": "application/x-protobuf" }).end();
  });

  /** Resolves to the variables that send a server's traces here, and soon. */
  async start(): Promise<Record<string, string>> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const { port } = this.#server.address() as AddressInfo;
    return { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${port}`, OTEL_BSP_SCHEDULE_DELAY: "200" };
  }

  trace(id: string) {
    return this.spans.filter(({ trace }) => trace === id);
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }
}
