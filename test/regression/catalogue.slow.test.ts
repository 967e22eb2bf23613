// Gates on a catalogue that changes, and on an assistant that goes wrong in one corner of it.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { QuestionType, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { scratch } from "../support/processes.ts";
import { CHOICES, launch, right, target, wrong } from "./support.ts";

const { PASSED, FAILED, UNMEASURED } = GateState;
const NAMES = "Alder Birch Cedar Dahlia Elm Fern Gorse Hazel Iris Juniper Kale Larch Maple Nettle Oak Pine".split(" ");
const RANGES = ["Tent", "Stove", "Lantern", "Kayak"];
const MAKERS = ["Norvik", "Sundby", "Ostrava", "Westray", "Tallis"];
const TOWNS = ["Bergen", "Malmo", "Brno", "Leith", "Ghent"];
const folder = scratch();
let running: Awaited<ReturnType<typeof launch>>;

function importShop({ rise = 0, moved = 0, products = NAMES, more = [] } = {}) {
  const from = join(folder, "shop");
  const rows = products.flatMap((name, i) => [
    `${name},range,${RANGES[i % 4]}`,
    `${name},price,${100 + 40 * i + rise}`,
    `${name},manufacturer,${MAKERS[i % 5]}`,
  ]);
  const towns = MAKERS.map((maker, i) => `${maker},headquarters location,${TOWNS[(i + moved) % 5]}`);
  mkdirSync(from, { recursive: true });
  writeFileSync(join(from, "shop.csv"), ["subject,relation,object", ...rows, ...towns, ...more].join("\n"));
  return running.importGraph(from);
}

const recordsOf = async (huntId) =>
  (await running.api.records.listRecords({ huntId, pageSize: 1000 })).records.filter(({ round }) => round === 0);
const wrongWhere =
  (where, miss = wrong) =>
  (question) =>
    (where(question.labels.at(-1), question) ? miss : right)(question);
const chainOf = ({ facts }) =>
  facts.map((fact) => `${fact.subjectLabel} ${fact.relationLabel} ${fact.objectLabel}`).join();
const isPrice = ({ relation }) => relation === "price";
const isTentPrice = (fact) => isPrice(fact) && NAMES.indexOf(fact.subject) % 4 === 0;
const gated = async (id, reply, gate = {}) =>
  (await running.run(id, reply, { suite: "choices", gate: { baseline: "choices", ...gate } })).gate;

async function approve(name, settings, reply = right) {
  await running.run(`${name}-0`, reply, settings);
  await running.api.gates.approveBaseline({ name, huntId: `${name}-0` });
}

const PLAIN = { graph: "world", types: CHOICES, questions: 60, rounds: 1, seed: 2 };

beforeAll(async () => {
  running = await launch(folder);
  await importShop();
  const { suites } = running.api;
  await suites.createSuite({ name: "choices", settings: { graph: "world", types: CHOICES, questions: 1000 } });
  await suites.createSuite({ name: "all", settings: { graph: "world", hops: [1, 2], questions: 1000 } });
  await approve("choices", { suite: "choices" });
  await approve("all", { suite: "all" });
  await approve("plain", PLAIN);
});
afterAll(() => running.system.stop());

test("one relation of one category fails the gate, and both are named", async () => {
  const gate = await gated("tents", wrongWhere(isTentPrice));
  expect(gate.state).toBe(FAILED);
  expect(gate.checks[0].message).toContain("It is in price (range: Tent)");
  expect(gate.brokenFacts).toContain("Alder → price → 100");
});

test("a gain elsewhere does not hide it", async () => {
  await approve(
    "weak",
    { suite: "choices" },
    wrongWhere(({ relation }) => relation === "manufacturer"),
  );
  const gate = await gated("traded", wrongWhere(isTentPrice), { baseline: "weak" });
  expect(gate.difference.change).toBeGreaterThan(0.1);
  expect(gate.checks).toMatchObject([{ state: FAILED, message: expect.stringContaining("price (range: Tent)") }]);
});

test("a steady target fails on three facts, but not on two, nor on three that it sometimes gets right", async () => {
  const facts = ["Alder price", "Birch range", "Cedar manufacturer"];
  const among = (some) => (fact) => some.includes(`${fact.subject} ${fact.relation}`);
  expect((await gated("three", wrongWhere(among(facts)))).state).toBe(FAILED);
  expect((await gated("two", wrongWhere(among(facts.slice(1))))).state).toBe(PASSED);
  const early = ({ id }) => target.asked.filter((each) => each === id).length < 4;
  expect(
    (
      await gated(
        "flaky",
        wrongWhere((fact, question) => among(facts)(fact) && early(question)),
      )
    ).state,
  ).toBe(PASSED);
  expect((await gated("allowed", wrongWhere(among(facts)), { minDrop: 0.2 })).state).toBe(PASSED);
});

