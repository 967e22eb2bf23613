import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { HuntState } from "../../../libs/proto/halluhunter/common/v1/event_pb.ts";
import { HuntSchema } from "../../../libs/proto/halluhunter/evaluator/v1/hunt_pb.ts";
import { defaultPair } from "./partner.ts";

const hunt = (id, target, targetModel, seed = 0) =>
  create(HuntSchema, { id, state: HuntState.FINISHED, manifest: { targetModel, settings: { target, seed } } });

const hunts = [
  hunt("first", "prod", "large"),
  hunt("second", "prod", "large"),
  hunt("reseeded", "prod", "large", 7),
  hunt("weak", "cheap", "small"),
  hunt("drop", "prod", "large"),
  hunt("other", "rival", "huge"),
  hunt("upgraded", "prod", "huge"),
].reverse();

test.each([
  ["drop", "second", "drop"],
  ["first", "first", "second"],
  ["weak", "second", "weak"],
  ["upgraded", "drop", "upgraded"],
  ["reseeded", "", "reseeded"],
  ["unlisted", "", "unlisted"],
])("opened from %s, A is %j and B is %j", (id, a, b) => {
  expect(defaultPair(id, hunts)).toEqual({ a, b });
});
