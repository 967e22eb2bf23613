import { expect, test } from "vitest";
import { getOrAdd } from "../../../libs/collections.ts";
import { Random } from "../../../libs/random.ts";
import { wordLists, wordsIn } from "./word-lists.ts";

test("a word lists each text that has it once, however it is written", () => {
  const texts = new Map([
    [0, "Café, CAFE and café."],
    [31, "C++ and\nC#"],
    [249, "(cafe)"],
  ]);
  expect(wordLists(texts)).toEqual([
    ["cafe", [0, 249]],
    ["and", [0, 31]],
    ["c++", [31]],
    ["c#", [31]],
  ]);
});

test("the words are those that a search finds in each whole text", () => {
  const random = new Random(1);
  const characters = [..."abcABC12+#  \n.,':^`-_éΣΑσ東ﬁ😀\u0301\u200b", "\ud83d"];
  const text = (): string => Array.from({ length: 400 }, () => characters[random.below(characters.length)]).join("");
  const texts = new Map(Array.from({ length: 250 }, (_, place) => [place, text()]));
  const expected = new Map<string, number[]>();
  for (const [place, each] of texts)
    for (const word of new Set(wordsIn(each))) getOrAdd(expected, word, () => []).push(place);
  expect(wordLists(texts)).toEqual([...expected]);
});
