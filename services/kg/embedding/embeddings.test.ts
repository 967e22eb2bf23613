// The embedding as a hunt meets it: trained in a worker, waited for, and stored.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import { Progress } from "../../../apps/cli/output/progress.ts";
import { PUBLIC_API } from "../../../apps/runtime/api.ts";
import { embeddedMode } from "../../../apps/runtime/embedded.ts";
import { findGraph } from "../../../apps/runtime/graphs/find.ts";
import { SERVICE_NAMES } from "../../../apps/runtime/names.ts";
import { assemble } from "../../../apps/runtime/system.ts";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { createClients } from "../../../libs/rpc/route.ts";
import { silentLog } from "../../../libs/telemetry/log.ts";
import { scratch } from "../../../test/support/processes.ts";
import { writeWorld } from "../../../test/support/world.ts";
import { Graph } from "../graph/graph.ts";
import { SqliteGraphStore } from "../store/sqlite.ts";
import { Embeddings, trainingSetOf } from "./embeddings.ts";
import { EMBEDDING_VERSION, trainQuatE } from "./quate.ts";
import { normalise } from "./similar.ts";

const folder = scratch();
const path = join(folder, "target.mjs");
writeFileSync(path, 'export default () => "Yes";');
const log = { ...silentLog, warn: vi.fn() };
const mode = embeddedMode(folder, log);
const system = await assemble(SERVICE_NAMES, mode, { log, targets: new Map([["yes", { kind: "module", path }]]) });
system.start();
afterAll(() => system.stop());
afterEach(() => vi.restoreAllMocks());
const api = createClients(PUBLIC_API, system.transport);
const store = await mode.graphStore();

/** Each size of world is a version that has no embedding yet. */
async function newWorld(people) {
  await findGraph(api, writeWorld(scratch(), people));
  const { version } = await store.find("world");
  return new Graph(version, await store.load(version));
}

test("a version is trained once, however often it is opened, and then read from the store", async () => {
  const graph = await newWorld(40);
  const save = vi.spyOn(store, "saveEmbedding");
  const embeddings = new Embeddings(store);
  const all = await Promise.all([embeddings.of(graph), embeddings.of(new Graph(graph.version, graph.content))]);
  all.push(await new Embeddings(store).of(graph));
  expect(save).toHaveBeenCalledTimes(1);
  expect(all).toEqual(Array(3).fill(normalise(trainQuatE(trainingSetOf(graph)).entities)));
});

test("training that is stopped stores nothing", async () => {
  const graph = await newWorld(41);
  const embeddings = new Embeddings(store);
  const failure = embeddings.of(graph).catch((error) => error);
  await embeddings.stop();
  expect(await failure).toMatchObject({ code: "unavailable" });
  expect(await store.loadEmbedding(graph.version, EMBEDDING_VERSION)).toBeUndefined();
});

test("a hunt that waits for training shows its progress, and then goes on", async () => {
  await newWorld(42);
  // Training counts as under way until its result is stored.
  const gate = new AbortController();
  const release = () => gate.abort();
  vi.spyOn(SqliteGraphStore.prototype, "saveEmbedding").mockReturnValue(once(gate.signal, "abort"));
  onTestFinished(release);
  const settings = {
    graph: "world",
    target: "yes",
    strategy: "paper",
    types: [QuestionType.YES_NO],
    rounds: 2,
    questions: 20,
  };
  const { hunt: started } = await api.hunts.startHunt({ settings });
  const seen = [];
  for await (const { hunt } of api.hunts.watchHunt({ id: started.id })) {
    seen.push(hunt);
    if (hunt.reason.includes("100%")) release();
  }
  expect(seen.at(-1)).toMatchObject({ state: HuntState.FINISHED, judged: 40, reason: "" });
  expect(log.warn.mock.calls.filter(([, message]) => message.includes("being trained"))).toHaveLength(1);

  const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  new Progress().show(seen.find(({ reason }) => reason.includes("100%")));
  expect(written.mock.calls.join()).toContain("20/40 · waiting · The graph's embedding is being trained: 100% done.");
});