test("a group whose replies can no longer be graded is no pass", async () => {
  const gate = await gated(
    "garbled",
    wrongWhere(isTentPrice, () => "banana"),
  );
  expect(gate.checks).toMatchObject([{ state: UNMEASURED, message: expect.stringContaining("price (range: Tent)") }]);
});

test("a second true answer that review accepts passes no other question", async () => {
  const settings = { graph: "world", types: [QuestionType.WH], questions: 1000, rounds: 1 };
  const reply = wrongWhere(
    ({ object }) => object === "Tent",
    () => "Stove",
  );
  const findings = async (id) => {
    await running.run(id, reply, settings);
    return (await recordsOf(id)).filter(({ verdict }) => verdict.kind === VerdictKind.INCORRECT);
  };
  const [{ slot }, ...others] = await findings("stoves");
  await running.api.reviews.reviewRecord({ huntId: "stoves", round: 0, slot, mark: ReviewMark.WRONG_VERDICT });
  expect(others).toHaveLength(3);
  expect((await findings("stoves-again")).map(({ slot }) => slot)).toEqual(others.map(({ slot }) => slot));
});

test("changed facts are asked anew in their slots and types, through every hop", async () => {
  await importShop({ rise: 7, moved: 1 });
  const { gate } = await running.run("updated", right, { suite: "all", gate: { baseline: "all" } });
  const [before, after] = [await recordsOf("all-0"), await recordsOf("updated")];
  expect(gate).toMatchObject({ state: PASSED, difference: { pairs: before.length } });
  const form = ({ question: { type, expected, facts } }) => [
    ...[type, type === QuestionType.WH || expected, facts[0].subject],
    ...facts.map(({ relation }) => relation),
  ];
  expect(after.map(form)).toEqual(before.map(form));
  const renewed = after.map(({ question }) => question).filter(({ replaces }) => replaces);
  const forms = new Set(renewed.map(({ type, facts }) => `${type} ${facts.length}`));
  expect([...forms].sort()).toEqual(["1 1", "1 2", "2 1", "2 2", "3 1", "3 2"]);
  for (const { facts } of renewed.filter(({ facts }) => facts[0].relationLabel === "price")) {
    expect(Number(facts[0].objectLabel) % 10).toBe(7);
  }
});

test("a stale target fails, in a gate and in a comparison", async () => {
  const gate = await gated("stale", wrongWhere(isPrice));
  expect(gate.checks).toMatchObject([{ state: FAILED, message: expect.stringContaining("It is in price,") }]);
  expect(gate.renewed[0]).toMatchObject({ relation: "price", missed: gate.difference.broke });
  const { comparison } = await running.api.comparisons.compareHunts({ a: "choices-0", b: "stale" });
  expect(comparison.difference).toEqual(gate.difference);
  expect(comparison.caveats).toEqual([expect.stringContaining("changed between the two hunts")]);
});

test("hunts without a suite are compared on a fact that changed between them", async () => {
  await running.run("redrawn", wrongWhere(isPrice), PLAIN);
  const { comparison } = await running.api.comparisons.compareHunts({ a: "plain-0", b: "redrawn" });
  expect(comparison.difference.broke).toBeGreaterThan(10);
});

test("a hunt without a suite, as a schedule starts it, asks its baseline's questions on the new graph", async () => {
  await importShop({ rise: 9, products: [...NAMES, "Acacia", "Aspen"] });
  const { gate } = await running.run("nightly", wrongWhere(isPrice), { ...PLAIN, gate: { baseline: "plain" } });
  expect(gate).toMatchObject({ state: FAILED, difference: { pairs: 60 }, renewed: [{ relation: "price" }] });
});

test("a WH question that has gained an answer becomes Yes/No, and only a fact that is gone is retired", async () => {
  await importShop({ products: NAMES.slice(0, -1), more: ["Birch,range,Kayak"] });
  const { gate } = await running.run("fewer", right, { suite: "all", gate: { baseline: "all" } });
  const [before, after] = [await recordsOf("all-0"), await recordsOf("fewer")];
  const about = (name) => before.filter(({ question }) => question.facts[0].subjectLabel === name);
  expect(gate).toMatchObject({ state: PASSED, retired: { "its fact is gone": about("Pine").length } });
  const ranges = after.filter(({ question }) => chainOf(question) === "Birch range Stove");
  expect(ranges.map(({ question }) => question.type)).not.toContain(QuestionType.WH);
  expect(ranges.map(({ question }) => question.expected)).toContain("Yes");
});
