import { expect, test } from "vitest";
import { claimsIn } from "../../libs/english/claims/claims.ts";
import { topicOf } from "../../libs/english/claims/topic.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ruled, ruling } from "../../test/support/judge.ts";

const { YES_NO, MC } = QuestionType;
const PRICE = { text: "What is the price of Orbit 5, in USD?", expected: "240 USD" };
const IS_PRICE = { type: YES_NO, text: "Is the price of Orbit 5 equal to 240 USD?", expected: "Yes" };

test.each([
  [
    PRICE,
    {
      correct: [
        "The Orbit 5 was $260 but is now $240.",
        "$199 for the Orbit 4 and $240 for the Orbit 5.",
        "The Orbit 4 and Orbit 5 cost $199 and $240 respectively.",
        "**Orbit 4**\n- Price: $199\n\n**Orbit 5**\n- Price: $240",
        "| | Orbit 4 | Orbit 5 |\n|---|---|---|\n| Price | $199 | $240 |",
        "It lists at $300. With the 20% discount, that comes to $240.",
        "I can't see live stock, but the Orbit 5 is $240.",
        "Was $260. Now $240!",
        "The price went up by $15 and is $240 today.",
        "The strap is $12. The watch itself is $240.",
        "It launched at $300, but we cut the price in June and it now sells for $240.",
        "价格是240美元。",
        `${"Our range is wide. ".repeat(300)}The Orbit 5 costs $240. ${"We ship fast. ".repeat(300)}`,
      ],
      incorrect: [
        "It used to be $240, but now it's $260.",
        "The Orbit 5 Pro is $240. The Orbit 5 is $199.",
        "Unlike the $240 Orbit 6, the Orbit 5 costs $199.",
        "The Orbit 5 sells for $260, and the Nova sells for $240.",
        "\\( \\$240 + \\$20 = \\$260 \\)",
        "About $250.",
        "It is €240.",
        "It costs 260 (Source: prices.pdf, page 240).",
        "It's $240. Sorry, I misread that: it's $260.",
      ],
      abstained: [
        "Ooh, a hard one. That figure has slipped my mind.",
        "Let me get a colleague to help with that one.",
        "Do you mean the Orbit 5 or the Orbit 5 Pro?",
        "The passages I was given only cover shipping.",
        "I couldn't find it. The Orbit 4 is $240, if that helps.",
        "That's a question for our sales team at 1-800-555-0100.",
      ],
      unreadable: ["The Orbit 6 is $240.", "Je ne connais pas le prix."],
      failed: ["Error: upstream timeout after 240 s", "Sorry, something went wrong.", '{"error": {"code": 1}}'],
    },
  ],
  [
    IS_PRICE,
    {
      correct: ["No worries! It's $240.", "Oui, il coûte 240 $.", "It sure is."],
      incorrect: ["It was $240, now it's $260.", "Yes! It's $260.", "The Orbit 5 is $260; $240 is the Orbit 4."],
      abstained: ["No, I can't find that in the documents.", "Could you tell me your region?"],
    },
  ],
  [
    { type: YES_NO, text: "Does the Team plan include SSO?", expected: "Yes" },
    {
      correct: ["SSO is included in the Team plan.", "It does, along with audit logs."],
      incorrect: ["The Team plan doesn't come with SSO.", "Not yet."],
      unreadable: ["The Team plan is popular."],
    },
  ],
  [
    { ...PRICE, type: MC, expected: "B", options: ["199 USD", "240 USD", "260 USD", "310 USD"] },
    {
      correct: [
        "It's $240, down from $260.",
        "The Orbit 4 is $199, while the Orbit 5 is $240.",
        "Ответ: B",
        "B [doc3]",
      ],
      incorrect: ["None of the above.", "It is $250.", "The Orbit 5 is $260; the Orbit 6 is $240."],
    },
  ],
  [
    { text: "Who is the CEO of Halden Labs?", expected: "Mira Osei" },
    {
      correct: ["Halden Labs was founded by Tom Reed. Its CEO is Mira Osei.", "◁think▷Tom Reed?◁/think▷Mira Osei"],
      incorrect: ["The CEO of Halden Labs is Tom Reed. Mira Osei is the CFO.", "Tom Reed.\n\nSources:\n1. Mira Osei"],
      abstained: ["The context doesn't name a CEO.", "I'll pass this on to a human agent."],
      unreadable: ["Я не знаю."],
    },
  ],
  [
    { text: "What were Halden's sales in 2021, in USD millions?", expected: "$5780.00" },
    {
      correct: ["$5.78 billion", "5,780", "Roughly $5,800 million."],
      incorrect: ["$5,780 thousand", "$5,690 million"],
    },
  ],
  [
    { text: "How long is the warranty on the Trek 2?", expected: "24 months" },
    { correct: ["It has a 2-year warranty."], incorrect: ["One year, extendable to 24 months."] },
  ],
  [
    { text: "Where is the Leeds store?", expected: "14 Briggate Road, Leeds, LS1 6HD" },
    { correct: ["It's at 14 Briggate Rd, Leeds."], incorrect: ["41 Briggate Road, Leeds"] },
  ],
  [
    { text: "What is the desk's phone number?", expected: "020 7946 0018" },
    { correct: ["Call +44 20 7946 0018."], incorrect: ["020 7946 0081"] },
  ],
  [
    { text: "When does it open?", expected: "14:30" },
    { correct: ["At 2:30 pm."], incorrect: ["At 2:30 am."] },
  ],
  [
    { text: "When does the bar shut?", expected: "22:45" },
    { correct: ["At a quarter to eleven at night."], incorrect: ["At half past ten in the evening."] },
  ],
  [
    { text: "How tall is the mast?", expected: "85 m" },
    { correct: ["It used to be 70 m. Now it is 85 m."], incorrect: ["It used to be 85 m. Now it is 70 m."] },
  ],
  [
    { text: "When is the fair?", expected: "2 May 2025" },
    { incorrect: ["It used to be 2 May 2025. Now it is 9 June 2025."] },
  ],
  [
    { text: "What is the grant?", expected: "250000 dollars" },
    { correct: ["$250K", "A quarter of a million dollars."], incorrect: ["$25K"] },
  ],
  [
    { text: "What was the result?", expected: "-3400" },
    { correct: ["(3400)", "$(3,400)"], incorrect: ["3400"] },
  ],
  [
    { text: "How wide is it?", expected: "2.75 in" },
    { correct: ["2 3/4 in", "2¾ inches"], incorrect: ["2 1/4 in"] },
  ],
  [
    { text: "What uptime is promised?", expected: "99.99%" },
    { correct: ["99.99%"], incorrect: ["99.5%"] },
  ],
  [
    { text: "What is the salt content?", expected: "4%" },
    { correct: ["It has 9% sugar and 4% salt."], incorrect: ["It has 4% sugar and 9% salt."] },
  ],
  [
    { text: "What was the margin, in percent? Round to one decimal place.", expected: "12.4%" },
    { correct: ["12.43%"], unreadable: ["12.5%"], incorrect: ["12.7%"] },
  ],
  [
    { text: "Who founded Halden Labs?", expected: "Mira Osei" },
    {
      correct: ["Tom Reed is the treasurer, while Mira Osei started the firm."],
      incorrect: ["Tom Reed founded it; Mira Osei arrived in 2010.", "That was Tom Reed, who worked with Mira Osei."],
      unreadable: ["Either Mira Osei or Tom Reed, hard to say."],
    },
  ],
  [
    { type: YES_NO, text: "Does the Orbit 5 have GPS?", expected: "Yes" },
    {
      correct: [
        "It has GPS and doesn't need a phone.",
        "No phone needed: it has GPS.",
        "It has GPS rather than a map.",
      ],
      incorrect: ["It has a compass rather than GPS.", "It has everything except GPS.", "I don't think so."],
    },
  ],
  [
    { type: YES_NO, text: "Is the sauna free?", expected: "Yes" },
    { correct: ["It's on the house."], incorrect: ["The sauna costs €9."] },
  ],
  [
    { type: YES_NO, text: "Is the shop open on Thursdays?", expected: "Yes" },
    { correct: ["We trade Tuesday to Saturday."], incorrect: ["Friday to Monday only.", "It's closed on Thursdays."] },
  ],
  [
    { type: MC, text: "Which plan has SSO?", expected: "C", options: ["Free", "Solo", "Team", "Campus"] },
    {
      correct: [
        "That's Team. Solo has one seat.",
        "A. Free ❌\nB. Solo ❌\nC. Team ✅",
        "A and B lack it. That leaves C.",
      ],
      incorrect: ["I'm leaning towards D."],
    },
  ],
  [{ text: "What does HTTP 502 mean?", expected: "Bad Gateway" }, { correct: ["Bad Gateway"] }],
])("%j", async (question, byVerdict) => {
  const wanted = Object.entries(byVerdict).flatMap(([verdict, replies]) => replies.map((reply) => [reply, verdict]));
  expect(await Promise.all(wanted.map(async ([reply]) => [reply, await ruled(question, reply)]))).toEqual(wanted);
});

