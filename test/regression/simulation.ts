// Simulated targets for the gate. In each, a tenth of the verdicts differ between any two runs by noise alone.
import { create } from "@bufbuild/protobuf";
import { QuestionType, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { GateSettingsSchema, GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { Random } from "../../libs/random.ts";
import { type Answers, checkDrop } from "../../services/evaluator/gates/checks.ts";
import { resolveGate } from "../../services/evaluator/gates/settings.ts";

const QUESTIONS = 1000;
/** Two runs differ on 2q(1 - q) of the questions. */
const FLIP = (1 - Math.sqrt(0.8)) / 2;

const IDS = Array.from({ length: QUESTIONS }, (_, i) => `q${i}`);
const [RIGHT, WRONG] = [VerdictKind.CORRECT, VerdictKind.INCORRECT].map((verdict) => ({
  verdict,
  type: QuestionType.MC,
  topic: "",
}));

/** Each question's chance of a correct verdict. */
type Chances = number[];

export const NOISES: Record<string, Chances> = {
  "any verdict may flip": IDS.map((_, i) => (i < 750 ? 1 - FLIP : FLIP)),
  "a fifth are coin tosses": IDS.map((_, i) => (i < 600 ? 1 : i < 800 ? 0.5 : 0)),
};

/** Each lowers the expected accuracy by five points, but the first. */
export const CHANGES: Record<string, (chances: Chances) => Chances> = {
  unchanged: (chances) => chances,
  "forgets some facts": (chances) => {
    let left = 0.05 * QUESTIONS;
    return chances.map((chance) => {
      const lost = Math.min(left, chance - chances.at(-1)!);
      left -= lost;
      return chance - lost;
    });
  },
  "slips anywhere": (chances) => {
    const accuracy = chances.reduce((sum, chance) => sum + chance) / QUESTIONS;
    return chances.map((chance) => chance * (1 - 0.05 / accuracy));
  },
};

/** Each run has a baseline of its own, and the gate has its default settings. */
export function simulate(before: Chances, after: Chances, runs: number): { askedAgain: number; fired: number } {
  const gate = resolveGate(create(GateSettingsSchema, { baseline: "approved" }))!;
  const random = new Random("gate");
  const ask = (chances: Chances): Answers =>
    new Map(IDS.map((id, i) => [id, random.next() < chances[i]! ? RIGHT! : WRONG!]));
  const counts = { askedAgain: 0, fired: 0 };
  for (let run = 0; run < runs; run++) {
    const [baseline, first] = [ask(before), ask(after)];
    if (!checkDrop(gate, baseline, first).unconfirmed) continue;
    counts.askedAgain++;
    if (checkDrop(gate, baseline, first, ask(after)).check.state === GateState.FAILED) counts.fired++;
  }
  return counts;
}
