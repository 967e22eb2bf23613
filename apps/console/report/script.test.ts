import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { SCRIPT, SCRIPT_HASH } from "./script.ts";

test("the report's policy names the hash of its script", () => {
  expect(SCRIPT_HASH).toBe(hash("sha256", SCRIPT, "base64"));
});
