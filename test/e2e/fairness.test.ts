// Questions from random graphs, against an oracle that works everything out by brute force.
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { embeddedMode } from "../../apps/runtime/embedded.ts";
import { assemble } from "../../apps/runtime/system.ts";
import { Ask, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Fairness } from "../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { Random } from "../../libs/random.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { silentLog } from "../../libs/telemetry/log.ts";
import { scratch } from "../support/processes.ts";

const system = await assemble(["kg", "question-gen", "evaluator", "audit"], embeddedMode(scratch(), silentLog), {
  log: silentLog,
});
afterAll(() => system.stop());
const api = createClients(PUBLIC_API, system.transport);

/** Each of these, read backwards, implies the other. */
const INVERSE = { spouse: "spouse", "part of": "has part", "has part": "part of" };
const RELATIONS = ["spouse", "part of", "has part", "located in", "mentor", "rival", "patron"];

function randomGraph(seed) {
  const random = new Random(seed);
  const name = () => `Q${[...Array(5)].map(() => "bdfgklmnprstvz"[random.below(14)]).join("")}`;
  const entities = Array.from({ length: 50 }, (_, i) => ({
    id: `e${i}`,
    label: name(),
    alias: name(),
    type: `kind${i % 2}`,
  }));
  const any = () => entities[random.below(entities.length)];
  for (let i = 0; i < 3; i++) [any().label, any().alias] = [any().label, any().alias];
  const facts = Array.from({ length: 130 }, () => [any().id, RELATIONS[random.below(RELATIONS.length)], any().id]);
  return { entities: new Map(entities.map((entity) => [entity.id, entity])), facts };
}

function oracle({ entities, facts }) {
  const step = (from, relation) =>
    facts.flatMap(([s, r, o]) => [
      ...(s === from && r === relation ? [o] : []),
      ...(o === from && INVERSE[r] === relation ? [s] : []),
    ]);
  const follow = (from, relations) =>
    relations.reduce((nodes, relation) => [...new Set(nodes.flatMap((node) => step(node, relation)))], [from]);
  const containers = (node) => {
    const found = new Set([node]);
    for (const inner of found)
      for (const outer of [...step(inner, "part of"), ...step(inner, "located in")]) found.add(outer);
    return found;
  };
  const names = (id) => [entities.get(id).label, entities.get(id).alias];
  const shareName = (a, b) => names(a).some((each) => names(b).includes(each));
  const overlap = (a, b) => shareName(a, b) || containers(a).has(b) || containers(b).has(a);

  return function check({ type, ask, facts: chain, candidates, expected, prompt, text }) {
    const nodes = [chain[0].subject, ...chain.map(({ object }) => object)];
    const relations = chain.map(({ relation }) => relation);
    const [given, answer] = ask === Ask.OBJECT ? [nodes[0], nodes.at(-1)] : [nodes.at(-1), nodes[0]];
    const truths =
      ask === Ask.OBJECT
        ? follow(given, relations)
        : [...entities.keys()].filter((id) => follow(id, relations).includes(given));
    expect(truths).toContain(answer);
    expect(new Set(nodes).size, "a cycle").toBe(nodes.length);
    expect(
      relations.some((relation, i) => INVERSE[relations[i - 1]] === relation),
      "a trivial chain",
    ).toBe(false);
    for (const middle of nodes.slice(1, -1))
      expect(prompt, "a middle entity").not.toContain(entities.get(middle).label);
    if (type !== QuestionType.YES_NO) for (const each of names(answer)) expect(text, "the answer").not.toContain(each);
    if (type === QuestionType.WH) expect(truths).toHaveLength(1);
    const { label, type: kind } = entities.get(given);
    const namesakes = [...entities.values()].filter((other) => other.label === label && other.id !== given);
    if (namesakes.length > 0) expect(text).toContain(`${label} (${kind})`);
    expect(
      namesakes.some((other) => other.type === kind),
      "an ambiguous name",
    ).toBe(false);

    const wrong = candidates.filter((id) => id !== answer);
    expect(wrong).toHaveLength(type === QuestionType.MC ? 3 : Number(expected === "No"));
    if (type === QuestionType.MC) expect(candidates["ABCD".indexOf(expected)]).toBe(answer);
    for (const id of wrong) {
      const [relation, column] = ask === Ask.OBJECT ? [relations.at(-1), 2] : [relations[0], 0];
      expect(
        facts.some((fact) => fact[1] === relation && fact[column] === id),
        "from the same relation",
      ).toBe(true);
      expect(entities.get(id).type).toBe(entities.get(answer).type);
      expect(
        truths.some((truth) => (ask === Ask.OBJECT ? overlap : shareName)(truth, id)),
        "a true distractor",
      ).toBe(false);
      if (ask === Ask.SUBJECT) expect(follow(id, relations).some((value) => overlap(value, given))).toBe(false);
    }
  };
}

test("every question is fair by the whole graph", async () => {
  const kinds = new Set();
  await fc.assert(
    fc.asyncProperty(fc.nat(), fc.constantFrom(Fairness.LENIENT, Fairness.STANDARD), async (seed, fairness) => {
      const graph = randomGraph(seed);
      const tables = {
        "triples.tsv": [["subject", "relation", "object"], ...graph.facts],
        "entities.tsv": [["id", "label", "aliases", "types"], ...[...graph.entities.values()].map(Object.values)],
      };
      await api.graphs.importGraph(
        (async function* () {
          for (const [file, rows] of Object.entries(tables))
            yield { name: "g", file, data: Buffer.from(rows.map((row) => row.join("\t")).join("\n")) };
        })(),
      );
      const check = oracle(graph);
      const settings = {
        graph: "g",
        hops: [1, 2, 3, 4],
        ask: [Ask.OBJECT, Ask.SUBJECT],
        questions: 120,
        questionSettings: { fairness },
      };
      for await (const { questions } of api.hunts.previewQuestions({ settings })) {
        for (const question of questions) {
          check(question);
          kinds.add(`${question.type} ${question.facts.length} ${question.ask}`);
        }
      }
    }),
    { seed: 1, numRuns: 12, endOnFailure: true },
  );
  // Of the 24 kinds, these graphs seldom have three wrong subjects for a chain of three or four hops.
  expect(kinds.size).toBeGreaterThanOrEqual(22);
});
