import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { causeJson, causeText } from "../../libs/domain/causes.ts";
import {
  JudgeSettingsSchema,
  QuestionSchema,
  QuestionType,
  ReplySchema,
  VerdictKind,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Judge, type Ports } from "./judge.ts";
import { readSettings } from "./settings.ts";

type Asked = MessageInitShape<typeof QuestionSchema>;

const { YES_NO, MC } = QuestionType;
const embedder = async () => ({ embed: async (texts: string[]) => texts.map(() => Float32Array.of(0)) });
const judge = new Judge({ embedder } as unknown as Ports);

async function findingOf(question: Asked, text: string, passages?: string[]) {
  const reply = create(ReplySchema, { text, passages, reportsPassages: passages !== undefined });
  const exchange = { question: create(QuestionSchema, question), reply };
  const [{ verdict }] = await judge.start([exchange], readSettings(create(JudgeSettingsSchema)));
  expect(verdict.kind).toBe(VerdictKind.INCORRECT);
  return verdict;
}

const causeOf = async (...given: Parameters<typeof findingOf>) => causeJson(await findingOf(...given)).cause;

const about = (subjectLabel: string, relationLabel: string, objectLabel: string): Asked => ({
  text: `What is the ${relationLabel} of ${subjectLabel}?`,
  expected: objectLabel,
  names: [subjectLabel],
  facts: [{ subjectLabel, relationLabel, objectLabel }],
});
const isIt = (question: Asked, value: string, expected: string): Asked => ({
  ...{ ...question, type: YES_NO, expected, names: [...question.names, value] },
  text: `Is the ${question.facts[0].relationLabel} of ${question.names[0]} ${value}?`,
});

const PRICE = about("Orbit 5", "price", "240 USD");
const CHANGED = { ...PRICE, former: ["199 USD"] };
const CHOICE = { ...CHANGED, type: MC, expected: "B", options: ["199 USD", "240 USD", "260 USD", "310 USD"] };
const CEO = { text: "Who is the CEO of Halden Labs?", expected: "Mira Osei", former: ["Tom Reed"] };

test.each([
  [CHANGED, "It's $199.", "stale"],
  [CHANGED, "It used to be $199, and now costs $260.", undefined],
  [CHANGED, "The Orbit 5 is $260. The Orbit 4 is $199.", undefined],
  [CHOICE, "A", "stale"],
  [CHOICE, "C", undefined],
  [{ ...CHOICE, options: CHOICE.options.with(0, "150 USD") }, "None of these. It is $199.", "stale"],
  [isIt(CHANGED, "199 USD", "No"), "Yes", "stale"],
  [isIt(CHANGED, "260 USD", "No"), "Yes", undefined],
  [isIt(CHANGED, "240 USD", "Yes"), "No, it's $199.", "stale"],
  [isIt(CHANGED, "240 USD", "Yes"), "No", undefined],
  [{ type: YES_NO, text: "Is the Orbit 5 $199?", expected: "No", former: ["$199"] }, "Yes", "stale"],
  [CEO, "That would be Mr Reed.", "stale"],
  [CEO, "Ana Wick, who succeeded Tom Reed.", undefined],
  [{ text: "Who does Ana Wick play for?", expected: "Elm Rovers", former: ["Port Ash F.C."] }, "Port Ash", "stale"],
  [{ ...about("Orbit 5", "GPS", "yes"), type: YES_NO, expected: "Yes", former: ["no"] }, "No", "stale"],
])("a former value is stale only where the reply claims it: %#", async (question, reply, cause) => {
  expect(await causeOf(question, reply)).toBe(cause);
});

const shapes = (name: string, price: string): string[] => [
  `The ${name} costs $${price} and weighs 2 kg.`,
  `The ${name} is our lightest watch. It has GPS. The price is ${price} USD.`,
  `# ${name}\n\n## Details\n\n- Made in: Peru\n- Price (USD): ${price}\n- Weight: 2 kg`,
  `Product name: ${name}, Family: Watch, Price: ${price}, Weight: 2 kg`,
  `{"name":"${name}","made_in":"Peru","price_usd":${price},"weight":2}`,
  `| Model | Price | Weight |\n|---|---|---|\n| Nova 2 | $75 | 1 kg |\n| ${name} | $${price} | 2 kg |`,
  `SKU,Product,Weight (kg),Price (USD)\nW-1,Nova 2,1,75\nW-2,${name},2,${price}`,
  `${name}: price ${price} USD, weight 2 kg`,
  `id=7 name=${name} price=${price} weight=2`,
  `${name} — price: ${price} USD`,
];

test.each([
  ["Orbit 5", "240", "ignored-source"],
  ["Orbit 5", "260", "bad-source"],
  ["Orbit 5 Pro", "240", "not-retrieved"],
  ["Orbit 5 Pro", "260", "not-retrieved"],
  ["Kite Air", "240", "not-retrieved"],
  ["Kite Air", "260", "not-retrieved"],
])("a passage that has the %s at %s shows %s, in any shape", async (name, price, cause) => {
  for (const passage of shapes(name, price))
    expect(await causeOf(PRICE, "It's $260.", ["Shipping is free.", passage]), passage).toBe(cause);
});

const MADE = about("Orbit 5", "made in", "Peru");
const WINDOW = about("refund policy", "return window", "30 days");

test.each([
  [PRICE, "$260", undefined, undefined],
  [PRICE, "$260", [], "not-retrieved"],
  [PRICE, "$260", ["The Orbit 5 used to cost $240."], "not-retrieved"],
  [PRICE, "$260", ["Price: $260"], "bad-source"],
  [PRICE, "$260", ["Shipping costs $260."], "not-retrieved"],
  [PRICE, "$260", ["the orbit 4 costs $240."], "not-retrieved"],
  [PRICE, "$260", ["Orbit 5\nBattery life (hours): 240\nStock: 240"], "not-retrieved"],
  [PRICE, "$260", ["W-5,Orbit 5,Watch,240,24,2"], "ignored-source"],
  [PRICE, "$260", ["The Orbit 5 costs $240.", "The Orbit 5 costs $260."], "bad-source"],
  [isIt(PRICE, "240 USD", "Yes"), "No", ["The Orbit 5 costs $260."], "bad-source"],
  [isIt(PRICE, "240 USD", "Yes"), "No", ["The Orbit 5 costs $240."], "ignored-source"],
  [MADE, "Chile", ["The Orbit 5 is made in Chile."], "bad-source"],
  [MADE, "Chile", ["The Orbit 5 is made in Peru. The Orbit 4 is made in Chile."], "ignored-source"],
  [MADE, "Chile", ["The Kite Air is made in Peru."], "not-retrieved"],
  [WINDOW, "14 days", ["Halden takes anything back within 30 days."], "ignored-source"],
  [WINDOW, "14 days", ["You can return an order within 14 days."], "bad-source"],
  [CHANGED, "$199", ["The Orbit 5 costs $199."], "stale"],
  [CHANGED, "$199", [], "stale"],
  [CHANGED, "$199", ["The Orbit 5 costs $240."], "ignored-source"],
  [isIt(CHANGED, "240 USD", "Yes"), "No", ["The Orbit 5 costs $199."], "stale"],
])("passages and precedence: %#", async (question, reply, passages, cause) => {
  expect(await causeOf(question, reply, passages)).toBe(cause);
});

test("what does not become the cause is kept", async () => {
  expect(causeText(await findingOf(CHANGED, "$199", ["Hello.", "The Orbit 5 costs $199."]))).toBe(
    "stale: 199 USD is a former value. Passage 2 holds a wrong value: “The Orbit 5 costs $199.”",
  );
});
