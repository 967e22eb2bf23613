import { afterAll, beforeAll, expect, test } from "vitest";
import { sleep } from "../../libs/async.ts";
import { Fault, STATUS } from "../../libs/errors.ts";
import { HuntService } from "../../libs/proto/halluhunter/evaluator/v1/evaluator_pb.ts";
import { GraphService } from "../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { type Clients, createClients, implement, type Route, type Transport } from "../../libs/rpc/route.ts";
import { until } from "../support/processes.ts";

export type Connect = (routes: Route[]) => Promise<{ transport: Transport; close(): Promise<void> }>;

export function rpcContract(connect: Connect): void {
  const events = [];
  const routes = [
    implement(GraphService, {
      async getGraph({ graph }, { caller }) {
        if (graph === "caller") return { graph: { name: caller } };
        if (graph in STATUS) throw new Fault(graph, `Ünïcode "${graph}" 100%`);
        return { graph: { name: graph, facts: 3 } };
      },
      async importGraph(requests) {
        let facts = 0;
        try {
          for await (const { data, file } of requests) {
            if (file === "bad") throw new Fault("invalid_argument", "bad file");
            facts += data.length;
          }
        } catch (error) {
          events.push("upload failed");
          throw error;
        }
        events.push("upload whole");
        return { graph: { facts }, skipped: { blank: 2 } };
      },
    }),
    implement(HuntService, {
      async *watchHunt({ id }, { signal }) {
        if (id === "missing") throw new Fault("not_found", "no such hunt");
        try {
          for (let judged = 1; (id === "endless" && !signal?.aborted) || judged <= 3; judged++) {
            yield { hunt: { judged } };
            await sleep(20);
          }
        } finally {
          events.push(`watch of ${id} ended`);
        }
        if (id === "broken") throw new Fault("unavailable", "store down");
      },
    }),
  ];
  let connection: Awaited<ReturnType<Connect>>;
  let api: Clients<{ graphs: typeof GraphService; hunts: typeof HuntService }>;
  beforeAll(async () => {
    connection = await connect(routes);
    api = createClients({ graphs: GraphService, hunts: HuntService }, connection.transport);
  });
  afterAll(() => connection.close());

  test("the caller's name arrives as it was sent", async () => {
    const caller = "Zoë 100% O'Neill, 张";
    expect((await api.graphs.getGraph({ graph: "caller" }, { caller })).graph.name).toBe(caller);
    expect((await api.graphs.getGraph({ graph: "caller" })).graph.name).toBe("");
  });

  const watch = async (id, seen = []) => {
    for await (const { hunt } of api.hunts.watchHunt({ id })) if (seen.push(hunt.judged) === 5) break;
    return seen;
  };
  async function* upload(count, file, last = () => {}) {
    for (let i = 0; i < count; i++) yield { file, data: new Uint8Array(2 ** 19) };
    await last();
  }

  test("a reply comes with its defaults filled in", async () => {
    expect((await api.graphs.getGraph({ graph: "Zoë" })).graph).toMatchObject({
      name: "Zoë",
      facts: 3,
      version: "",
      topics: [],
    });
  });

  test.each(Object.keys(STATUS))("the fault %s keeps its code and message", async (code) => {
    await expect(api.graphs.getGraph({ graph: code })).rejects.toMatchObject({
      code,
      message: `Ünïcode "${code}" 100%`,
    });
  });

  test("an upload may be larger than any one message", async () => {
    expect(await api.graphs.importGraph(upload(80, "a"))).toMatchObject({
      graph: { facts: 80 * 2 ** 19 },
      skipped: { blank: 2 },
    });
  });

  test("an upload can be refused before it ends", async () => {
    await expect(api.graphs.importGraph(upload(20, "bad"))).rejects.toMatchObject({
      code: "invalid_argument",
      message: "bad file",
    });
  });

  test("an upload that breaks off never looks whole", async () => {
    events.length = 0;
    const breakOff = async () => {
      await sleep(300);
      throw new Fault("invalid_argument", "cannot read the file");
    };
    await expect(api.graphs.importGraph(upload(2, "a", breakOff))).rejects.toMatchObject({
      message: "cannot read the file",
    });
    await until("the handler to end", () => events.length > 0, 5000);
    expect(events).toEqual(["upload failed"]);
  });

  test("a stream arrives in order, and so does its fault", async () => {
    expect(await watch("short")).toEqual([1, 2, 3]);
    await expect(watch("missing")).rejects.toMatchObject({ code: "not_found" });
    const seen = [];
    await expect(watch("broken", seen)).rejects.toMatchObject({ code: "unavailable", message: "store down" });
    expect(seen).toEqual([1, 2, 3]);
  });

  test("leaving a stream ends its handler", async () => {
    expect(await watch("endless")).toHaveLength(5);
    await until("the handler to end", () => events.includes("watch of endless ended"), 5000);
  });
}