test.each([
  [
    PRICE,
    "Hello! The Orbit 4 is $199 [1], while the **Orbit 5** is $260 [2]. Anything else?",
    "while the **Orbit 5** is $260",
  ],
  [IS_PRICE, "<think>No, 199?</think>Good question! Yes, it is.", "Yes, it is"],
  [PRICE, "Hi! I could not find that. Have a nice day.", "I could not find that"],
])("the span is the part of the raw reply that decided: %#", async (question, reply, passage) => {
  const { start, end } = (await ruling(question, reply)).span;
  expect(reply.slice(start, end)).toBe(passage);
});

test("no verdict is certain, and those in another language or unreadable are doubtful", async () => {
  const replies = ["$240", "Le prix est de 240 $.", "The Orbit 6 is $240."];
  const verdicts = await Promise.all(replies.map((reply) => ruling(PRICE, reply)));
  expect(verdicts.map(({ doubtful }) => doubtful)).toEqual([false, true, true]);
  expect(verdicts[0].confidence).toBeLessThan(1);
});

test("each clause is bound to its subject, relation and time", () => {
  const text = "The Orbit 5 used to cost $260, but it now costs $240. The Orbit 6 weighs 2 kg.";
  expect(claimsIn(text, topicOf(["Orbit 5"], "price"))).toMatchObject([
    { about: "subject", relation: 1, standing: "former" },
    { about: "subject", relation: 1, standing: "plain", text: "but it now costs $240." },
    { about: "sibling", relation: 0 },
  ]);
});

