// What the console needs of the evaluator: trends, and a data directory that commands share with `view`.

import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { embeddedMode } from "../../apps/runtime/embedded.ts";
import { importPath } from "../../apps/runtime/graphs/find.ts";
import { SERVICE_NAMES } from "../../apps/runtime/names.ts";
import { assemble } from "../../apps/runtime/system.ts";
import { sleep } from "../../libs/async.ts";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const log = { info() {}, warn() {}, error: console.error };
const provider = await new Provider().start();
const endpoint = (model) => ({ kind: "endpoint", baseUrl: provider.url, model });
const targets = new Map([
  ["a", endpoint("first")],
  ["b", endpoint("second")],
]);
const usual = {
  graph: "world",
  target: "a",
  topics: ["people", "places"],
  types: [QuestionType.YES_NO],
  strategy: "random",
  rounds: 1,
  questions: 8,
};

async function startProcess() {
  const system = await assemble(SERVICE_NAMES, embeddedMode(folder, log), { targets, log });
  system.start();
  return { ...createClients(PUBLIC_API, system.transport), stop: system.stop };
}
const api = await startProcess();
const huntOf = async (id) => (await api.hunts.getHunt({ id })).hunt;
const finished = (id) => until(id, async () => (await huntOf(id)).state === HuntState.FINISHED);
const lines = ({ groups }) =>
  groups.map(({ series }) => series.map(({ points }) => points.map((p) => p.huntId).join()));

beforeAll(() => importPath(api, writeWorld(folder), "world"));
afterAll(() => api.stop().finally(() => provider.stop()));

test("a trend joins only runs of like graph, topics, question mix and judge", async () => {
  const templates = {
    born: { yesNo: "Was {subject} born in {object}?" },
    member: { yesNo: "Is {subject} in {object}?" },
  };
  const hunts = {
    first: {},
    longer: { rounds: 2, questions: 12, seed: 5, topics: ["places", "people"] },
    rival: { target: "b" },
    topics: { topics: ["people"] },
    types: { types: [QuestionType.MC] },
    judge: { judge: { threshold: 0.91 } },
    worded: { questionSettings: { templates } },
    reworded: { questionSettings: { templates: { member: templates.member, born: templates.born } } },
  };
  const start = (id, settings) => api.hunts.startHunt({ id, settings: { ...usual, ...settings } });
  for (const [id, settings] of Object.entries(hunts)) await start(id, settings).then(() => sleep(2));
  const since = timestampFromMs(Date.now());
  await importPath(api, writeWorld(scratch(), 130), "world");
  await start("graph", {});
  for (const id of [...Object.keys(hunts), "graph"]) await finished(id);

  const all = await api.trends.getTrends({});
  expect(lines(all)).toEqual([
    ["graph"],
    ["worded,reworded"],
    ["judge"],
    ["types"],
    ["topics"],
    ["first,longer", "rival"],
  ]);
  const { summary } = await api.hunts.getSummary({ huntId: "longer" });
  expect(all.groups.at(-1).series[0].points[1].tally).toEqual(summary.rounds[0].tally);
  expect(all.truncated).toBe(false);

  const rival = await api.trends.getTrends({ target: "b" });
  expect([lines(rival), rival.targets]).toEqual([[["rival"]], ["a", "b"]]);
  expect(lines(await api.trends.getTrends({ since }))).toEqual([["graph"]]);
  const newest = await api.trends.getTrends({ runs: 2 });
  expect([lines(newest), newest.truncated]).toEqual([[["graph"], ["reworded"]], true]);

  // Judged again, a run moves to the line of its new judge.
  for await (const _ of api.rejudging.rejudgeHunt({ id: "first", judge: { threshold: 0.91 } }));
  expect(lines(await api.trends.getTrends({}))).toContainEqual(["first,judge"]);
});

test("a process that once paused a hunt leaves it to whoever resumes it", async () => {
  provider.latencyMs = 100;
  const id = "shared";
  await api.hunts.startHunt({ id, concurrency: 1, settings: { ...usual, questions: 100 } });
  await until("a verdict", async () => (await huntOf(id)).judged > 0);
  expect((await huntOf(id)).unattended).toBe(false);
  await api.hunts.pauseHunt({ id });
  expect(lines(await api.trends.getTrends({})).join()).not.toContain(id);

  // Another hunt from start to end shows that this process has looked at its hunts again.
  const turn = async (other) => {
    await api.hunts.startHunt({ id: other, settings: usual });
    await finished(other);
  };
  await turn("one");
  const command = await startProcess();
  await command.hunts.resumeHunt({ id });
  await command.stop();
  await turn("two");
  expect(await huntOf(id)).toMatchObject({ state: HuntState.RUNNING, unattended: true });
  provider.latencyMs = 0;
  await api.hunts.resumeHunt({ id, concurrency: 16 });
  await finished(id);
});
