import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { Authority } from "../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { LookUpSchema } from "../../../libs/proto/halluhunter/kg/v1/chain_pb.ts";
import { GraphBuilder } from "../graph/builder.ts";
import { NO_EVIDENCE } from "../graph/evidence.ts";
import { Graph } from "../graph/graph.ts";
import { inventName, resemblesRealName } from "./invent.ts";

const NAMES = [
  "Glide S2",
  "Glide S3",
  "Glide S14",
  "Lumo X200",
  "Lumo X200 Pro",
  "Brisa Mini",
  "Hobby",
  "Latte (tall)",
];
const ROW = { file: "shop.csv", place: "row 2", quote: "" };

function shop({ closed = true, complete = true, hasEvidence = true, authority = Authority.OWN } = {}) {
  const builder = new GraphBuilder();
  builder.describeType({ id: "product", label: "product", closed });
  builder.describeRelation({ id: "brand", label: "brand", description: "", complete });
  for (const id of NAMES) {
    builder.describeEntity({
      id,
      label: id,
      description: "",
      aliases: id === "Hobby" ? ["Brisa Summit"] : [],
      types: ["product"],
    });
    builder.addFact(id, "brand", "Glide", undefined, hasEvidence ? ROW : undefined);
  }
  const { evidence = NO_EVIDENCE, ...content } = builder.finish();
  const graph = new Graph("v", content);
  const invent = (subject: string, seed = "") =>
    inventName(graph, create(LookUpSchema, { facts: [{ subject }], seed }), authority, evidence);
  return { graph, invent };
}

test("a real name, a typo of one, and one with a word more or less are all too close", () => {
  const close = ["glide s3", "Glide S9", "Glide S30", "Glide S3 Max", "Lumo Pro", "Brisa Summit", "Hobbi", "Brisa"];
  const { graph } = shop();
  expect(close.filter((name) => !resemblesRealName(graph, name))).toEqual([]);
  expect(["Glide S57", "Brisa Zenith"].filter((name) => resemblesRealName(graph, name))).toEqual([]);
});

test("where all of a type is listed, the name is that of a plausible sibling", () => {
  const { invent } = shop();
  for (let seed = 0; seed < 50; seed++) {
    expect(invent("Lumo X200", `${seed}`)).toMatch(/^Lumo X(?!2.0|.00)\d\d0$/);
    expect(invent("Brisa Mini", `${seed}`)).toMatch(/^Brisa (?!Mini|Summit)\w+$/);
    expect(invent("Glide S3", `${seed}`)).toMatch(/^Glide (?!S1?\d$)\w+$/);
  }
});

test("an own graph that may lack some gets no name, an old table does, and a public graph gets coined words", () => {
  expect(shop({ closed: false }).invent("Brisa Mini")).toBe("");
  expect(shop({ closed: false, hasEvidence: false, complete: false }).invent("Brisa Mini")).toBe("");
  expect(shop({ closed: false, hasEvidence: false }).invent("Brisa Mini")).toMatch(/^Brisa /);
  expect(shop({ closed: false, authority: Authority.PUBLIC }).invent("Brisa Mini")).toMatch(/^(?!Brisa)\w+ \w{9,}$/);
});
