// The same methods as JSON: POST /package.Service/Method. Also the probes, and the console at the front door.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { type DescMethod, fromJsonString, type Message, toJson } from "@bufbuild/protobuf";
import Fastify, { type FastifyError, type FastifyReply, type FastifyRequest } from "fastify";
import { atMost } from "../async.ts";
import { Fault, invalid, messageOf, STATUS } from "../errors.ts";
import type { Log } from "../telemetry/log.ts";
import { CALLER_HEADER, readCaller } from "./caller.ts";
import { JSON_LINES, splitLines } from "./json-lines.ts";
import { foreignRequest, isLoopback } from "./origin.ts";
import { MAX_MESSAGE_BYTES, pathOf, type Transport } from "./route.ts";
import { CLOSE_WAIT_MS, cannotListen, type Listener, type Serving, Streams, toFault } from "./serving.ts";
import { addSite } from "./site.ts";

export interface HttpServing extends Serving {
  /** A folder of web pages to serve beside the methods. */
  site?: string | undefined;
  /** The names, other than localhost and addresses, by which callers reach this listener. */
  allowedHosts?: readonly string[] | undefined;
}

const faultJson = ({ code, message }: Fault): object => ({ code, message });

const refuse = (reply: FastifyReply, fault: Fault): FastifyReply =>
  reply.code(STATUS[fault.code].http).send(faultJson(fault));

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
  return async ({ body, headers }: FastifyRequest, reply: FastifyReply): Promise<void> => {
    const controller = new AbortController();
    const { signal } = controller;
    const { raw } = reply;
    raw.once("close", () => controller.abort());
    try {
      const caller = readCaller(headers[CALLER_HEADER]);
      // A request that names nobody leaves the name to the transport: `view` has the user's own.
      const options = { signal, ...(caller && { caller }) };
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
  const app = Fastify({ bodyLimit: MAX_MESSAGE_BYTES });
  const streams = new Streams();
  const door = { loopback: true, allowedHosts: serving.allowedHosts ?? [] };
  app.addHook("onRequest", async ({ headers }, reply) => {
    const fault = foreignRequest(headers, door);
    if (fault) return refuse(reply, fault);
  });
  // Without text/plain and forms, another site's page cannot post here unasked.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", { parseAs: "string" }, (_, body, done) => done(null, body));
  app.addContentTypeParser(JSON_LINES, (_, payload, done) => done(null, payload.iterator({ destroyOnReturn: false })));
  app.setNotFoundHandler((_, reply) =>
    refuse(reply, new Fault("not_found", "There is no such method. POST to /package.Service/Method.")),
  );
  app.setErrorHandler(({ statusCode, message }: FastifyError, _, reply) =>
    refuse(
      reply,
      statusCode === 413
        ? new Fault("resource_exhausted", "The request is larger than 32 MiB.")
        : invalid(`${message}. Send JSON, with the content type application/json.`),
    ),
  );

  app.get("/livez", async () => ({ status: "alive" }));
  app.get("/readyz", (_, reply) =>
    serving.ready().then(
      () => ({ status: "ready" }),
      (error: unknown) => refuse(reply, new Fault("unavailable", messageOf(error))),
    ),
  );
  for (const { service, transport } of serving.routes) {
    for (const method of service.methods) app.post(pathOf(method), handlerFor(method, transport, streams, serving.log));
  }
  if (serving.site) await addSite(app, serving.site);

  await app
    .listen({ host: serving.host, port: serving.port })
    .catch((error: unknown) => Promise.reject(cannotListen(serving, "--http-port", error)));
  const { address, port } = app.server.address() as AddressInfo;
  door.loopback = isLoopback(address);
  return {
    port,
    async close() {
      streams.end();
      await atMost(CLOSE_WAIT_MS, app.close());
      app.server.closeAllConnections();
    },
  };
}
