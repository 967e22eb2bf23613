import { afterAll, beforeAll, expect, test } from "vitest";
import { HuntState } from "../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { scratch } from "../support/processes.ts";
import { writeWorld } from "../support/world.ts";
import { CHOICES, launch, missing, right, target, wrong } from "./support.ts";

const { PASSED, FAILED, UNMEASURED } = GateState;
const SIZE = 80;
const folder = scratch();
let running: Awaited<ReturnType<typeof launch>>;

const gated = (id, reply, gate, request = {}) => running.run(id, reply, { suite: "core", gate }, request);
const states = ({ checks }) => Object.fromEntries(checks.map(({ name, state }) => [name, state]));
/** Replies one way to the first asking, and another way to the second. */
const twice = (first, second) => (question) =>
  (target.asked.filter((id) => id === question.id).length > 1 ? second : first)(question);

beforeAll(async () => {
  running = await launch(folder);
  await running.importGraph(writeWorld(folder));
  const settings = { graph: "world", topics: ["society"], types: CHOICES, questions: SIZE };
  await running.api.suites.createSuite({ name: "core", settings });
  await running.run("approved", right, { suite: "core" });
  await running.api.gates.approveBaseline({ name: "live", huntId: "approved" });
});
afterAll(() => running.system.stop());

test("abstaining counts against accuracy, but is no wrong answer", async () => {
  const abstains = (question) =>
    question.topic === "places" && question.type === "mc" ? "I do not know" : right(question);
  const limits = { minAccuracy: 0.5, maxWrong: 0, minTopicAccuracy: { "*": 0.9, People: 1 } };
  const { hunt, gate } = await gated("abstains", abstains, limits);
  expect(states(gate)).toEqual({
    accuracy: PASSED,
    "accuracy on People": PASSED,
    "accuracy on places": FAILED,
    "wrong answers": PASSED,
  });
  expect([hunt.state, hunt.gateState]).toEqual([HuntState.FINISHED, FAILED]);
  const checked = await running.api.gates.checkGate({
    huntId: "abstains",
    gate: { minTopicAccuracy: { society: 0.5 } },
  });
  expect(states(checked.result)).toMatchObject({ "accuracy on society": PASSED, accuracy: PASSED });
  expect((await running.api.gates.listLatestGates({})).results).toEqual([gate]);
});

test("too many ungraded replies never pass", async () => {
  const { gate } = await gated(
    "mumbles",
    missing(0.4, () => "banana"),
    { minAccuracy: 0, maxWrong: 1, baseline: "live" },
  );
  expect(gate.checks.map(({ state }) => state)).toEqual([UNMEASURED, UNMEASURED, UNMEASURED]);
  expect(gate.state).toBe(UNMEASURED);
  await expect(running.api.gates.approveBaseline({ name: "poor", huntId: "mumbles" })).rejects.toThrow("ungraded");
});

test("a drop that is small or could be chance passes, with nothing asked twice", async () => {
  const small = await gated("small", missing(0.3), { baseline: "live", minDrop: 0.6 });
  expect([small.gate.state, target.asked.length]).toEqual([PASSED, SIZE]);
  const chance = await gated(
    "chance",
    (question) => (target.asked.indexOf(question.id) < 2 ? wrong : right)(question),
    { baseline: "live" },
  );
  expect(chance.gate).toMatchObject({
    state: PASSED,
    difference: { broke: 2 },
    checks: [{ message: expect.stringContaining("chance") }],
  });
  expect(target.asked).toHaveLength(SIZE);
});

test("a drop fails only if it is there when asked again", async () => {
  const passing = await gated("passing", twice(missing(0.3), right), { baseline: "live" });
  expect(passing.gate).toMatchObject({ state: PASSED, repeatedDifference: { broke: 0, pairs: SIZE } });
  const garbled = await gated(
    "garbled",
    twice(missing(0.3), () => "banana"),
    { baseline: "live" },
  );
  expect(garbled.gate.state).toBe(UNMEASURED);

  const { hunt, gate } = await gated("lasting", missing(0.3), { baseline: "live" });
  expect(gate).toMatchObject({ state: FAILED, baseline: { huntId: "approved", approvedBy: "ada" } });
  expect(target.asked).toHaveLength(2 * SIZE);
  const { summary } = await running.api.hunts.getSummary({ huntId: "lasting" });
  expect([summary.rounds.length, hunt.findings, summary.usage.calls]).toEqual([1, gate.difference.broke, 2 * SIZE]);
});

test("asking again counts in the budget, and goes on after a restart against the baseline that was pinned", async () => {
  const request = { budget: { calls: SIZE + 10 }, concurrency: 4 };
  const { hunt, gate } = await gated("broke", missing(0.3), { baseline: "live" }, request);
  expect([hunt.state, hunt.round, gate]).toEqual([HuntState.PAUSED, 1, undefined]);
  await running.api.gates.approveBaseline({ name: "live", huntId: "lasting" });
  await running.system.stop();
  running = await launch(folder);
  await running.api.hunts.resumeHunt({ id: "broke", budget: { calls: 2 * SIZE } });
  expect((await running.ended("broke")).gateState).toBe(FAILED);
  expect(target.asked).toHaveLength(2 * SIZE);
  expect((await gated("accepted", missing(0.3), { baseline: "live" })).gate.state).toBe(PASSED);
});

