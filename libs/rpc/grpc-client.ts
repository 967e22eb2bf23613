import { once } from "node:events";
import type { Message } from "@bufbuild/protobuf";
import * as grpc from "@grpc/grpc-js";
import { type Code, Fault, plainReason, STATUS } from "../errors.ts";
import type { TlsFiles } from "../tls.ts";
import { callerHeaders, tokenHeaders } from "./caller.ts";
import { definitionOf, FAULT_TRAILER, SHARED_OPTIONS } from "./grpc-definition.ts";
import { channelCredentials } from "./grpc-tls.ts";
import { type CallOptions, DEFAULT_DEADLINE_MS, type RemoteTransport } from "./route.ts";

/** One name that resolves to every replica, as a headless Service does; or the replicas' IPv4 addresses. */
const targetOf = (addresses: readonly string[]): string =>
  addresses.length === 1 ? `dns:${addresses[0]}` : `ipv4:${addresses.join(",")}`;

/**
 * grpc-js looks a name up again only when a connection fails, so a channel is replaced at this age to find replicas
 * that were added, and to take up renewed certificates. A maximum age at the server would do the same, but cuts long streams.
 */
const CHANNEL_AGE_MS = 60_000;

export interface GrpcOptions {
  tls?: TlsFiles | undefined;
  /** The name that the server's certificate must bear. Default: the address's. */
  serverName?: string | undefined;
  /** An API key or an OIDC token. */
  token?: string | undefined;
  /** Ignores HTTPS_PROXY, as calls between services must. */
  direct?: boolean;
  /** The name by which errors call the service. Default: its address. */
  service?: string;
}

/** Hands out the newest channel, and closes an older one once its last call is over. */
class Channels {
  readonly #target: string;
  readonly #options: GrpcOptions;
  #newest: { client: grpc.Client; calls: number; openedAt: number } | undefined;

  constructor(target: string, options: GrpcOptions) {
    this.#options = options;
    this.#target = target;
  }

  take(): { client: grpc.Client; release(): void } {
    if (!this.#newest || Date.now() - this.#newest.openedAt > CHANNEL_AGE_MS) {
      const { tls, serverName, direct } = this.#options;
      const credentials = channelCredentials(tls);
      this.close();
      const client = new grpc.Client(this.#target, credentials, {
        ...(tls && serverName && { "grpc.ssl_target_name_override": serverName }),
        ...SHARED_OPTIONS,
        ...(direct && { "grpc.enable_http_proxy": 0 }),
        "grpc.service_config": JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }] }),
        "grpc.initial_reconnect_backoff_ms": 200,
        "grpc.max_reconnect_backoff_ms": 2000,
        "grpc.dns_min_time_between_resolutions_ms": 2000,
      });
      this.#newest = { client, calls: 0, openedAt: Date.now() };
    }
    const channel = this.#newest;
    channel.calls++;
    const release = (): void => {
      if (--channel.calls === 0 && channel !== this.#newest) channel.client.close();
    };
    return { client: channel.client, release };
  }

  close(): void {
    if (this.#newest?.calls === 0) this.#newest.client.close();
    this.#newest = undefined;
  }
}

/** Calls a service over gRPC, taking its replicas in turn. */
export function connectGrpc(addresses: readonly string[], options: GrpcOptions = {}): RemoteTransport {
  const channels = new Channels(targetOf(addresses), options);
  const metadataOf = ({ traceparent, ...who }: CallOptions): grpc.Metadata =>
    grpc.Metadata.fromHttp2Headers({
      ...callerHeaders(who),
      ...tokenHeaders(options.token),
      ...(traceparent && { traceparent }),
    });

  function faultOf(error: unknown): Fault {
    const { code, details, metadata } = error as Partial<grpc.ServiceError>;
    const own = metadata?.get(FAULT_TRAILER)[0];
    if (typeof own === "string" && own in STATUS) return new Fault(own as Code, details ?? "");
    const lasting = (["unimplemented", "resource_exhausted", "deadline_exceeded"] as const).find(
      (each) => STATUS[each].grpc === code,
    );
    // Any other transport failure means that the replica is down or shutting down.
    const reason = (details ?? String(error)).replace(/\. Resolution note:.*| \(\d{4}-[^)]*\)/gs, "");
    const [where, { service }] = [addresses.join(", "), options];
    if (!service || (lasting && lasting !== "deadline_exceeded"))
      return new Fault(lasting ?? "unavailable", `The call to ${service ?? where} failed: ${plainReason(reason)}`);
    // The words stay the same from one try to the next, so that a hunt logs its wait once.
    const why = lasting
      ? `it did not answer in time at ${where}.`
      : reason.includes("ECONNREFUSED")
        ? `nothing is listening at ${where}.`
        : `${reason} (at ${where})`;
    return new Fault(lasting ?? "unavailable", `The ${service} service is unavailable: ${why}`);
  }

  /** Cancels the call when the signal aborts. Returns a function that removes the listener. */
  function cancelOn(signal: AbortSignal | undefined, call: grpc.ClientUnaryCall): () => void {
    const cancel = (): void => call.cancel();
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    return () => signal?.removeEventListener("abort", cancel);
  }

  return {
    call(method, request, { signal, timeoutMs = DEFAULT_DEADLINE_MS, ...about }) {
      const { path, requestSerialize: write, responseDeserialize: read } = definitionOf(method);
      const { client, release } = channels.take();
      let stopListening = (): void => {};
      const answered = new AbortController();
      return new Promise<Message>((resolve, reject) => {
        const done = (error: grpc.ServiceError | null, response?: Message): void => {
          if (error) reject(signal?.aborted ? signal.reason : faultOf(error));
          else resolve(response!);
        };
        if (method.methodKind === "unary") {
          const deadline = Date.now() + timeoutMs;
          stopListening = cancelOn(
            signal,
            client.makeUnaryRequest(path, write, read, request as Message, metadataOf(about), { deadline }, done),
          );
          return;
        }
        // An upload has no deadline: it takes as long as its size demands.
        const call = client.makeClientStreamRequest(path, write, read, metadataOf(about), done);
        stopListening = cancelOn(signal, call);
        const send = async (): Promise<void> => {
          for await (const message of request as AsyncIterable<Message>) {
            answered.signal.throwIfAborted();
            if (!call.write(message)) await once(call, "drain", { signal: answered.signal });
          }
          call.end();
        };
        send().catch((error: unknown) => {
          reject(error);
          call.cancel();
        });
      }).finally(() => {
        answered.abort();
        release();
        stopListening();
      });
    },

    async *stream(method, request, { signal, ...about }) {
      const { path, requestSerialize: write, responseDeserialize: read } = definitionOf(method);
      const { client, release } = channels.take();
      const call = client.makeServerStreamRequest(path, write, read, request, metadataOf(about));
      // Leaving early cancels the call, which raises an error that nobody is waiting for.
      call.on("error", () => {});
      const stopListening = cancelOn(signal, call);
      try {
        yield* call.iterator({ destroyOnReturn: false });
      } catch (error) {
        throw signal?.aborted ? signal.reason : faultOf(error);
      } finally {
        stopListening();
        call.cancel();
        release();
      }
    },

    close: () => channels.close(),
  };
}
