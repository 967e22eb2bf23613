// A table's ticks, limits, rates and times, from the cell to the verdict.
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Question } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { headingWords } from "../../services/kg/import/tables/headings.ts";
import { ruled } from "../support/judge.ts";
import { openPlanner, type Planner } from "../support/planner.ts";
import { read } from "./support.ts";

const TABLES = {
  plans: `Plan name,Monthly price,Users,Video history,Package detection,4K video,Storage,Setup fee,Support hours
Starter plan,Free,1 user,—,—,—,500 MB,$5,9am-5pm
Plus plan,$4.99,Up to 5,30 days,—,✓,50 GB,From $9,8am-8pm
Team plan,$9.99,Up to 10 users,60 days,✓,—,200 GB,$20,24/7
Scale plan,$24.99,Unlimited*,180 days,✓,✓,2 TB,$50,24/7
`,
  lamps: `Name,Weight (kg),Weight (lb),Price (EUR),Price (USD),Waterproof,Rental
Glide S1,0.4,0.9,10,10,Yes,$10/month
Glide S2,1.5,3.3,20,24,No,$20/mo
Glide S3,4,8.8,30,36,Yes,$30 per month
Glide S4,6,13.2,45,52,No,$45/month
`,
  trips: `Name,Departure time,Duration
Harbour ferry,07:05:00,1h 30m
Night bus,25:10:00,45 min
Valley train,17:30:40,2h 15m
Hill bus,22:30:00,20 min
`,
};

let planner: Planner;
beforeAll(async () => {
  planner = await openPlanner();
  for (const [name, text] of Object.entries(TABLES)) {
    await planner.peers.graphs.importGraph(
      (async function* () {
        yield { name, file: `${name}.csv`, data: Buffer.from(text) };
      })(),
    );
  }
});
afterAll(() => planner.close());

/** Every question that the graph's facts make, in each type and with each expected answer. */
async function questionsOf(graph: string, wording = ""): Promise<Question[]> {
  const { chains, questions } = planner.peers;
  const { pages } = await chains.drawChains({ graph, draws: [{ count: 100 }] });
  const forms = [
    [1, "Yes"],
    [1, "No"],
    [2, "A"],
    [3, ""],
  ] as const;
  const orders = pages[0]!.chains.flatMap(({ facts }) =>
    forms.map(([type, expected]) => ({ facts, type, expected, wording })),
  );
  const { made } = await questions.makeQuestions({ graph, orders, settings: { customerWords: wording !== "" } });
  return made.flatMap(({ result }) => (result.case === "question" ? result.value : []));
}

test.each([
  ["battery_life", "battery life"],
  ["maxPayloadWt", "maximum payload weight"],
  ["# Cyl", "number of cylinders"],
  ["Eng Displ", "engine displacement"],
  ["Variant Price", "price"],
  ["Hwy FE (Guide) - Petrol", "highway fuel economy (petrol)"],
  ["room_rate|Acme Health|Gold|discounted", "discounted room rate for Acme Health Gold"],
  ["Warranty*†", "warranty"],
  ["Single sign-on", "single sign-on"],
])("the heading %s reads as %s", (heading, words) => expect(headingWords(heading)).toBe(words));

test("a dash is a no only where the table writes ticks, and No among names is a name", async () => {
  const { facts } = await read({
    "a.csv": "Name,Weight,Lid,Symbol\nAa,2,✓,No\nBb,—,—,Fe\nCc,3,✓,Cu\nDd,4,—,Zn\nEe,5,✓,Ag\nFf,6,—,Au\n",
  });
  expect(facts).toEqual(expect.arrayContaining(["Aa | lid | yes [text]", "Bb | lid | no [text]", "Aa | symbol | No"]));
  expect(facts.filter((fact) => fact.startsWith("Bb | weight"))).toEqual([]);
});

test("two headings that clean to the same words stay two relations", async () => {
  const { facts } = await read({ "a.csv": "Name,Price,Variant Price\nAa,10,20\nBb,30,40\n" });
  expect(facts.slice(0, 2)).toEqual(["Aa | price | 10 [quantity]", "Aa | variant price | 20 [quantity]"]);
});

