import { expect, test } from "vitest";
import { boughtAgain } from "./bills.ts";

const call = (nonce: string, at: number) => ({ nonce, at, body: { model: "m", messages: ["Who?"] } });

test("the soak tells a stored reply that is bought again from a lost one, and from a planned repeat", () => {
  const [calm, twice] = [[call("calm", 0)], [call("a", 1), call("b", 5)]];
  expect(boughtAgain(twice, calm, new Map([["a", 2]]))).toEqual([twice[1]]);
  expect(boughtAgain(twice, calm, new Map([["b", 6]]))).toEqual([]);
  expect(boughtAgain(twice, [...calm, ...calm], new Map([["a", 2]]))).toEqual([]);
});