test("a baseline is kept, and a result outlives the hunt that was its baseline", async () => {
  const { deletions, gates } = running.api;
  await expect(deletions.deleteHunt({ id: "lasting" })).rejects.toThrow('it is the baseline "live"');
  await deletions.deleteHunt({ id: "approved" });
  expect((await gates.getGate({ huntId: "broke" })).result.state).toBe(FAILED);
  expect((await gates.checkGate({ huntId: "broke" })).result.state).toBe(UNMEASURED);
  await deletions.deleteHunt({ id: "accepted" });
  expect((await gates.listLatestGates({})).results).toMatchObject([{ huntId: "broke" }]);
});

test("a gate that could not be measured is refused before anything is asked", async () => {
  await expect(gated("x", right, { baseline: "nobody" })).rejects.toThrow("no baseline");
  await expect(gated("x", right, { minTopicAccuracy: { moons: 0.5 } })).rejects.toThrow('"people", "places"');
  await expect(gated("x", right, { maxWrong: 5 })).rejects.toThrow("max-wrong must be from 0 to 1");
  await expect(running.run("x", right, { graph: "world", seed: 7, gate: { baseline: "live" } })).rejects.toThrow(
    "other questions",
  );
  expect(target.asked).toEqual([]);
});

test("a run that covers a sliver of its baseline is unmeasured", async () => {
  const draw = { graph: "world", types: CHOICES, rounds: 1, seed: 5 };
  await running.run("whole", right, { ...draw, questions: SIZE });
  await running.api.gates.approveBaseline({ name: "whole", huntId: "whole" });
  const { gate } = await running.run("sliver", right, { ...draw, questions: 5, gate: { baseline: "whole" } });
  expect(gate).toMatchObject({ state: UNMEASURED, checks: [{ message: expect.stringContaining(`of ${SIZE} `) }] });
});

test("a check is unmeasured when too many of its questions are retired, asked or not", async () => {
  const gate = { minAccuracy: 1, maxWrong: 0, minTopicAccuracy: { people: 1, places: 1 }, baseline: "fresh" };
  await running.run("fresh", right, { suite: "core" });
  await running.api.gates.approveBaseline({ name: "fresh", huntId: "fresh" });
  const { records } = await running.api.records.listRecords({ huntId: "fresh", pageSize: SIZE });
  const places = records.filter(({ question }) => question.topic === "places");
  async function retire(some) {
    for (const { slot } of some)
      await running.api.reviews.reviewRecord({ huntId: "fresh", round: 0, slot, mark: ReviewMark.BAD_QUESTION });
  }
  const unmeasured = ({ checks }) => checks.filter(({ state }) => state === UNMEASURED).map(({ name }) => name);

  await retire(places.slice(0, 12));
  expect(unmeasured((await gated("thin", right, gate)).gate)).toEqual(["accuracy on places"]);
  await retire(places.slice(12, 20));
  const stale = ["accuracy", "accuracy on places", "wrong answers", "no drop from fresh"];
  expect(unmeasured((await running.api.gates.checkGate({ huntId: "thin" })).result)).toEqual(stale);
  await running.run("late", right, { suite: "core" });
  await running.api.gates.approveBaseline({ name: "fresh", huntId: "late" });
  const result = (await gated("thinner", right, gate)).gate;
  expect(unmeasured(result)).toEqual(stale);
  expect(result.checks[0].message).toContain(`20 of ${SIZE} questions are retired. Freeze a new suite`);
});

test("under 20 graded questions measure nothing, whether they are right or wrong", async () => {
  const draw = { graph: "world", types: CHOICES, rounds: 1, seed: 8, questions: 19 };
  await running.run("few", right, draw);
  await running.api.gates.approveBaseline({ name: "few", huntId: "few" });
  for (const reply of [right, wrong]) {
    const limits = { minAccuracy: 0.5, maxWrong: 0.5, baseline: "few" };
    const { gate } = await running.run(`few-${reply.name}`, reply, { ...draw, gate: limits });
    const check = { state: UNMEASURED, message: expect.stringContaining("a gate needs 20") };
    expect(gate.checks).toMatchObject([check, check, check]);
  }
  const { gate } = await running.run("enough", right, { ...draw, questions: 20, gate: { minAccuracy: 1 } });
  expect(gate.state).toBe(PASSED);
});

test("max-wrong does not pass a target that mostly abstains", async () => {
  const draw = { graph: "world", types: CHOICES, rounds: 1, seed: 8, gate: { maxWrong: 0.05 } };
  const abstaining = (share) => missing(share, () => "I do not know");
  expect((await running.run("silent", abstaining(0.8), draw)).gate.checks).toMatchObject([
    { state: UNMEASURED, message: expect.stringContaining("replies abstain") },
  ]);
  expect((await running.run("careful", abstaining(0.2), draw)).gate.state).toBe(PASSED);
});
