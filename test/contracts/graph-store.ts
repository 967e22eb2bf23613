import { expect, test } from "vitest";
import { Authority } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { GraphBuilder } from "../../services/kg/graph/builder.ts";
import { versionOf } from "../../services/kg/graph/content.ts";
import { NO_EVIDENCE } from "../../services/kg/graph/evidence.ts";
import { Graph } from "../../services/kg/graph/graph.ts";
import { dateLiteral, quantityLiteral, textLiteral } from "../../services/kg/graph/literal.ts";
import { heldDuring } from "../../services/kg/graph/qualifiers.ts";
import type { GraphStore } from "../../services/kg/store/store.ts";
import { sliceOf } from "../../services/kg/topics/slice.ts";

const HOSTILE = "\"}) DETACH DELETE n // '`; drop table kg_parts; --";

/** `mark` makes it a version of its own. */
export function sampleGraph(mark: string, filler = 0) {
  const builder = new GraphBuilder();
  builder.describeEntity({
    id: "ada",
    label: "Ada Løve",
    description: mark,
    aliases: ["A. L.", "😀"],
    types: ["human"],
  });
  builder.describeEntity({ id: "bo", label: HOSTILE, description: "", aliases: [], types: ["human"] });
  builder.describeRelation({ id: "job", label: "occupation", description: "work", complete: true });
  builder.addTopic({ name: "people", domain: "society", criteria: "type: human" });
  builder.addFact("ada", "job", "poet");
  builder.addFact("ada", "job", "smith");
  builder.addFact("bo", "job", "smith");
  builder.addFact("bo", HOSTILE, "ada");
  builder.addFact("cy", "job", "poet");
  builder.addFact("cy", "admires", "cy");
  builder.addFact("ada", "born", dateLiteral("1815-12-10"));
  builder.addFact("ada", "height", quantityLiteral("1.65", "metre", "1.6", "1.7"));
  builder.addFact("ada", "motto", textLiteral("ada"));
  for (let i = 0; i < filler; i++) builder.addFact(`n${i}`, "next", `n${i + 1}`);
  const content = builder.finish();
  return { content, version: versionOf(content) };
}

