// The cascade on public data: its row of the paper's table 8, its reading of letters, and its speed.
import { hash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { gunzipSync } from "node:zlib";
import { create } from "@bufbuild/protobuf";
import { LetterScores, Scores } from "../../apps/cli/output/scores.ts";
import { sum } from "../../libs/collections.ts";
import { isGraded } from "../../libs/domain/record.ts";
import { questionTypes } from "../../libs/domain/words.ts";
import { DEFAULT_SENTENCE_MODEL, type Embedder, loadSentenceEmbedder } from "../../libs/models/sentence-embedder.ts";
import {
  JudgeSettingsSchema,
  QuestionSchema,
  ReplySchema,
  type Verdict,
  VerdictKind,
} from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { type Exchange, Judge, type Ports } from "../../services/judge/judge.ts";
import { readSettings } from "../../services/judge/settings.ts";

const SPLITS = 10;
const THRESHOLDS = Array.from({ length: 19 }, (_, i) => (i + 1) / 20);
const CACHE = join(tmpdir(), "halluhunter-bench-embeddings.jsonl");

export interface Row {
  question: string;
  response: string;
  gold?: string[];
  former?: string[];
  options?: string[];
  type?: string;
  correct: boolean;
  chosen: string;
}

export type Judged = Row & { verdict: Verdict };

export const readSet = (data: string, name: string): Row[] =>
  gunzipSync(readFileSync(join(data, "judge", `${name}.jsonl.gz`)))
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const isShort = ({ response }: Row): boolean => response.trim().split(/\s+/).length <= 5;
export const inFirstHalf = ({ question }: Row, split = ""): boolean =>
  hash("sha256", split + question, "buffer")[0]! % 2 === 0;

/** Embedding every reply takes minutes, so the vectors are kept between runs. */
export function cached(embedder: Embedder): Embedder {
  const lines = existsSync(CACHE) ? readFileSync(CACHE, "utf8").trim().split("\n") : [];
  const known = new Map(lines.map((line) => JSON.parse(line) as [string, string]));
  return {
    ...embedder,
    async embed(given) {
      const texts = given.map((text) => text.replace(/\s+/g, " "));
      const missing = texts.filter((text) => !known.has(text));
      for (const [i, vector] of (await embedder.embed(missing)).entries()) {
        known.set(missing[i]!, Buffer.from(vector.buffer).toString("base64"));
        appendFileSync(CACHE, `${JSON.stringify([missing[i], known.get(missing[i]!)])}\n`);
      }
      return texts.map((text) => new Float32Array(new Uint8Array(Buffer.from(known.get(text)!, "base64")).buffer));
    },
  };
}

function casesOf(rows: Row[]): Exchange[] {
  return rows.map(({ question: text, response, gold = [], former = [], options = [], type: word }) => {
    const [expected = "", ...aliases] = gold.map((each) => each.trim());
    const type = questionTypes.parse(word ?? (options.length > 0 ? "mc" : "wh"))!;
    return {
      question: create(QuestionSchema, { type, text, expected, aliases, former, options }),
      reply: create(ReplySchema, { text: response }),
    };
  });
}

async function verdictsOf(embedder: Embedder, cases: Exchange[], method: string): Promise<unknown[]> {
  const judge = new Judge({ embedder: async () => embedder } as Ports);
  const started = await judge.start(cases, readSettings(create(JudgeSettingsSchema, { method })));
  return started.map(({ verdict }) => verdict);
}

export async function judgeAll(embedder: Embedder, rows: Row[], method: string): Promise<Judged[]> {
  const verdicts = await verdictsOf(embedder, casesOf(rows), method);
  return rows.map((row, i) => ({ ...row, verdict: verdicts[i] as Verdict }));
}

/** With a threshold, the verdicts that rest on a similarity are given anew. */
function score(rows: Judged[], threshold?: number): Scores {
  const scores = new Scores();
  for (const { verdict, correct } of rows) {
    const moved = threshold !== undefined && verdict.reason.startsWith("similarity ");
    const right = moved && Number(verdict.reason.split(" ")[1]) >= threshold;
    scores.add(moved ? (right ? VerdictKind.CORRECT : VerdictKind.INCORRECT) : verdict.kind, correct);
  }
  return scores;
}

function meanOf(all: Scores[]): string {
  const mean = (figure: "precision" | "recall" | "f1"): number =>
    sum(all.map((each) => each[figure] ?? 0)) / all.length;
  return [mean("precision"), mean("recall"), mean("f1")].map((value) => value.toFixed(1)).join(" / ");
}

/** Each split tunes the threshold on half of the questions, unless it is `fixed`, and scores the rest. */
export function overSplits(rows: Judged[], fixed?: number): string {
  const splits = Array.from({ length: SPLITS }, (_, split) => {
    const tuning = new Set(rows.filter((row) => inFirstHalf(row, String(split))));
    const f1 = (threshold: number): number => score([...tuning], threshold).f1 ?? 0;
    const scored = fixed === undefined ? THRESHOLDS.map(f1) : [];
    const threshold = fixed ?? THRESHOLDS[scored.indexOf(Math.max(...scored))]!;
    return {
      threshold,
      scores: score(
        rows.filter((row) => !tuning.has(row)),
        threshold,
      ),
    };
  });
  const median = splits.map(({ threshold }) => threshold).sort()[SPLITS / 2];
  return `${meanOf(splits.map(({ scores }) => scores))} at ${median}`;
}

async function speed(embedder: Embedder, rows: Row[]): Promise<void> {
  const cases = casesOf(rows);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  delay.enable();
  await verdictsOf(embedder, cases, "cascade");
  delay.disable();
  const { user, system } = process.cpuUsage(cpu);
  const [wall, used] = [(performance.now() - started) / 1e3, (user + system) / 1e6];
  console.log(
    `Cascade, cold cache: ${Math.round(rows.length / wall)} short replies a second, ${Math.round(rows.length / used)} ` +
      `a CPU-second; the event loop stood for at most ${Math.round(delay.max / 1e6)} ms.`,
  );
}

export const HEADING = `evouna-nq, precision / recall / F1, mean of ${SPLITS} splits: up to five words | all`;

export const shortAndAll = (rows: Judged[], figures: (some: Judged[]) => string): string =>
  `${figures(rows.filter(isShort))} | ${figures(rows)}`;

export async function run(data: string): Promise<void> {
  const model = await loadSentenceEmbedder(DEFAULT_SENTENCE_MODEL, {});
  const evouna = readSet(data, "evouna-nq");
  await speed(model, evouna.filter(isShort));

  const embedder = cached(model);
  const rows = await judgeAll(embedder, evouna, "cascade");
  console.log(`${HEADING}\ncascade: ${shortAndAll(rows, overSplits)}`);
  const strict = rows.map((row) =>
    isGraded(row.verdict.kind) ? row : { ...row, verdict: { ...row.verdict, kind: VerdictKind.INCORRECT } },
  );
  console.log(`cascade, ungraded as errors: ${shortAndAll(strict, overSplits)}`);
  // The rules were written with the first half's errors in view.
  const unseen = rows.filter((row) => !inFirstHalf(row));
  console.log(`cascade, defaults, unseen half: ${shortAndAll(unseen, (some) => meanOf([score(some)]))}`);
  for (const doubtful of [false, true]) {
    const findings = unseen.filter(
      ({ verdict }) => verdict.kind === VerdictKind.INCORRECT && verdict.doubtful === doubtful,
    );
    const precision = score(findings).precision?.toFixed(1);
    console.log(
      `${findings.length} ${doubtful ? "doubtful" : "sure"} findings of the unseen half: precision ${precision}`,
    );
  }
  console.log(`efficientqa, cascade: ${score(await judgeAll(embedder, readSet(data, "efficientqa"), "cascade"))}`);
  const letters = new LetterScores();
  for (const row of await judgeAll(embedder, readSet(data, "mc-replies"), "cascade"))
    letters.add(row.verdict.choice, row.chosen);
  console.log(`mc-replies: ${letters}`);
  await model.close();
}
