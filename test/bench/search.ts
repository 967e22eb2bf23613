// How many errors each strategy finds in recorded replies, what Algorithm 1's constants change, and that none gains on noise.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { findGraph } from "../../apps/runtime/graphs/find.ts";
import { groupBy } from "../../libs/collections.ts";
import { chainKey } from "../../libs/domain/question.ts";
import {
  type Question,
  QuestionType,
  type Record,
  type Verdict,
  VerdictKind,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Random } from "../../libs/random.ts";
import {
  errorRate,
  figuresOf,
  isFinding,
  laterRecords,
  mean,
  type Rounds,
  runHunt,
  withTargets,
} from "../support/hunting.ts";
import { openPlanner, type Planner, type Settings, verdictOf } from "../support/planner.ts";
import { type Recorded, readRecorded } from "../support/recorded.ts";
import { strategyChart } from "../support/strategy-chart.ts";

/** The constants of `learned` were chosen on other seeds. */
const SEEDS = [1, 2, 3, 4, 5];
const STRATEGIES = ["random", "paper", "learned"];
const SIZE = { types: [QuestionType.WH], rounds: 6, questions: 200 };
const CHART = new URL("../../docs/search.svg", import.meta.url);

type Judge = (question: Question) => Verdict;
type Hunts = Map<string, Rounds[]>;

async function eachSeed(hunt: (seed: number) => Promise<Rounds>, seeds = SEEDS): Promise<Rounds[]> {
  const hunts: Rounds[] = [];
  for (const seed of seeds) hunts.push(await hunt(seed));
  return hunts;
}

function show(title: string, hunts: Hunts): void {
  console.log(`\n${title}`);
  console.table(Object.fromEntries([...hunts].map(([name, each]) => [name, figuresOf(each)])));
}

/** Hunts through every service, with the real judge. One more asks every fair question, to learn its verdict. */
function huntRecorded({ folder, module }: Recorded): Promise<{ hunts: Hunts; all: Record[] }> {
  return withTargets({ replay: { kind: "module", path: module, concurrency: 64 } }, async (api) => {
    const settings = {
      ...SIZE,
      graph: (await findGraph(api, folder)).name,
      target: "replay",
      judge: { noAppeal: true },
    };
    const hunts: Hunts = new Map();
    for (const strategy of STRATEGIES) {
      hunts.set(strategy, await eachSeed(async (seed) => (await runHunt(api, { ...settings, strategy, seed })).rounds));
    }
    const { rounds } = await runHunt(api, { ...settings, rounds: 1, questions: 20_000 });
    return { hunts, all: rounds[0]!.records };
  });
}

/** After a hunt's round 0, asks the facts whose two ends have the fewest facts. */
async function rarestFirst(
  [first]: Rounds,
  all: Record[],
  { recordings }: Recorded,
  planner: Planner,
  graph: string,
): Promise<Rounds> {
  const endsOf = ({ question }: Record): string[] =>
    question!.facts.flatMap(({ subject, object }) => [subject, object]);
  const degrees = groupBy(
    recordings.flatMap(({ subject, object }) => [subject, object]),
    (id) => id,
  );
  const fame = (record: Record): number => endsOf(record).reduce((total, id) => total + degrees.get(id)!.length, 0);
  const asked = new Set(first!.records.map(({ question }) => question!.id));
  const rest = new Random(...asked)
    .shuffle(all.filter(({ question }) => !asked.has(question!.id)))
    .sort((a, b) => fame(a) - fame(b));
  const rounds = [first!];
  for (let round = 1; round < SIZE.rounds; round++) {
    const records = rest.splice(0, SIZE.questions);
    const entities = [...rounds.flatMap((each) => each.records), ...records].flatMap(endsOf);
    rounds.push({ records, coverage: (await planner.peers.search.measureCoverage({ graph, entities })).coverage });
  }
  return rounds;
}

