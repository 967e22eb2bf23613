// How often a hunt claims a weak spot that is not there, and how often it finds one that is.
import { join } from "node:path";
import { groupBy } from "../../libs/collections.ts";
import { chainKey } from "../../libs/domain/question.ts";
import { type Question, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { WeakSpotKind } from "../../libs/proto/halluhunter/evaluator/v1/summary_pb.ts";
import { Random } from "../../libs/random.ts";
import { isMiss, type Outcome, traitsOf } from "../../services/evaluator/results/outcome.ts";
import { wilson } from "../../services/evaluator/results/statistics.ts";
import { findWeakSpots } from "../../services/evaluator/results/weak-spots.ts";
import { openPlanner, type Planner, verdictOf } from "../support/planner.ts";

const SIZE = { rounds: 6, questions: 120 };
const NOISY_HUNTS = 40;
const PLANTED_HUNTS = 20;
const STRATEGIES = ["random", "paper", "learned"];
const ERROR_RATE = 0.25;
/** "place of birth". */
const PLANTED = "P19";

/** Whether a target misses a question. `chance` gives a number from 0 to 1 that is fixed for its key. */
type Target = (question: Question, chance: (key: string) => number) => boolean;

const NOISE: Record<string, Target> = {
  "each question by itself": ({ id }, chance) => chance(id) < ERROR_RATE,
  "whole subjects unknown": ({ facts }, chance) => chance(facts[0]!.subject) < ERROR_RATE,
  "by fact, worse at WH, and always Yes": ({ type, expected, facts }, chance) =>
    type === QuestionType.YES_NO ? expected === "No" : chance(chainKey(facts)) < (type === QuestionType.WH ? 0.6 : 0.2),
};

const planted =
  (rate: number): Target =>
  ({ id, facts }, chance) =>
    chance(id) < (facts.at(-1)!.relation === PLANTED ? rate : ERROR_RATE);

/** The obvious rule, for comparison: some relation's Wilson interval lies under the overall accuracy. */
function plainRuleClaims(outcomes: Outcome[]): boolean {
  const correct = (own: Outcome[]): number => own.filter((outcome) => !isMiss(outcome)).length;
  const overall = correct(outcomes) / outcomes.length;
  const relations = [...groupBy(outcomes, ({ relation }) => relation).values()];
  return relations.some((own) => wilson(correct(own), own.length)!.high < overall);
}

/** For each strategy, the outcomes of `count` hunts. */
async function hunts(planner: Planner, target: Target, count: number): Promise<Outcome[][][]> {
  const played: Outcome[][][] = [];
  for (const strategy of STRATEGIES) {
    const own: Outcome[][] = [];
    for (let seed = 0; seed < count; seed++) {
      const chance = (key: string): number => new Random(strategy, seed, key).next();
      const settings = { graph: "codex-s", ...SIZE, strategy, seed };
      const rounds = await planner.play(settings, (question) => verdictOf(target(question, chance)));
      own.push(
        rounds
          .flatMap(({ records }) => records)
          .map((record) => ({
            ...{ round: record.round, slot: record.slot, subject: record.question!.facts[0]!.subject },
            ...traitsOf(record),
          })),
      );
    }
    played.push(own);
  }
  return played;
}

const counts = (played: Outcome[][][], holds: (outcomes: Outcome[]) => boolean): string =>
  played.map((own, i) => `${STRATEGIES[i]} ${own.filter(holds).length}/${own.length}`).join(", ");

export async function run(dataFolder: string): Promise<void> {
  const planner = await openPlanner();
  await planner.importFolder("codex-s", join(dataFolder, "graphs", "codex-s"));
  console.log(
    `Hunts of ${SIZE.rounds} rounds of ${SIZE.questions} that claim a weak spot, on noise (target: at most 5%):`,
  );
  for (const [name, target] of Object.entries(NOISE)) {
    const played = await hunts(planner, target, NOISY_HUNTS);
    console.log(`  ${name}: ${counts(played, (outcomes) => findWeakSpots(outcomes).spots.length > 0)}`);
    console.log(`    by plain Wilson intervals: ${counts(played, plainRuleClaims)}`);
  }
  console.log(`Hunts that find one relation that is missed more often than the others' ${100 * ERROR_RATE}%:`);
  for (const rate of [0.5, 0.75]) {
    const played = await hunts(planner, planted(rate), PLANTED_HUNTS);
    const finds = (outcomes: Outcome[]): boolean =>
      findWeakSpots(outcomes).spots.some(({ kind, id }) => kind === WeakSpotKind.RELATION && id === PLANTED);
    const share = played[0]!.flat().filter(({ relation }) => relation === PLANTED).length / played[0]!.flat().length;
    console.log(`  ${100 * rate}% missed, ${(100 * share).toFixed(1)}% of random questions: ${counts(played, finds)}`);
  }
  await planner.close();
}