/** `open` gives a connection to one and the same store. */
export function graphStoreContract(open: () => GraphStore): void {
  test("a graph comes back exactly, in its canonical order", async () => {
    const { content, version } = sampleGraph("whole", 12_000);
    expect(await open().save("whole", version, content)).toBe(true);
    const loaded = await open().load(version);
    expect(versionOf(loaded)).toBe(version);
    expect(loaded).toEqual(content);
    expect(await open().find("whole")).toMatchObject({ name: "whole", version, facts: 12_009, literalFacts: 3 });
  });

  test("dated rows belong to a version, and evidence to its name", async () => {
    const built = (file: string) => {
      const builder = new GraphBuilder();
      for (const [i, from] of ["2020", "2021", "2030"].entries()) {
        const source = { file, place: `row ${i}`, quote: HOSTILE };
        builder.addFact("kettle", "price", quantityLiteral(`${i}`, "USD")!, heldDuring(from, ""), source);
      }
      return builder.finish("2025-01-01");
    };
    const [store, first, second] = [open(), built("a.csv"), built("b.csv")];
    const version = versionOf(first);
    await store.save("dated", version, second);
    await store.save("dated", version, first);
    await store.save("dated twin", versionOf(second), second);
    expect(await open().load(version)).toEqual({ ...first, evidence: undefined });
    expect(await store.find("dated")).toMatchObject({ facts: 1, changesOn: "2030-01-01" });
    expect(await store.loadEvidence("dated", version)).toEqual(first.evidence);
    await store.remove("dated", version);
    expect(await store.loadEvidence("dated", version)).toEqual(NO_EVIDENCE);
    expect(await store.loadEvidence("dated twin", version)).toEqual(second.evidence);
  });

  test("a name keeps its reading until it is replaced, or the name's last version goes", async () => {
    const [store, one, two] = [open(), sampleGraph("read one"), sampleGraph("read two")];
    const reading = { mapping: HOSTILE, headings: ["Name", "Maker"], leftOut: ["Maker"] };
    await store.save("read", one.version, one.content, { headings: [], leftOut: [] });
    await store.save("read", one.version, one.content, reading);
    await store.save("read", two.version, two.content);
    await store.remove("read", one.version);
    expect([...(await open().readings("read"))]).toEqual([["read", reading]]);
    expect((await store.readings()).get("read")).toEqual(reading);
    await store.remove("read", two.version);
    expect((await store.readings("read")).size).toBe(0);
  });

  test("an authority belongs to one version under one name, and saving again keeps it", async () => {
    const [store, { version, content }] = [open(), sampleGraph("authority")];
    const chosen = { authority: Authority.PUBLIC, authorityChosen: true };
    for (const name of ["chosen", "unset"]) await store.save(name, version, content);
    await store.setAuthority("chosen", version, chosen);
    await store.save("chosen", version, content);
    expect(await open().find("chosen")).toMatchObject(chosen);
    expect(await store.find("unset")).toMatchObject({ authority: Authority.UNSPECIFIED, authorityChosen: false });
  });

  test("a name follows its last import, and keeps its earlier versions", async () => {
    const [store, one, two] = [open(), sampleGraph("one"), sampleGraph("two")];
    await store.save("named", one.version, one.content);
    await store.save("named", two.version, two.content);
    expect((await store.find("named")).version).toBe(two.version);
    expect((await store.find("named", one.version)).version).toBe(one.version);
    expect(await store.save("named", one.version, one.content)).toBe(false);
    expect((await store.list()).filter(({ name }) => name === "named")).toMatchObject([{ version: one.version }]);
    expect(await store.find("named", "0000")).toBeUndefined();
    expect(await store.find(HOSTILE)).toBeUndefined();
  });

  test("two imports of the same content at once make one version", async () => {
    const { content, version } = sampleGraph("race");
    const created = await Promise.all([
      open().save("race-a", version, content),
      open().save("race-b", version, content),
    ]);
    expect(created.sort()).toEqual([false, true]);
    expect(await open().load(version)).toEqual(content);
  });

  test("criteria select the same subjects, less the facts that define the topic", async () => {
    const [store, { content, version }] = [open(), sampleGraph("topics")];
    await store.save("topics", version, content);
    const graph = new Graph(version, content);
    const subjects = async (topic) =>
      [...(await sliceOf(graph, topic, store)).subjects].map((place) => graph.node(place).id);
    expect(await subjects("people")).toEqual(["ada", "bo"]);
    expect(await subjects("occupation: poet")).toEqual(["ada", "cy"]);
    expect(await subjects("occupation: poet | smith")).toEqual(["ada", "bo", "cy"]);
    expect(await subjects("Occupation: Poet; type: human")).toEqual(["ada"]);
    expect((await sliceOf(graph, "occupation: poet", store)).facts).toHaveLength(5);
  });

  test("qualifiers come back with their facts", async () => {
    const builder = new GraphBuilder();
    const periods = [{ start: "1815", end: "unknown", time: "" }];
    builder.addFact("ada", "home", "Ockham", { rank: "normal", known: "all", periods });
    builder.addFact("ada", "home", "London", { rank: "preferred", known: "all", periods: [] });
    builder.addFact("bo", "home", "London");
    builder.skipValue("bo", "home", "unknown value");
    const content = builder.finish();
    expect(content.qualifiers.table).toHaveLength(3);
    await open().save("qualified", versionOf(content), content);
    expect(await open().load(versionOf(content))).toEqual(content);
  });

  test("a criterion stays text", async () => {
    const [store, { content, version }] = [open(), sampleGraph("hostile")];
    await store.save("hostile", version, content);
    const graph = new Graph(version, content);
    expect(await store.select(graph, [{ types: [HOSTILE], relations: [HOSTILE], objects: ["ada", HOSTILE] }])).toEqual([
      "bo",
    ]);
    expect(await store.load(version)).toEqual(content);
  });

  test("a version goes when its last name lets go of it", async () => {
    const [store, one, two] = [open(), sampleGraph("old"), sampleGraph("new")];
    await store.save("going", one.version, one.content);
    await store.save("going", two.version, two.content);
    await store.save("staying", two.version, two.content);
    await store.saveEmbedding(two.version, "e", new Float32Array(4));
    expect((await store.versions("going")).map(({ version }) => version).sort()).toEqual(
      [one.version, two.version].sort(),
    );

    await store.remove("going", two.version);
    expect((await store.find("going")).version).toBe(one.version);
    expect(await store.load(two.version)).toEqual(two.content);
    await store.remove("staying", two.version);
    await expect(store.load(two.version)).rejects.toMatchObject({ code: "not_found" });
    expect(await store.loadEmbedding(two.version, "e")).toBeUndefined();
    await store.remove("going", one.version);
    expect(await store.versions("going")).toEqual([]);
    expect((await store.list()).map(({ name }) => name)).not.toContain("going");
    expect(await store.save("going", two.version, two.content)).toBe(true);
  });

  test("the first embedding saved is kept", async () => {
    const [store, { content, version }] = [open(), sampleGraph("embedded")];
    await store.save("embedded", version, content);
    const vectors = Float32Array.from({ length: 600_000 }, (_, i) => Math.sin(i));
    expect(await store.loadEmbedding(version, "e")).toBeUndefined();
    await store.saveEmbedding(version, "e", vectors);
    await store.saveEmbedding(version, "e", new Float32Array(600_000));
    expect(Buffer.from((await open().loadEmbedding(version, "e")).buffer).equals(Buffer.from(vectors.buffer))).toBe(
      true,
    );
  });
}
