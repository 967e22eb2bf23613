// The same methods as JSON: POST /package.Service/Method. Also the probes and metrics, and the console at the front door.
import { once } from "node:events";
import type { Server } from "node:https";
import type { AddressInfo } from "node:net";
import { type DescMethod, fromJsonString, type Message, toJson } from "@bufbuild/protobuf";
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import { atMost } from "../async.ts";
import { Fault, invalid, messageOf, notFound, STATUS } from "../errors.ts";
import type { Identity } from "../proto/halluhunter/evaluator/v1/access_pb.ts";
import type { Log } from "../telemetry/log.ts";
import type { Exposition } from "../telemetry/prometheus.ts";
import { readTls, watchTls } from "../tls.ts";
import { PROJECT_HEADER } from "./caller.ts";
import { JSON_LINES, splitLines } from "./json-lines.ts";
import { foreignRequest, isLoopback } from "./origin.ts";
import { MAX_MESSAGE_BYTES, pathOf, type Transport } from "./route.ts";
import {
  type Admit,
  CLOSE_WAIT_MS,
  cannotListen,
  type Listener,
  type Serving,
  Streams,
  toFault,
  whoCalls,
} from "./serving.ts";
import { addSite } from "./site.ts";
import { Throttled } from "./throttle.ts";

/** The request size limit for methods that need no authentication. */
const MAX_OPEN_BYTES = 2 ** 17;

export interface HttpServing extends Serving {
  /** Whether anyone may call the method at this path. */
  isOpen?(path: string): boolean;
  metrics?: Exposition | undefined;
  /** The services that it calls and that are down. It stays ready, since what does not need them still works. */
  outages?: (() => Promise<string[]>) | undefined;
  /** The flag that chose the port, if not --http-port. */
  portFlag?: string;
  /** A folder of web pages to serve beside the methods. */
  site?: string | undefined;
  /** The names, other than localhost and addresses, by which callers reach this listener. */
  allowedHosts?: readonly string[] | undefined;
}

const faultJson = ({ code, message }: Fault): object => ({ code, message });

const identities = new WeakMap<FastifyRequest, Identity>();

function refuse(reply: FastifyReply, fault: Fault): FastifyReply {
  if (fault.code === "unauthenticated") reply.header("www-authenticate", "Bearer");
  if (fault instanceof Throttled) return reply.code(429).header("retry-after", 1).send(faultJson(fault));
  return reply.code(STATUS[fault.code].http).send(faultJson(fault));
}

const admitting =
  (admit: Admit | undefined, path: string, log: Log) =>
  async (request: FastifyRequest, reply: FastifyReply): Promise<unknown> => {
    try {
      const { authorization, [PROJECT_HEADER]: project } = request.headers;
      const identity = await admit?.({ path, authorization, project, address: request.ip });
      return identity && identities.set(request, identity);
    } catch (error) {
      return refuse(reply, toFault(error, undefined, log));
    }
  };

function parse(method: DescMethod, text: string): Message {
  try {
    return fromJsonString(method.input, text || "{}");
  } catch (error) {
    throw invalid(messageOf(error).slice(0, 500));
  }
}

async function* parseEach(method: DescMethod, body: unknown): AsyncIterable<Message> {
  if (typeof body === "string") yield parse(method, body);
  else if (body) for await (const line of splitLines(body as AsyncIterable<Uint8Array>)) yield parse(method, line);
}

