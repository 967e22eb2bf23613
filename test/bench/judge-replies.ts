// The judge on long replies: how many findings are real, how reliable `confidence` is, and the time that a reply takes.
// With WRITE_RATES=1 it also writes the rates of the tuning half to services/judge/rates.json.
import { writeFileSync } from "node:fs";
import { Scores } from "../../apps/cli/output/scores.ts";
import { chunks, groupBy, sum } from "../../libs/collections.ts";
import { isGraded } from "../../libs/domain/record.ts";
import { verdictKinds } from "../../libs/domain/words.ts";
import { DEFAULT_SENTENCE_MODEL, type Embedder, loadSentenceEmbedder } from "../../libs/models/sentence-embedder.ts";
import { VerdictKind } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { ruleOf } from "../../services/judge/steps/confidence.ts";
import { cached, inFirstHalf, isShort, type Judged, judgeAll, type Row, readSet } from "./judge.ts";

/** `truth` tells a wrong answer from a declined one. Sets without it call both not `correct`. */
type Labelled = Judged & { truth?: string; short_gold?: boolean };

/** A rule with fewer verdicts than this keeps the confidence that its code gives it. */
const LEAST_VERDICTS = 15;
const ROUNDS = 5;
const BATCH = 20;
const BANDS = [0, 0.7, 0.8, 0.9, 0.95, 1.01];

const share = (some: unknown[], all: unknown[]): string => `${((100 * some.length) / all.length).toFixed(1)}%`;
const isLong = ({ response }: Row): boolean => response.trim().split(/\s+/).length > 12;
const isWrong = ({ truth, correct }: Labelled): boolean => (truth ? truth === "incorrect" : !correct);
const isFinding = ({ verdict }: Labelled): boolean => verdict.kind === VerdictKind.INCORRECT;
const agrees = ({ verdict: { kind }, truth, correct }: Labelled): boolean =>
  truth ? verdictKinds.word(kind) === truth : (kind === VerdictKind.CORRECT) === correct;

function figures(rows: Labelled[]): string {
  const real = rows.filter(isFinding).filter(isWrong);
  const scores = new Scores();
  for (const { verdict, truth, correct } of rows) scores.add(verdict.kind, truth ? truth === "correct" : correct);
  return [
    `${rows.length} replies`,
    `findings real ${share(real, rows.filter(isFinding))}`,
    `errors found ${share(real, rows.filter(isWrong))}`,
    `with declining as an error ${scores.precision?.toFixed(1)}% and ${scores.recall?.toFixed(1)}%`,
    `ungraded ${share(
      rows.filter(({ verdict }) => !isGraded(verdict.kind)),
      rows,
    )}`,
    `doubtful ${share(
      rows.filter(({ verdict }) => verdict.doubtful),
      rows,
    )}`,
  ].join(", ");
}

function writeRates(rows: Labelled[]): void {
  const rates = [...groupBy(rows, ({ verdict, response }) => ruleOf(verdict, response))]
    .filter(([, some]) => some.length >= LEAST_VERDICTS)
    // Laplace's rule of succession, so that no rate is 0 or 1.
    .map(([rule, some]) => [
      rule,
      Math.min(Math.round((100 * (some.filter(agrees).length + 1)) / (some.length + 2)) / 100, 0.99),
    ]);
  const file = new URL("../../services/judge/rates.json", import.meta.url);
  writeFileSync(file, `${JSON.stringify(Object.fromEntries(rates.sort()), null, 2)}\n`);
}

function reliability(rows: Labelled[]): void {
  for (const [i, from] of BANDS.slice(0, -1).entries()) {
    const some = rows.filter(({ verdict: { confidence } }) => confidence! >= from && confidence! < BANDS[i + 1]!);
    const mean = sum(some.map(({ verdict }) => verdict.confidence!)) / some.length;
    console.log(
      `confidence from ${from}: ${some.length} verdicts, mean ${mean.toFixed(2)}, right ${share(some.filter(agrees), some)}`,
    );
  }
}

/** Real replies that are judged by rule, cut or repeated to each size. The time is the median of several rounds. */
async function speed(embedder: Embedder, name: string, rows: Labelled[]): Promise<void> {
  const byRule = rows.filter(({ verdict, response }) => verdict.step === "value" && response.length > 300);
  for (const [size, count] of [
    [2000, 200],
    [20_000, 20],
    [200_000, 4],
  ] as const) {
    const sized = byRule
      .slice(0, count)
      .map((row) => ({ ...row, response: row.response.padEnd(size, `\n${row.response}`).slice(0, size) }));
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const before = process.cpuUsage();
      for (const batch of chunks(sized, BATCH)) await judgeAll(embedder, batch, "cascade");
      times.push(process.cpuUsage(before).user / 1000 / sized.length);
    }
    console.log(
      `${name}, ${size / 1000} kB: ${times.sort((a, b) => a - b)[ROUNDS >> 1]!.toFixed(1)} ms of CPU a reply`,
    );
  }
}

export async function run(data: string): Promise<void> {
  const model = await loadSentenceEmbedder(DEFAULT_SENTENCE_MODEL, {});
  const embedder = cached(model);
  const judged = (name: string, keep: (row: Labelled) => unknown = () => true): Promise<Labelled[]> =>
    judgeAll(embedder, (readSet(data, name) as Labelled[]).filter(keep), "cascade");
  const evouna = await judged("evouna-nq");
  const sets = {
    financebench: await judged("financebench", (row) => row.short_gold),
    "evouna-nq, over twelve words": evouna.filter(isLong),
    "evouna-nq, up to five words": evouna.filter(isShort),
    "answer-matching": await judged("answer-matching", (row) => row.short_gold),
  };
  for (const [name, rows] of Object.entries(sets)) {
    console.log(`${name}, tuning half: ${figures(rows.filter((row) => inFirstHalf(row)))}`);
    console.log(`${name}, other half: ${figures(rows.filter((row) => !inFirstHalf(row)))}`);
  }
  const graded = [...evouna, ...sets.financebench, ...sets["answer-matching"]].filter(({ verdict }) =>
    isGraded(verdict.kind),
  );
  if (process.env.WRITE_RATES) writeRates(graded.filter((row) => inFirstHalf(row)));
  reliability(graded.filter((row) => !inFirstHalf(row)));
  await speed(embedder, "financebench", sets.financebench);
  await speed(embedder, "evouna-nq", evouna);
  await model.close();
}
