import { expect, test } from "vitest";
import { ruled } from "../../test/support/judge.ts";

const about = (name: string, text: string, expected: string, siblings: string[]) => ({
  ...{ text: text.replace("NAME", name), expected, names: [name], siblings },
});
const LATTE = about("large Latte with soy milk", "How many calories does a NAME have?", "150", [
  "short Latte with soy milk",
  "large Latte with 2% milk",
]);
const GLIDE = about("Glide S3 in the EU", "How much does the NAME cost?", "429", ["Glide S3 in the US"]);

test.each([
  [LATTE, "A short Latte has 150 calories, and the large has 190.", "incorrect"],
  [LATTE, "A short Latte has 110 calories, and the large has 150.", "correct"],
  [LATTE, "A Latte with 2% milk has 150 calories; with soy milk it is 190.", "incorrect"],
  [LATTE, "A Latte with 2% milk has 190 calories; with soy milk it is 150.", "correct"],
  [LATTE, "The large is a light drink. In short, it has 150 calories.", "correct"],
  [GLIDE, "The Glide S3 costs 429 in the US. In the EU it costs 449.", "incorrect"],
  [GLIDE, "The Glide S3 costs 449 in the US. In the EU it costs 429.", "correct"],
  [GLIDE, "Glide S3 prices:\n- US: 429\n- EU: 449", "incorrect"],
  [GLIDE, "Glide S3 prices:\n- US: 449\n- EU: 429", "correct"],
  [GLIDE, "In the EU it ships in 3 days. With us it costs 429.", "correct"],
  [GLIDE, "It costs 449 in the US and 429 in the EU.", "correct"],
])("a figure for another variant is not the answer: %# %j", async (question, reply, verdict) =>
  expect(await ruled(question, reply)).toBe(verdict),
);