function handlerFor(method: DescMethod, transport: Transport, streams: Streams, log: Log) {
  const json = (message: Message): unknown => toJson(method.output, message, { alwaysEmitImplicit: true });
  return async (call: FastifyRequest, reply: FastifyReply): Promise<void> => {
    const { body, headers } = call;
    const controller = new AbortController();
    const { signal } = controller;
    const { raw } = reply;
    raw.once("close", () => controller.abort());
    try {
      const traceparent = headers.traceparent?.toString();
      const options = { signal, traceparent, ...whoCalls(identities.get(call), (name) => headers[name]) };
      if (method.methodKind === "client_streaming") {
        return reply.send(json(await transport.call(method, parseEach(method, body), options)));
      }
      if (typeof body !== "string") throw invalid("Send one JSON object, with the content type application/json.");
      const request = parse(method, body);
      if (method.methodKind === "unary") return reply.send(json(await transport.call(method, request, options)));
      await streams.during(controller, async () => {
        for await (const message of transport.stream(method, request, options)) {
          if (!raw.headersSent) reply.hijack().raw.writeHead(200, { "content-type": JSON_LINES, connection: "close" });
          if (!raw.write(`${JSON.stringify({ result: json(message) })}\n`)) await once(raw, "drain", { signal });
        }
      });
      raw.end();
    } catch (error) {
      const fault = toFault(error, signal, log);
      if (raw.headersSent) raw.end(`${JSON.stringify({ error: faultJson(fault) })}\n`);
      else return refuse(reply, fault);
    }
  };
}

export async function serveHttp(serving: HttpServing): Promise<Listener> {
  const { tls, admit, metrics, log } = serving;
  const pems = tls && readTls(tls);
  const app: FastifyInstance = Fastify({ bodyLimit: MAX_MESSAGE_BYTES, https: pems ?? null });
  const streams = new Streams();
  const origins = { loopback: true, allowedHosts: serving.allowedHosts ?? [] };
  app.addHook("onRequest", async ({ headers, is404 }, reply) => {
    const fault = foreignRequest(headers, origins);
    if (fault) return refuse(reply, fault);
    // Here, because Fastify would read the whole body before it called a handler for unknown paths.
    if (is404) return refuse(reply, notFound("There is no such method. POST to /package.Service/Method."));
  });
  // Accepting only JSON prevents cross-site posts, which browsers allow for text/plain and forms.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", { parseAs: "string" }, (_, body, done) => done(null, body));
  app.addContentTypeParser(JSON_LINES, (_, payload, done) => done(null, payload.iterator({ destroyOnReturn: false })));
  app.setErrorHandler(({ statusCode, message }: FastifyError, { routeOptions }, reply) =>
    refuse(
      reply,
      statusCode === 413
        ? new Fault(
            "resource_exhausted",
            `The request is larger than ${routeOptions.bodyLimit === MAX_OPEN_BYTES ? "128 KiB" : "32 MiB"}.`,
          )
        : invalid(`${message}. Send JSON, with the content type application/json.`),
    ),
  );

  app.get("/livez", async () => ({ status: "alive" }));
  app.get("/readyz", (_, reply) =>
    Promise.all([serving.outages?.(), serving.ready()]).then(
      ([outages]) => (outages?.length ? { status: "degraded", outages } : { status: "ready" }),
      (error: unknown) => refuse(reply, new Fault("unavailable", messageOf(error))),
    ),
  );
  if (metrics) {
    app.get("/metrics", { onRequest: admitting(admit, "/metrics", log) }, async (_, reply) =>
      reply.type(metrics.contentType).send(await metrics.text()),
    );
  }
  for (const { service, transport } of serving.routes) {
    for (const method of service.methods) {
      const path = pathOf(method);
      const bodyLimit = serving.isOpen?.(path) ? MAX_OPEN_BYTES : MAX_MESSAGE_BYTES;
      app.post(
        path,
        { bodyLimit, onRequest: admitting(admit, path, log) },
        handlerFor(method, transport, streams, log),
      );
    }
  }
  if (serving.site) await addSite(app, serving.site);

  await app
    .listen({ host: serving.host, port: serving.port })
    .catch((error: unknown) => Promise.reject(cannotListen(serving, serving.portFlag ?? "--http-port", error)));
  const { address, port } = app.server.address() as AddressInfo;
  origins.loopback = isLoopback(address);
  const stopWatching = pems && watchTls(tls, pems, log, (renewed) => (app.server as Server).setSecureContext(renewed));
  return {
    port,
    async close() {
      stopWatching?.();
      streams.end();
      await atMost(CLOSE_WAIT_MS, app.close());
      app.server.closeAllConnections();
    },
  };
}
