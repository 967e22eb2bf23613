// Translates between the names that a project's callers use and the names that are stored.
import type { DescMessage, DescMethod, Message } from "@bufbuild/protobuf";
import { prefixOf } from "../../../libs/domain/project.ts";
import { Fault, invalid, quote } from "../../../libs/errors.ts";
import type { Transport } from "../../../libs/rpc/route.ts";
import { withNames } from "./names.ts";

/** No name that a caller can write leads out of its project, except to a shared graph. */
export function scoped<T extends object>(schema: DescMessage, request: T, project: string | undefined): T {
  return withNames(schema, request, (name, kind, field) => {
    if (kind === "target") return name;
    if (name.includes(":"))
      throw invalid(`${field.name} ${quote(name)} may not hold ":". A call works in one project.`);
    if (kind === "own" && name.includes("/"))
      throw invalid(`${field.name} ${quote(name)} may not hold "/". A shared graph can only be read.`);
    return prefixOf(project) + name;
  });
}

/** Gives each request to `each` on its way. A call that uploads has many. */
export function mapRequests(
  request: Message | AsyncIterable<Message>,
  each: (message: Message) => Message | Promise<Message>,
): Message | Promise<Message> | AsyncIterable<Message> {
  if (!(Symbol.asyncIterator in request)) return each(request);
  return (async function* () {
    for await (const message of request) yield each(message);
  })();
}

/** Keeps every call to the project in its options. */
export function scoping(inner: Transport): Transport {
  function unscoped(method: DescMethod, response: Message, prefix: string): Message {
    return prefix
      ? withNames(method.output, response, (name) => (name.startsWith(prefix) ? name.slice(prefix.length) : name))
      : response;
  }
  function explain(error: unknown, prefix: string): unknown {
    return prefix && error instanceof Fault ? new Fault(error.code, error.message.replaceAll(prefix, "")) : error;
  }
  return {
    async call(method, request, options) {
      const prefix = prefixOf(options.project);
      try {
        const requests = await mapRequests(request, (message) => scoped(method.input, message, options.project));
        return unscoped(method, await inner.call(method, requests, options), prefix);
      } catch (error) {
        throw explain(error, prefix);
      }
    },
    async *stream(method, request, options) {
      const prefix = prefixOf(options.project);
      try {
        for await (const response of inner.stream(method, scoped(method.input, request, options.project), options))
          yield unscoped(method, response, prefix);
      } catch (error) {
        throw explain(error, prefix);
      }
    },
  };
}