async function compare(file: string, graph: string, planner: Planner): Promise<{ hunts: Hunts; judge: Judge }> {
  const recorded = readRecorded(file);
  const { hunts, all } = await huntRecorded(recorded);
  await planner.importFolder(graph, recorded.folder);
  const rarest: Rounds[] = [];
  for (const rounds of hunts.get("random")!) rarest.push(await rarestFirst(rounds, all, recorded, planner, graph));
  hunts.set("rarest first", rarest);
  show(`${graph}: ${all.length} of ${recorded.recordings.length} facts give a fair WH question`, hunts);

  const ratio = (count: (rounds: Rounds) => number): string =>
    (mean(hunts.get("learned")!.map(count)) / mean(hunts.get("paper")!.map(count))).toFixed(2);
  const everyRound = (rounds: Rounds): number => errorRate(rounds.flatMap(({ records }) => records));
  console.log(
    `learned / paper: ${ratio((rounds) => errorRate(laterRecords(rounds)))} after round 0, ${ratio(everyRound)} in all`,
  );
  const doubts = [...hunts].map(([name, each]) => {
    const findings = each.flatMap(laterRecords).filter(isFinding);
    return `${name} ${mean(findings.map(({ verdict }) => Number(verdict!.doubtful))).toFixed(3)}`;
  });
  console.log(`Share of findings that are doubtful: ${doubts.join(", ")}`);

  // The rest needs the planner alone, given that it asks just what a whole hunt does.
  const verdicts = new Map(all.map(({ question, verdict }) => [chainKey(question!.facts), verdict!]));
  const judge: Judge = ({ facts }) => verdicts.get(chainKey(facts))!;
  const ids = (rounds: Rounds): string[] => laterRecords(rounds).map(({ question }) => question!.id);
  const planned = await planner.play({ ...SIZE, graph, seed: SEEDS[0]! }, judge);
  if (!isDeepStrictEqual(ids(planned), ids(hunts.get("learned")![0]!)))
    throw new Error("The planner and the hunt differ.");
  return { hunts, judge };
}

/** The paper's tables 10 and 11. */
async function sensitivity(planner: Planner, settings: Settings, judge: Judge): Promise<void> {
  const rows: { [name: string]: object } = {};
  for (const [lowAccuracy, explore] of [
    [0.3, 0.2],
    [0.4, 0.2],
    [0.5, 0.2],
    [0.4, 0.1],
    [0.4, 0.3],
  ] as const) {
    const hunts = await eachSeed((seed) =>
      planner.play({ ...settings, strategy: "paper", seed, paper: { lowAccuracy, explore } }, judge),
    );
    const accuracy = (round: number): string =>
      mean(
        hunts
          .flatMap((rounds) => rounds[round]!.records)
          .map(({ verdict }) => Number(verdict!.kind === VerdictKind.CORRECT)),
      ).toFixed(3);
    rows[`a ${lowAccuracy}, e ${explore}`] = {
      "accuracy by round": hunts[0]!.map((_, round) => accuracy(round)).join(" "),
      ...figuresOf(hunts),
    };
  }
  console.log("\nAlgorithm 1's constants");
  console.table(rows);
}

/** Short hunts, one after another, each with the records of those before it. */
async function nightly(planner: Planner, settings: Settings, judge: Judge): Promise<void> {
  const nights: Hunts = new Map([1, 2, 3, 4].map((night) => [`night ${night}`, []]));
  for (const seed of SEEDS) {
    const earlier: Record[] = [];
    for (const hunts of nights.values()) {
      hunts.push(await planner.play({ ...settings, rounds: 3, questions: 40, seed }, judge, earlier));
      earlier.push(...hunts.at(-1)!.flatMap(({ records }) => records));
    }
  }
  show("Three rounds of 40 a night", nights);
}

async function noise(planner: Planner, graph: string): Promise<void> {
  const hunts: Hunts = new Map();
  for (const strategy of STRATEGIES) {
    const play = (seed: number): Promise<Rounds> =>
      planner.play({ ...SIZE, types: [], graph, strategy, seed }, ({ id }) =>
        verdictOf(new Random(id, seed).next() < 0.3),
      );
    hunts.set(strategy, await eachSeed(play));
  }
  show("Every type, on a target that is wrong 30% of the time at random", hunts);
}

export async function run(dataFolder: string): Promise<void> {
  const planner = await openPlanner();
  const file = (name: string): string => join(dataFolder, "recorded", `${name}.jsonl.gz`);
  const { hunts, judge } = await compare(file("llama-3.1-8b"), "llama", planner);
  writeFileSync(CHART, strategyChart(hunts));
  await compare(file("songs-llama-3-8b"), "songs", planner);
  await sensitivity(planner, { ...SIZE, graph: "llama" }, judge);
  await nightly(planner, { ...SIZE, graph: "llama" }, judge);
  await noise(planner, "llama");
  await planner.close();
}
