import {
  create,
  type DescMessage,
  type DescMethod,
  type DescService,
  type Message,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import type { Identity } from "../proto/halluhunter/evaluator/v1/access_pb.ts";

export const MAX_MESSAGE_BYTES = 32 * 2 ** 20;

/** The default deadline of a unary call over a network. */
export const DEFAULT_DEADLINE_MS = 60_000;

/** For calls that wait on a model. */
export const MODEL_DEADLINE_MS = 1_800_000;

export interface CallOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
  /** The caller's name. It is never read from a request's body. */
  caller?: string | undefined;
  /** The project that the call is made in. The front door always sets it. */
  project?: string | undefined;
  /** Set by a front door that has authenticated the caller. It does not leave the process. */
  identity?: Identity | undefined;
  /** The W3C trace context header, if the call is part of a trace. */
  traceparent?: string | undefined;
}

export const pathOf = (method: DescMethod): string => `/${method.parent.typeName}/${method.name}`;

/** Carries calls to a service: directly, over gRPC or over HTTP. */
export interface Transport {
  /** A unary or client-streaming call. */
  call(method: DescMethod, request: Message | AsyncIterable<Message>, options: CallOptions): Promise<Message>;
  /** A server-streaming call. */
  stream(method: DescMethod, request: Message, options: CallOptions): AsyncIterable<Message>;
}

export interface RemoteTransport extends Transport {
  close(): void;
}

/** A service and its transport. Serving a route whose transport is remote makes a proxy. */
export interface Route {
  service: DescService;
  transport: Transport;
}

type Method<Kind, In, Out, Options extends unknown[]> = Kind extends "unary"
  ? (request: In, ...options: Options) => Promise<Out>
  : Kind extends "client_streaming"
    ? (requests: AsyncIterable<In>, ...options: Options) => Promise<Out>
    : (request: In, ...options: Options) => AsyncIterable<Out>;

export type Handlers<S extends DescService> = {
  [Name in keyof S["method"]]: Method<
    S["method"][Name]["methodKind"],
    MessageShape<S["method"][Name]["input"]>,
    MessageInitShape<S["method"][Name]["output"]>,
    [options: CallOptions]
  >;
};

export type Client<S extends DescService> = {
  [Name in keyof S["method"]]: Method<
    S["method"][Name]["methodKind"],
    MessageInitShape<S["method"][Name]["input"]>,
    MessageShape<S["method"][Name]["output"]>,
    [options?: CallOptions]
  >;
};

type Init = MessageInitShape<DescMessage>;

async function* createEach(schema: DescMessage, inits: AsyncIterable<Init>): AsyncIterable<Message> {
  for await (const init of inits) yield create(schema, init);
}

/** Binds handlers to their service. The route's transport calls them directly. */
export function implement<S extends DescService>(service: S, handlers: Handlers<S>): Route {
  const table = handlers as Record<string, (request: unknown, options: CallOptions) => unknown>;
  const invoke: (method: DescMethod, request: unknown, options: CallOptions) => unknown = (method, request, options) =>
    table[method.localName]!(request, options);
  return {
    service,
    transport: {
      call: async (method, request, options) => create(method.output, (await invoke(method, request, options)) as Init),
      stream: (method, request, options) =>
        createEach(method.output, invoke(method, request, options) as AsyncIterable<Init>),
    },
  };
}

export function createClient<S extends DescService>(service: S, transport: Transport): Client<S> {
  const entries = service.methods.map((method) => [
    method.localName,
    (request: unknown, options: CallOptions = {}) => {
      if (method.methodKind === "client_streaming") {
        return transport.call(method, createEach(method.input, request as AsyncIterable<Init>), options);
      }
      const message = create(method.input, request as Init);
      return transport[method.methodKind === "unary" ? "call" : "stream"](method, message, options);
    },
  ]);
  return Object.fromEntries(entries) as Client<S>;
}

/** One transport for many services. `find` is asked at each call, so routes may be added later. */
export function dispatch(find: (service: DescService) => Transport): Transport {
  return {
    call: async (method, request, options) => find(method.parent).call(method, request, options),
    stream: (method, request, options) => find(method.parent).stream(method, request, options),
  };
}

export type Clients<Services extends Record<string, DescService>> = {
  [Name in keyof Services]: Client<Services[Name]>;
};

export function createClients<Services extends Record<string, DescService>>(
  services: Services,
  transport: Transport,
): Clients<Services> {
  const entries = Object.entries(services).map(([name, service]) => [name, createClient(service, transport)]);
  return Object.fromEntries(entries) as Clients<Services>;
}
