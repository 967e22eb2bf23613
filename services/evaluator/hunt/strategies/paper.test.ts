import { describe, expect, test } from "vitest";
import { VerdictKind } from "../../../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../../../libs/random.ts";
import { paper, weakRelations } from "./paper.ts";

const { CORRECT, INCORRECT, ABSTAINED, UNREADABLE, TRUNCATED, FILTERED, FAILED } = VerdictKind;
const DEFAULTS = { explore: 0.2, lowAccuracy: 0.4, lowAccuracyPercentile: false, similar: 10 };

const asked = (verdict, relation = "r", trust = 1) => ({ subject: "s", relation, verdict, trust });
const scoring = (relation, correct, of) =>
  Array.from({ length: of }, (_, i) => asked(i < correct ? CORRECT : INCORRECT, relation));
const history = [
  ...scoring("poor", 1, 5),
  ...scoring("borderline", 2, 5),
  ...scoring("fair", 3, 5),
  ...scoring("good", 5, 5),
];
const wishFor = (parent, draw, past = history, settings = {}) =>
  paper.wish([parent], past, { paper: { ...DEFAULTS, ...settings } }, { next: () => draw })[0];

describe("Algorithm 1", () => {
  test.each([CORRECT, INCORRECT])(
    "with a draw below e it explores weak relations, whatever the reply (%i)",
    (verdict) => {
      expect(wishFor(asked(verdict), 0.19)).toEqual({ from: "relations", relations: ["poor"] });
    },
  );

  test("with no weak relation it draws at random", () => {
    expect(wishFor(asked(INCORRECT), 0, scoring("good", 5, 5))).toEqual({ from: "anywhere" });
  });

  test.each([INCORRECT, ABSTAINED])("after an error it goes to the k most similar subjects (%i)", (verdict) => {
    expect(wishFor(asked(verdict), 0.2, history, { similar: 7 })).toEqual({
      from: "similar subjects",
      to: "s",
      count: 7,
    });
  });

  test("after a correct reply, or with none to follow, it draws at random", () => {
    expect(wishFor(asked(CORRECT), 0.2)).toEqual({ from: "anywhere" });
    expect(wishFor(undefined, 0.2)).toEqual({ from: "anywhere" });
  });

  test.each([UNREADABLE, TRUNCATED, FILTERED, FAILED])("an ungraded reply steers nothing (%i)", (verdict) => {
    expect(wishFor(asked(verdict), 0.9)).toEqual({ from: "anywhere" });
    expect(
      weakRelations([asked(verdict, "a"), asked(verdict, "b"), asked(verdict, "b"), asked(CORRECT, "b")], DEFAULTS),
    ).toEqual([]);
  });

  test("it explores a share e of the slots", () => {
    const wishes = paper.wish(
      Array(5000).fill(asked(CORRECT)),
      history,
      { paper: { ...DEFAULTS, explore: 0.3 } },
      new Random(1),
    );
    expect(wishes.filter(({ from }) => from === "relations").length / 5000).toBeCloseTo(0.3, 1);
  });

  test("a doubtful finding steers less, unless the paper is followed to the letter", () => {
    const doubtful = asked(INCORRECT, "r", 0.5);
    expect([0.3, 0.7].map((draw) => wishFor(doubtful, draw).from)).toEqual(["similar subjects", "anywhere"]);
    expect(weakRelations([doubtful], DEFAULTS)).toEqual([]);
    expect(wishFor(doubtful, 0.7, history, { followDoubtful: true }).from).toBe("similar subjects");
    expect(weakRelations([doubtful], { ...DEFAULTS, followDoubtful: true })).toEqual(["r"]);
  });

  test("a is a threshold, or on request a percentile", () => {
    expect(weakRelations(history, { ...DEFAULTS, lowAccuracy: 0.75 })).toEqual(["borderline", "fair", "poor"]);
    expect(weakRelations(history, { ...DEFAULTS, lowAccuracyPercentile: true })).toEqual(["borderline", "poor"]);
    expect(weakRelations(scoring("good", 5, 5), { ...DEFAULTS, lowAccuracyPercentile: true })).toEqual([]);
  });
});
