import { type EventEmitter, once } from "node:events";
import { isIPv6 } from "node:net";
import { promisify } from "node:util";
import { type DescFile, type DescMethod, type Message, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import * as grpc from "@grpc/grpc-js";
import { ReflectionService } from "@grpc/reflection";
import { atMost, sleep } from "../async.ts";
import { type Fault, STATUS } from "../errors.ts";
import type { Identity } from "../proto/halluhunter/evaluator/v1/access_pb.ts";
import type { Log } from "../telemetry/log.ts";
import { PROJECT_HEADER } from "./caller.ts";
import { definitionOf, FAULT_TRAILER, SHARED_OPTIONS } from "./grpc-definition.ts";
import { serverCredentials } from "./grpc-tls.ts";
import { healthRoute } from "./health.ts";
import type { CallOptions, Route, Transport } from "./route.ts";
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

/** grpc-js reports a cancelled upload as an end, and only then as a cancellation. */
const CANCELLATION_WAIT_MS = 100;

type UnaryCall = grpc.ServerUnaryCall<Message, Message>;
type UploadCall = grpc.ServerReadableStream<Message, Message>;
type StreamCall = grpc.ServerWritableStream<Message, Message>;

/** Keyed by each call's metadata, the only object that an interceptor and a handler share. */
const identities = new WeakMap<grpc.Metadata, Identity>();

const optionsOf = ({ metadata }: { metadata: grpc.Metadata }): CallOptions => ({
  ...whoCalls(identities.get(metadata), (name) => metadata.get(name)[0]),
  traceparent: metadata.get("traceparent")[0]?.toString(),
});

function statusOf({ code, message }: Fault): Pick<grpc.StatusObject, "code" | "details" | "metadata"> {
  const metadata = new grpc.Metadata();
  metadata.set(FAULT_TRAILER, code);
  return { code: STATUS[code].grpc, details: message.slice(0, 2000).toWellFormed(), metadata };
}

/** An interceptor that authorises every method, including health and reflection. */
const admitting =
  (admit: Admit, log: Log): grpc.ServerInterceptor =>
  ({ path }, call) =>
    new grpc.ServerInterceptingCall(call, {
      start: (listen) =>
        listen({
          onReceiveMetadata(metadata, proceed) {
            const authorization = metadata.get("authorization")[0]?.toString();
            const [project] = metadata.get(PROJECT_HEADER);
            admit({ path, authorization, project, address: call.getPeer().replace(/:\d+$/, "") }).then(
              (identity) => {
                if (identity) identities.set(metadata, identity);
                proceed(metadata);
              },
              (error: unknown) => call.sendStatus(statusOf(toFault(error, undefined, log))),
            );
          },
        }),
    });

function handlerFor(method: DescMethod, transport: Transport, streams: Streams, log: Log): grpc.UntypedHandleCall {
  const watch = (call: EventEmitter): AbortController => {
    const controller = new AbortController();
    call.on("cancelled", () => controller.abort());
    return controller;
  };

  if (method.methodKind === "server_streaming") {
    return (call: StreamCall) => {
      const controller = watch(call);
      const { signal } = controller;
      const send = async (): Promise<void> => {
        for await (const message of transport.stream(method, call.request, { signal, ...optionsOf(call) })) {
          if (!call.write(message)) await once(call, "drain", { signal });
        }
        call.end();
      };
      streams
        .during(controller, send)
        .catch((error: unknown) => call.emit("error", statusOf(toFault(error, signal, log))));
    };
  }
  return (call: UnaryCall | UploadCall, done: grpc.sendUnaryData<Message>) => {
    const { signal } = watch(call);
    async function* upload(): AsyncIterable<Message> {
      yield* (call as UploadCall).iterator({ destroyOnReturn: false });
      await sleep(CANCELLATION_WAIT_MS, signal);
      signal.throwIfAborted();
    }
    const request = method.methodKind === "unary" ? (call as UnaryCall).request : upload();
    const answer = async (): Promise<Message> => transport.call(method, request, { signal, ...optionsOf(call) });
    answer().then(
      (response) => done(null, response),
      (error: unknown) => done(statusOf(toFault(error, signal, log))),
    );
  };
}

function addReflection(server: grpc.Server, routes: Route[]): void {
  const files = new Set<DescFile>(routes.map(({ service }) => service.file));
  for (const file of files) for (const dependency of file.dependencies) files.add(dependency);
  // protobuf-es leaves imports out of the descriptors that it embeds, and reflection needs them.
  const fileDescriptorProtos = [...files].map(({ proto, dependencies }) =>
    Buffer.from(
      toBinary(FileDescriptorProtoSchema, { ...proto, dependency: dependencies.map((each) => each.proto.name) }),
    ),
  );
  const definitions = { all: { fileDescriptorProtos } } as unknown as ConstructorParameters<
    typeof ReflectionService
  >[0];
  new ReflectionService(definitions, { services: routes.map(({ service }) => service.typeName) }).addToServer(server);
}

export async function serveGrpc(serving: Serving): Promise<Listener> {
  grpc.setLogVerbosity(grpc.logVerbosity.NONE);
  const server = new grpc.Server({
    ...SHARED_OPTIONS,
    interceptors: serving.admit ? [admitting(serving.admit, serving.log)] : [],
  });
  const streams = new Streams();
  const routes = [...serving.routes, healthRoute(serving)];
  for (const { service, transport } of routes) {
    server.addService(
      Object.fromEntries(service.methods.map((method) => [method.name, definitionOf(method)])),
      Object.fromEntries(
        service.methods.map((method) => [method.name, handlerFor(method, transport, streams, serving.log)]),
      ),
    );
  }
  addReflection(server, routes);
  const address = `${isIPv6(serving.host) ? `[${serving.host}]` : serving.host}:${serving.port}`;
  const tls = serverCredentials(serving.tls, serving.log);
  const port = await promisify(server.bindAsync.bind(server))(address, tls.credentials).catch((error: unknown) =>
    Promise.reject(cannotListen(serving, "--grpc-port", error)),
  );
  return {
    port,
    async close() {
      const closed = promisify(server.tryShutdown.bind(server))();
      tls.close();
      streams.end();
      await atMost(CLOSE_WAIT_MS, closed);
      server.forceShutdown();
    },
  };
}
