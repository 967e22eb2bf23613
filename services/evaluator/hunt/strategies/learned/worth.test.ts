import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { Ask, LiteralKind } from "../../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { NodeProfileSchema } from "../../../../../libs/proto/halluhunter/kg/v1/search_pb.ts";
import { callsByRelation, fameOf, interestIn } from "./worth.ts";

const node = (label, factsFrom, more = {}) => create(NodeProfileSchema, { label, factsFrom, ...more });
const value = (literalKind) => node("12", 0, { literal: true, literalKind, factsTo: 1 });
const [town, city] = [node("Tiverby", 3), node("Paris", 60, { aliases: 3 })];

test("fame rises with facts and names, within its scale", () => {
  expect([node("Ada", 1), town, node("Tiverby", 3, { aliases: 1 }), city, node("Earth", 1e6)].map(fameOf)).toEqual([
    0, 2, 4, 10, 10,
  ]);
});

test.each([
  ["a little-known numbered item", node("Route 342", 16), town, false],
  ["a figure of a little-known subject", town, value(LiteralKind.QUANTITY), false],
  ["a well-known numbered item", node("Apollo 11", 16, { aliases: 2 }), town, true],
  ["a figure of a well-known subject", city, value(LiteralKind.QUANTITY), true],
  ["a date of a little-known subject", town, value(LiteralKind.DATE), true],
])("whether anyone would ask about %s", (_, subject, object, would) => {
  expect(interestIn([subject, object], Ask.OBJECT) === 1).toBe(would);
});

test("a relation's expected calls move from the usual cost to its own", () => {
  const callsOf = callsByRelation(
    new Map([
      ["wasteful", { questions: 97, wasted: 194 }],
      ["clean", { questions: 97, wasted: 0 }],
    ]),
  );
  expect(["wasteful", "clean", "unseen"].map(callsOf)).toEqual([2.97, 1.03, 2].map((calls) => expect.closeTo(calls)));
  expect(callsByRelation(new Map())("unseen")).toBe(1);
});
