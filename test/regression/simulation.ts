// Simulated targets for the gate, on a catalogue in which each family has five products and each product five facts.
import { create } from "@bufbuild/protobuf";
import { QuestionType, VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { GateSettingsSchema, GateState } from "../../libs/proto/halluhunter/evaluator/v1/regression_pb.ts";
import { Random } from "../../libs/random.ts";
import { resolveGate } from "../../services/evaluator/hunt/gate-settings.ts";
import { checkDrop } from "../../services/evaluator/qa/gates/baseline-check.ts";
import type { Answers } from "../../services/evaluator/qa/gates/checks.ts";

/** Two runs then differ on a tenth of the questions. */
const FLIP = (1 - Math.sqrt(0.8)) / 2;

interface Item {
  index: number;
  fact: number;
  relation: number;
  subject: number;
  family: number;
  /** From 0 to 1, fixed for the fact and unrelated to its groups. */
  difficulty: number;
}

/** Starts a run, and gives each question's chance of a correct verdict in it. */
export type Target = (random: Random) => (item: Item) => number;

const always =
  (chance: (item: Item) => number): Target =>
  () =>
    chance;

/** In each run, the questions of a unit all fail together with this chance. */
const failingBy =
  (unit: "fact" | "subject", chance: number): Target =>
  (random) => {
    const up: number[] = [];
    return (item) => (up[item[unit]] ??= Number(random.next() >= chance));
  };

export const NOISES: Record<string, Target> = {
  steady: always(({ difficulty }) => Number(difficulty < 0.9)),
  "any verdict may flip": always(({ difficulty }) => (difficulty < 0.75 ? 1 - FLIP : FLIP)),
  "slips on 1% of calls": always(() => 0.99),
  "a fifth are coin tosses": always(({ difficulty }) => (difficulty < 0.6 ? 1 : difficulty < 0.8 ? 0.5 : 0)),
  "five questions are guessed": always(({ index }) => (index % 38 === 37 && index < 190 ? 0.25 : 1)),
  "one relation is guessed": always(({ relation }) => (relation === 4 ? 0.25 : 1)),
  "a relation of each family is guessed": always(({ relation, family }) => (relation === (family + 1) % 5 ? 0.3 : 1)),
  "a fact's questions fail together": failingBy("fact", 0.05),
  "a subject's questions fail together": failingBy("subject", 0.1),
};

const losing =
  (kept: (item: Item) => number) =>
  (target: Target): Target =>
  (random) => {
    const chance = target(random);
    return (item) => chance(item) * kept(item);
  };

export const CHANGES: Record<string, (target: Target) => Target> = {
  "forgets 5% of facts": losing(({ difficulty }) => Number(difficulty >= 0.05)),
  "slips on 7% more calls": losing(() => 0.93),
  "one relation of one family is wrong": losing(({ relation, family }) => Number(relation !== 0 || family !== 0)),
  "three facts are wrong": losing(({ fact }) => Number(![0, 26, 52].includes(fact))),
};

/** Each fact is asked twice, as in two question types. */
function catalogue(questions: number): Item[] {
  return Array.from({ length: questions }, (_, index) => {
    const [fact, subject] = [Math.floor(index / 2), Math.floor(index / 10)];
    // The facts that the changes break are ones that the target knew.
    const known = (fact % 5 === 0 && subject < 5) || fact === 26 || fact === 52;
    const difficulty = known ? 0.3 : (fact * 0.618034) % 1;
    return { index, fact, subject, relation: fact % 5, family: Math.floor(subject / 5), difficulty };
  });
}

/** Each run has a baseline of its own, and the gate has its default settings. */
export function simulate(before: Target, after: Target, runs: number, questions = 1000, seed = "gate") {
  const gate = resolveGate(create(GateSettingsSchema, { baseline: "approved" }))!;
  const random = new Random(seed);
  const items = catalogue(questions);
  const categories = new Map(items.map(({ subject, family }) => [`s${subject}`, [`family: ${family}`]]));
  const answers = items.map(({ index, fact, subject, relation }) => {
    const shared = {
      type: QuestionType.MC,
      topic: "",
      fact: `f${fact}`,
      subject: `s${subject}`,
      relation: `r${relation}`,
    };
    const [right, wrong] = [VerdictKind.CORRECT, VerdictKind.INCORRECT].map((verdict) => ({ ...shared, verdict }));
    return { id: `q${index}`, right: right!, wrong: wrong! };
  });
  function ask(target: Target, times?: Map<string, number>): Answers {
    const chance = target(random);
    return new Map(
      answers.map(({ id, right, wrong }, i) => {
        const missed = (1 - chance(items[i]!)) ** (times?.get(id) ?? 1);
        return [id, random.next() < missed ? wrong : right];
      }),
    );
  }
  const counts = { askedAgain: 0, fired: 0 };
  for (let i = 0; i < runs; i++) {
    const input = { baseline: ask(before), run: ask(after), categories };
    const { askAgain } = checkDrop(gate, input);
    if (!askAgain) continue;
    counts.askedAgain++;
    if (checkDrop(gate, { ...input, repeated: ask(after, askAgain) }).check.state === GateState.FAILED) counts.fired++;
  }
  return counts;
}
