// What a report opens with, through the real services in this process.
import { parseHTML } from "linkedom";
import { afterAll, beforeAll, expect, test } from "vitest";
import { leadOf } from "../../apps/console/lead.ts";
import { reportOf, storedResults } from "../../apps/console/report/load.ts";
import type { QuestionJson } from "../../libs/domain/question.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ReviewMark } from "../../libs/proto/halluhunter/common/v1/review_pb.ts";
import { scratch } from "../support/processes.ts";
import { launch, right } from "./support.ts";

const NAMES = ["Orbit", "Kite", "Fern", "Halo", "Juno", "Pico", "Sable", "Tern"];
const TABLE = ["Product,Price (USD),Weight (kg)", ...NAMES.map((name, i) => `${name},${137 + 111 * i},${2 ** i}.5`)];

let services: Awaited<ReturnType<typeof launch>>;

beforeAll(async () => {
  services = await launch(scratch());
  async function* files() {
    yield { name: "shop", file: "shop.csv", data: Buffer.from(TABLE.join("\n")) };
  }
  await services.api.graphs.importGraph(files());
});
afterAll(() => services.system.stop());

function hunt(id: string, reply: (question: QuestionJson) => string, settings = {}) {
  const judge = { method: "levenshtein", threshold: 1, noAppeal: true };
  const usual = { graph: "shop", types: [QuestionType.WH], rounds: 1, questions: 16, strategy: "random", seed: 1 };
  return services.run(id, reply, { ...usual, judge, ...settings });
}

async function lead(id: string) {
  const { summary, gate } = await storedResults(services.api, id);
  return leadOf(summary, gate);
}

async function page(id: string) {
  const { document } = parseHTML("<html></html>");
  return parseHTML(await reportOf(services.api, id, { document })).document;
}

/** Wrong on five weights and two prices. */
const guessing = ({ labels: [{ subject, relation }], expected }: QuestionJson): string =>
  NAMES.indexOf(subject) < (relation === "weight" ? 5 : 2) ? "9999" : expected;

test("findings with no cause form problems, and review takes out those that it overturns", async () => {
  await hunt("plain", guessing);
  const before = await lead("plain");
  expect(before.verdict).toMatch(/^Errors found: .* gave 7 wrong answers to 16 questions\.$/);
  expect(before.problems.map(({ key }) => key)).toEqual(["relation:weight", "relation:price"]);
  expect(before.problems[0].title).toBe("The target got “weight” wrong for 5 items, such as Fern and Halo.");

  for (const { round, slot } of before.problems[0].places) {
    await services.api.reviews.reviewRecord({ huntId: "plain", round, slot, mark: ReviewMark.WRONG_FACT });
  }
  const after = await lead("plain");
  expect(after.problems.map(({ key }) => key)).toEqual(["relation:price"]);
  expect(after.sentences).toContain("Review overturned 5 other findings.");
  const report = await page("plain");
  expect([".problem .case", "#overturned .case"].map((each) => report.querySelectorAll(each).length)).toEqual([2, 5]);
});

test("the problem that broke a rule comes first, though another is larger", async () => {
  await hunt("ruled", guessing, { gate: { neverWrong: ["price"] }, reviews: 0 });
  const { status, problems, sentences } = await lead("ruled");
  expect([status, ...problems.map(({ key }) => key)]).toEqual(["Failed", "relation:price", "relation:weight"]);
  expect(sentences[0]).toBe("It broke the rule “never wrong: price” on 2 facts. Asking again confirmed it.");
});

test("only a hunt that measured something can look like a success", async () => {
  await hunt("right", right);
  expect(await lead("right")).toMatchObject({ tone: "good", status: "No errors found" });
  await hunt("mute", () => "Have a lovely day.", { types: [QuestionType.YES_NO] });
  expect(await lead("mute")).toMatchObject({ tone: "unsure", status: "Nothing measured" });
  const report = await page("mute");
  expect([report.querySelector(".tile"), report.querySelector("#ungraded h2").textContent]).toEqual([
    null,
    "Ungraded replies",
  ]);
  await hunt("shy", () => "I don't know.", { types: [QuestionType.YES_NO] });
  expect(await lead("shy")).toMatchObject({ tone: "unsure", status: "Little measured" });
});