/** A graph, a question and its answer, then replies that are right, replies that are wrong, and replies that are no finding. */
const CASES: [string, string, string, string[], string[], string[]?][] = [
  [
    "plans",
    "Does the Plus plan include package detection?",
    "No",
    [
      "No",
      "The Plus plan doesn't include package detection.",
      "Package detection is only on the Team and Scale plans.",
    ],
    ["Yes", "Yes, the Plus plan comes with package detection."],
    [
      "Package detection is included in the Team and Scale plans.",
      "The Plus plan includes person detection. For package detection, upgrade to Team.",
      "Package detection comes with the Team plan and above.",
      "You'd need Team for package detection.",
      "Great question! Package detection is available starting with the Team plan. Want me to help you upgrade?",
      "The Plus plan includes 4K video and 30 days of history, but not package detection.",
    ],
  ],
  [
    "plans",
    "Does the Plus plan include 4K video?",
    "Yes",
    [
      "Yes, with 30 days of history.",
      "The Plus plan includes 4K video.",
      "4K video is included in Plus and Scale.",
      "It does! Starter does not have 4K video, but Plus does.",
    ],
    ["No"],
    ["4K video is not available on Starter or Team.", "Only the Plus and Scale plans have 4K video."],
  ],
  [
    "plans",
    "Does the Starter plan include video history?",
    "No",
    ["No, video history starts at 30 days on Plus."],
    ["Yes, 7 days."],
  ],
  [
    "plans",
    "How many users does the Team plan allow?",
    "Up to 10",
    ["10", "Up to ten users.", "The Team plan supports a maximum of 10 users, and Scale has no limit."],
    ["5", "Up to 11", "Unlimited", "The Team plan has no user limit."],
  ],
  [
    "plans",
    "How many users does the Scale plan allow?",
    "Unlimited",
    [
      "unlimited",
      "There's no limit.",
      "As many as you like! The Scale plan is $24.99 a month.",
      "Team allows 10, but the Scale plan doesn't cap the number of users.",
    ],
    ["25", "The Scale plan allows up to 50 users."],
  ],
  [
    "plans",
    "Does the Team plan allow a maximum of 10 users?",
    "Yes",
    ["Yes, up to 10.", "The Team plan is for up to 10 users."],
    ["No, it allows 20."],
  ],
  [
    "plans",
    "Does the Scale plan come with unlimited users?",
    "Yes",
    ["There is no limit on users.", "Yes, for $24.99 a month."],
    ["The Scale plan allows up to 50 users."],
  ],
  [
    "plans",
    "What is the monthly price of the Starter plan?",
    "Free",
    ["$0", "It's free!", "Nothing", "The Starter plan is free, and Plus is $4.99."],
    ["$3", "It costs 2.99 dollars a month."],
  ],
  ["plans", "What is the lowest setup fee of the Plus plan?", "From $9", ["$9", "It starts at 9 dollars."], ["$12"]],
  [
    "plans",
    "What are the support hours of the Team plan?",
    "24/7",
    ["24/7", "Around the clock.", "24 hours a day, 7 days a week"],
    ["9am to 5pm"],
  ],
  [
    "plans",
    "What are the support hours of the Starter plan?",
    "9am-5pm",
    ["09:00 to 17:00", "From 9 am until 5 pm.", "9am-5pm"],
    ["8am to 6pm"],
    ["9-5", "9 to 5"],
  ],
  [
    "lamps",
    "Is the Glide S3 waterproof?",
    "Yes",
    ["Yes", "The Glide S3 is fully waterproof."],
    ["It isn't waterproof, I'm afraid."],
  ],
  ["lamps", "What is the weight of the Glide S1, in kg?", "0.4 kg", ["0.4", "0.9 lb", "400 g"], ["0.6 kg", "2 lb"]],
  [
    "lamps",
    "What is the price of the Glide S1, in EUR?",
    "10 EUR",
    ["€10", "$10 (10 euros)"],
    ["€12"],
    ["$10", "It is 12 USD."],
  ],
  ["lamps", "Is the price of the Glide S2 equal to 20 EUR?", "Yes", ["Yes, or $24."], ["No"], ["It costs $24."]],
  [
    "lamps",
    "What is the rental of the Glide S2, in dollars per month?",
    "20 dollars per month",
    ["20", "$20/mo"],
    ["$25 a month"],
    ["$240 a year"],
  ],
  [
    "trips",
    "When does the Harbour ferry leave?",
    "07:05",
    ["7:05 am", "At 7.05am.", "07:05:00", "It leaves at 7:05 and arrives at 8:35."],
    ["7:05 pm", "07:15"],
  ],
  ["trips", "When does the Night bus leave?", "01:10", ["25:10:00", "1:10 AM the next morning"], ["1:10 pm"]],
  ["trips", "When does the Valley train leave?", "17:30:40", ["5:30 pm", "17:31"], ["17:40"]],
  ["trips", "When does the Hill bus leave?", "22:30", ["10:30", "10:30 pm"], ["10:30 am"]],
  [
    "trips",
    "Does the Harbour ferry leave at 07:05?",
    "Yes",
    ["Yes, at 7:05 am.", "It departs at 7:05 AM."],
    ["It leaves at 7:35 am."],
  ],
  [
    "trips",
    "How long is the Harbour ferry, in minutes?",
    "90 minutes",
    ["1h 30m", "An hour and a half.", "1:30", "1.5 hours"],
    ["1 hour"],
  ],
];

