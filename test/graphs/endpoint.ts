// A real SPARQL engine on loopback, behind a proxy that fails as public endpoints do.
import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type RequestListener,
  type Server,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Store } from "oxigraph";

export interface Query {
  query: string;
  headers: IncomingHttpHeaders;
  time: number;
}

/** Returns true when it has answered in the engine's place. `result` is what the engine said. */
export type Fault = (query: Query, response: ServerResponse, result: string) => unknown;

async function listen(listener: RequestListener): Promise<{ server: Server; url: string }> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/sparql` };
}

export class Endpoint {
  readonly store = new Store();
  queries: Query[] = [];
  fault: Fault | undefined;
  url = "";
  #servers: Server[] = [];

  static async start(...turtles: string[]): Promise<Endpoint> {
    const endpoint = new Endpoint();
    for (const turtle of turtles) endpoint.store.load(turtle, { format: "text/turtle" });
    const engine = await listen(async (request, response) => {
      try {
        response.end(endpoint.store.query(await text(request), { results_format: "json" }));
      } catch (error) {
        response.writeHead(400).end(String(error));
      }
    });
    const proxy = await listen(async (request, response) => {
      const query = {
        query: new URLSearchParams(await text(request)).get("query") ?? "",
        headers: request.headers,
        time: Date.now(),
      };
      endpoint.queries.push(query);
      const answer = await fetch(engine.url, { method: "POST", body: query.query });
      const result = await answer.text();
      if (!endpoint.fault?.(query, response, result)) response.writeHead(answer.status).end(result);
    });
    endpoint.url = proxy.url;
    endpoint.#servers = [engine.server, proxy.server];
    return endpoint;
  }

  stop(): void {
    for (const server of this.#servers) server.close().closeAllConnections();
  }
}
