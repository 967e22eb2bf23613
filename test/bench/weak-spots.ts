// How often a hunt claims a weak spot that is not there, and how often it finds one that is.
import { join } from "node:path";
import { addCount, groupBy } from "../../libs/collections.ts";
import { chainKey } from "../../libs/domain/question.ts";
import { type Question, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { WeakSpotKind } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { Random } from "../../libs/random.ts";
import { isMiss, type Outcome, traitsOf } from "../../services/evaluator/hunt/results/outcome.ts";
import { wilson } from "../../services/evaluator/hunt/results/statistics.ts";
import { findWeakSpots } from "../../services/evaluator/hunt/results/weak-spots.ts";
import { openPlanner, type Planner, verdictOf } from "../support/planner.ts";

const SIZE = { rounds: 6, questions: 100 };
const SEEDS = 10;
const STRATEGIES = ["random", "paper", "learned"];
const ERROR_RATE = 0.25;
/** Whether a target misses a question. `chance` gives a number from 0 to 1 that is fixed for its key. */
type Target = (question: Question, chance: (key: string) => number) => boolean;

const NOISE: Record<string, Target> = {
  "each question by itself": ({ id }, chance) => chance(id) < ERROR_RATE,
  "whole subjects unknown": ({ facts }, chance) => chance(facts[0]!.subject) < ERROR_RATE,
  "by fact, worse at WH, and always Yes": ({ type, expected, facts }, chance) =>
    type === QuestionType.YES_NO ? expected === "No" : chance(chainKey(facts)) < (type === QuestionType.WH ? 0.6 : 0.2),
};

/** Relations that are missed this often, where the others are missed at ERROR_RATE. */
const PLANTED: Record<string, { relations: string[]; rate: number }> = {
  "place of birth, missed 75% of the time": { relations: ["P19"], rate: 0.75 },
  "place of birth, citizenship and place of death, 60%": { relations: ["P19", "P27", "P20"], rate: 0.6 },
};

/** The obvious rule, for comparison: some relation's Wilson interval lies under the overall accuracy. */
function plainRuleClaims(outcomes: Outcome[]): boolean {
  const correct = (own: Outcome[]): number => own.filter((outcome) => !isMiss(outcome)).length;
  const overall = correct(outcomes) / outcomes.length;
  const relations = [...groupBy(outcomes, ({ relation }) => relation).values()];
  return relations.some((own) => wilson(correct(own), own.length)!.high < overall);
}

async function hunt(planner: Planner, target: Target, strategy: string, seed: number): Promise<Outcome[]> {
  const chance = (key: string): number => new Random(strategy, seed, key).next();
  const settings = { graph: "codex-s", ...SIZE, strategy, seed };
  const rounds = await planner.play(settings, (question) => verdictOf(target(question, chance)));
  return rounds
    .flatMap(({ records }) => records)
    .map((record) => {
      const { round, slot, question } = record;
      return { round, slot, subject: question!.facts[0]!.subject, ...traitsOf(record) };
    });
}

export async function run(dataFolder: string): Promise<void> {
  const planner = await openPlanner();
  await planner.importFolder("codex-s", join(dataFolder, "graphs", "codex-s"));
  const table: Record<string, Record<string, number>> = {};
  for (let seed = 0; seed < SEEDS; seed++) {
    for (const strategy of STRATEGIES) {
      const add = (row: string, amount: number | boolean): void => {
        table[row] ??= {};
        addCount(table[row], strategy, Number(amount));
      };
      for (const [name, target] of Object.entries(NOISE)) {
        const outcomes = await hunt(planner, target, strategy, seed);
        add(`noise, ${name}: hunts that claim a weak spot`, findWeakSpots(outcomes).spots.length > 0);
        add(`noise, ${name}: the same by plain intervals`, plainRuleClaims(outcomes));
      }
      for (const [name, { relations, rate }] of Object.entries(PLANTED)) {
        const target: Target = ({ id, facts }, chance) =>
          chance(id) < (relations.includes(facts.at(-1)!.relation) ? rate : ERROR_RATE);
        const { spots } = findWeakSpots(await hunt(planner, target, strategy, seed));
        const named = spots.filter(({ kind }) => kind === WeakSpotKind.RELATION);
        const found = named.filter(({ id }) => relations.includes(id)).length;
        add(`${name}: found, of ${SEEDS * relations.length}`, found);
        add(`${name}: other relations named`, named.length - found);
      }
    }
  }
  console.log(
    `${SEEDS} hunts of ${SIZE.rounds} rounds of ${SIZE.questions} in each cell. At most 5% may claim one on noise.`,
  );
  console.table(table);
  await planner.close();
}