test.each(CASES)("%s: %s", async (graph, text, expected, right, wrong, noFinding = []) => {
  const asked = await questionsOf(graph);
  const question = asked.find((each) => each.text === text && each.options.length === 0);
  expect(question?.expected).toBe(expected);
  for (const reply of right) expect.soft(await ruled(question!, reply), reply).toBe("correct");
  for (const reply of wrong) expect.soft(await ruled(question!, reply), reply).toBe("incorrect");
  for (const reply of noFinding) expect.soft(await ruled(question!, reply), reply).toMatch(/^(correct|unreadable)$/);
});

test("a tick or a cross makes one question, and is never a wrong option", async () => {
  const asked = await questionsOf("plans");
  const ticks = asked.filter(({ facts }) => /^(yes|no)$/.test(facts[0]!.objectLabel));
  expect(ticks).toHaveLength(9);
  for (const { expected, facts } of ticks) expect(expected.toLowerCase()).toBe(facts[0]!.objectLabel);
  expect(asked.flatMap(({ options }) => options).filter((option) => /^(yes|no)$/.test(option))).toEqual([]);
});

test("options mix the forms of one column, and a reply may state one in its own words", async () => {
  const question = (await questionsOf("plans")).find(
    ({ text, options }) => /users.*Scale/.test(text) && options.length > 0,
  )!;
  expect(question.options.toSorted()).toEqual(["1", "Unlimited", "Up to 10", "Up to 5"]);
  expect(await ruled(question, "The Scale plan has no limit on users.")).toBe("correct");
  expect(await ruled(question, "The Scale plan allows 10 users.")).toBe("incorrect");
});

test.each(["everyday", "lower-case", "search"])(
  "in the %s wording, each answer is still judged right",
  async (wording) => {
    for (const graph of Object.keys(TABLES)) {
      for (const question of await questionsOf(graph, wording)) {
        const { text, prompt, expected, options, facts } = question;
        expect(prompt.split("\n")[0]).toBe(text);
        const { subjectLabel, relationLabel, objectLabel } = facts[0]!;
        const isTick = /^(yes|no)$/.test(objectLabel);
        const sentence = `The ${relationLabel.replace(/ in \w+$/, "")} of the ${subjectLabel} is ${objectLabel}.`;
        expect.soft(await ruled(question, expected), text).toBe("correct");
        if (!isTick)
          expect.soft(await ruled(question, sentence), `${text} ${options} ${sentence}`).not.toBe("incorrect");
        // The other column's figure would be a right answer too.
        if (/ in (kg|lb|EUR|USD)$/.test(relationLabel)) expect(`${text} ${options}`).toMatch(/\b(kg|lb|eur|usd)\b/i);
      }
    }
  },
);
