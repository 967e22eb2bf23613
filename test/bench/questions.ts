// How fair the questions made from a small graph are by a larger one, whether options can be guessed, and the speed.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { surveyText } from "../../apps/cli/output/survey.ts";
import { type Api, withApi } from "../../apps/runtime/connect.ts";
import { findGraph } from "../../apps/runtime/graphs/find.ts";
import { getOrAdd } from "../../libs/collections.ts";
import { hasCode } from "../../libs/errors.ts";
import { Ask, type Question, QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Fairness } from "../../libs/proto/halluhunter/common/v1/settings_pb.ts";
import { Random } from "../../libs/random.ts";
import { scratch } from "../support/processes.ts";

const { YES_NO, MC, WH } = QuestionType;
const percent = (part: number, whole: number): string =>
  `${((100 * part) / Math.max(whole, 1)).toFixed(2)}% of ${whole}`;

function readTriples(path: string): string[][] {
  const bytes = readFileSync(path);
  return String(path.endsWith(".gz") ? gunzipSync(bytes) : bytes)
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));
}

async function make(api: Api, settings: object): Promise<Question[]> {
  const made: Question[] = [];
  try {
    for await (const { questions } of api.hunts.previewQuestions({ settings })) made.push(...questions);
  } catch (error) {
    if (!hasCode(error, "failed_precondition")) throw error;
  }
  return made;
}

/** A copy of a graph's folder that keeps one value of each (subject, relation) pair. */
function thin(folder: string, triples: string[][]): string {
  const thinned = join(scratch(), "thinned");
  mkdirSync(thinned);
  for (const file of ["entities.tsv.gz", "relations.tsv", "types.tsv"])
    copyFileSync(join(folder, file), join(thinned, file));
  const pairs = new Map(
    new Random("thin").shuffle([...triples]).map((triple) => [`${triple[0]} ${triple[1]}`, triple.join("\t")]),
  );
  writeFileSync(join(thinned, "triples.tsv"), ["subject\trelation\tobject", ...pairs.values()].join("\n"));
  return thinned;
}

async function fairness(api: Api, graph: string, larger: string[][]): Promise<void> {
  const answers = new Map<string, Set<string>>();
  for (const [subject, relation, object] of larger) {
    getOrAdd(answers, `${Ask.OBJECT} ${subject} ${relation}`, () => new Set()).add(object!);
    getOrAdd(answers, `${Ask.SUBJECT} ${object} ${relation}`, () => new Set()).add(subject!);
  }
  const truths = ({ ask, facts: [fact] }: Question): Set<string> =>
    answers.get(`${ask} ${ask === Ask.OBJECT ? fact!.subject : fact!.object} ${fact!.relation}`) ?? new Set();
  for (const level of [Fairness.STANDARD, Fairness.LENIENT]) {
    for (const ask of [Ask.OBJECT, Ask.SUBJECT]) {
      const settings = { graph, ask: [ask], questions: 10_000, questionSettings: { fairness: level } };
      const wh = await make(api, { ...settings, types: [WH] });
      const shown = (await make(api, { ...settings, types: [YES_NO, MC] })).flatMap((question) => {
        const wrong = question.candidates.filter(
          (id) => id !== question.facts[0]![ask === Ask.OBJECT ? "object" : "subject"],
        );
        return wrong.map((id) => truths(question).has(id));
      });
      console.log(
        `${graph}, ${Fairness[level]!.toLowerCase()}, asking for the ${Ask[ask]!.toLowerCase()}: a second answer in ` +
          `${percent(wh.filter((question) => truths(question).size > 1).length, wh.length)} WH questions; ` +
          `true are ${percent(shown.filter(Boolean).length, shown.length)} false statements and distractors`,
      );
    }
  }
}

/** Each guesser splits its vote evenly among options that tie. */
async function guessers(api: Api, graph: string, triples: string[][]): Promise<void> {
  const counts = new Map<string, number>();
  for (const [, relation, object] of triples) {
    for (const key of [`${relation} ${object}`, object!]) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const questions = await make(api, { graph, types: [MC], questions: 5000 });
  const inRelation = ({ facts, candidates }: Question): number[] =>
    candidates.map((id) => counts.get(`${facts[0]!.relation} ${id}`) ?? 0);
  const scores = Object.entries({
    commonest: inRelation,
    rarest: (question: Question) => inRelation(question).map((count) => -count),
    "commonest in the graph": ({ candidates }: Question) => candidates.map((id) => counts.get(id) ?? 0),
    "longest label": ({ options }: Question) => options.map(({ length }) => length),
  }).map(([name, rate]) => {
    let right = 0;
    for (const question of questions) {
      const rates = rate(question);
      const best = Math.max(...rates);
      if (rates["ABCD".indexOf(question.expected)] === best) right += 1 / rates.filter((each) => each === best).length;
    }
    return `${name} ${((100 * right) / questions.length).toFixed(1)}%`;
  });
  console.log(`Guessing among the options of ${questions.length} questions on ${graph}: ${scores.join(", ")}`);
}

async function chains(api: Api, hops: number): Promise<void> {
  const made = await make(api, { graph: "wikidata-large", hops: [hops], questions: 600 });
  const share = (count: (labels: string[]) => boolean): string =>
    percent(made.filter(({ facts }) => count(facts.map(({ relationLabel }) => relationLabel))).length, made.length);
  console.log(
    `Chains of ${hops} hops: through a country ${share((labels) => labels.slice(0, -1).some((label) => label.startsWith("country")))}, ` +
      `to a continent ${share((labels) => labels.includes("continent"))}`,
  );
}

async function speed(api: Api, hops: number, questions: number): Promise<void> {
  const timed = async (seed: number): Promise<string> => {
    const started = performance.now();
    const { length } = await make(api, { graph: "wikidata-large", hops: [hops], questions, seed });
    return ((1000 * length) / (performance.now() - started)).toFixed(0);
  };
  console.log(
    `${questions} questions of ${hops} hop(s), all types: ${await timed(1)} a second at first, then ${await timed(2)}`,
  );
}

export async function run(dataFolder: string): Promise<void> {
  const folder = (name: string): string => join(dataFolder, "graphs", name);
  const large = readTriples(join(folder("wikidata-large"), "triples.tsv.gz"));
  await withApi({ "data-dir": scratch(), flags: {} }, { needs: ["kg", "question-gen", "evaluator"] }, async (api) => {
    for (const name of ["codex-s", "wikidata-large"]) await findGraph(api, folder(name));
    await speed(api, 1, 30_000);
    await speed(api, 2, 6000);
    for (const hops of [2, 3, 4]) await chains(api, hops);
    await findGraph(api, thin(folder("wikidata-large"), large));
    for (const graph of ["codex-s", "thinned"]) await fairness(api, graph, large);
    await guessers(api, "codex-s", readTriples(join(folder("codex-s"), "triples.tsv")));
    await guessers(api, "wikidata-large", large);
    console.log(surveyText(await api.questions.surveyGraph({ graph: "codex-s", facts: 100_000 })));
  });
}