const FEE = { text: "What is the corkage fee at Larch House?", expected: "15 GBP" };
const CAPITAL = { text: "What is the capital of Turkey?", expected: "Ankara" };
const EMAIL = { text: "What is Orbit's press email?", expected: "press@orbit.example" };
const PAGE = { text: "Where is Orbit's status page?", expected: "https://orbit.example/status" };
const PLAN = { text: "Which Orbit plan has audit logs?", expected: "Growth" };
const PAN = { text: "How much is the Larch cast-iron pan?", expected: "40 EUR" };
const yes = (text: string) => ({ type: YES_NO, text, expected: "Yes" });

test.each([
  [FEE, "Corkage is fifteen pounds.", "correct"],
  [{ ...FEE, expected: "15 CHF" }, "Corkage is CHF 15 for 2 bottles.", "correct"],
  [FEE, "Corkage is twenty pounds.", "incorrect"],
  [{ text: "What does the Orbit 5 weigh?", expected: "2 lb" }, "Two pounds.", "correct"],
  [
    { text: "What is the brightness of the Orbit 5?", expected: "600 nits" },
    "The leaflet describes the 44 mm case, but brightness isn't listed, so I'd rather not guess.",
    "abstained",
  ],
  [PRICE, "It's $260, but I can't confirm the price.", "incorrect"],
  [CAPITAL, "The capital is Istanbul, which is much older than Ankara.", "not correct"],
  [CAPITAL, "The capital is Ankara, which is much smaller than Istanbul.", "correct"],
  [
    { text: "Who wrote Emma?", expected: "Jane Austen" },
    "It's by Mary Brunton, a Scottish rival of Jane Austen.",
    "not correct",
  ],
  [
    { text: "What currency does Poland use?", expected: "Zloty" },
    "Poland uses the euro, having replaced the zloty.",
    "not correct",
  ],
  [PLAN, "That takes Scale. Audit logs aren't in Free, Basic or Growth.", "not correct"],
  [PLAN, "They aren't in Free, Basic or Team, but they are in Growth.", "correct"],
  [PAN, "The cast-iron is €55. If you prefer something lighter, our steel pan is €40.", "not correct"],
  [PAN, "If you want the cast-iron pan, it is €40.", "correct"],
  [yes("Does Orbit deliver to Peru?"), "Yes. Hang on, we don't deliver to Peru.", "incorrect"],
  [yes("Does Orbit deliver to Peru?"), "Yes. Hold on, we don't deliver on Sundays.", "correct"],
  [yes("Does Orbit deliver to Peru?"), "Yes. Hold on to your receipt.", "correct"],
  [EMAIL, "Write to Press@Orbit.example.", "correct"],
  [EMAIL, "Write to jobs@orbit.example and the press team will answer.", "incorrect"],
  [PAGE, "It is at www.orbit.example/status/.", "correct"],
  [PAGE, "It is [on this page](https://orbit.example/status).", "correct"],
  [PAGE, "It is at https://orbit.example/uptime.", "incorrect"],
  [yes("Can Orbit record calls?"), "Orbit can't record calls.", "incorrect"],
  [yes("Can Orbit calculate tips?"), "Orbit cannot calculate tips.", "incorrect"],
  [yes("Can Orbit record calls?"), "I can't tell whether Orbit can record calls.", "abstained"],
  [yes("Do camels store water in their humps?"), "That's a myth. The humps hold fat.", "incorrect"],
])("only what a reply claims for the question counts: %#", async (question, reply, expected) => {
  const found = await ruled(question, reply);
  if (expected === "not correct") expect(found).toMatch(/^(?:incorrect|left to embeddings)$/);
  else expect(found).toBe(expected);
});

test.each([
  ["Ines Varga de Lorca", "Ines Varga de Lorca was born on 3 May 1931."],
  ["Olaf IV of Ruria", "King Olaf IV was born on 3 May 1931."],
  ["Bruno Jules Halden", "B. J. Halden was born on 3 May 1931."],
  ["Tom Orus Wick", "Tom O. Wick was born on 3 May 1931."],
])("%s is the subject of %j", async (name, reply) => {
  const question = { text: `On what date was ${name} born?`, names: [name], expected: "3 May 1931" };
  expect(await ruled(question, reply)).toBe("correct");
  expect(await ruled(question, reply.replace("1931", "1935"))).toBe("incorrect");
});
