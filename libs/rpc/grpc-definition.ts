import { type DescMessage, type DescMethod, fromBinary, type Message, toBinary } from "@bufbuild/protobuf";
import type { ChannelOptions, MethodDefinition } from "@grpc/grpc-js";
import { MAX_MESSAGE_BYTES, pathOf } from "./route.ts";

/** A trailer that marks a status as a service's own, and not the transport's. */
export const FAULT_TRAILER = "halluhunter-fault";

export const SHARED_OPTIONS: ChannelOptions = {
  "grpc.max_receive_message_length": MAX_MESSAGE_BYTES,
  // Nothing here serves these counts of calls, which cost time to keep.
  "grpc.enable_channelz": 0,
  // Keepalive pings detect a frozen peer or a dead link, neither of which closes the socket.
  "grpc.keepalive_time_ms": 30_000,
  "grpc.keepalive_timeout_ms": 30_000,
};

export function definitionOf(method: DescMethod): MethodDefinition<Message, Message> {
  const write = (schema: DescMessage) => (message: Message) => {
    const bytes = toBinary(schema, message);
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  };
  return {
    path: pathOf(method),
    requestStream: method.methodKind === "client_streaming",
    responseStream: method.methodKind === "server_streaming",
    requestSerialize: write(method.input),
    requestDeserialize: (bytes) => fromBinary(method.input, bytes),
    responseSerialize: write(method.output),
    responseDeserialize: (bytes) => fromBinary(method.output, bytes),
  };
}
