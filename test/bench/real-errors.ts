// Whole hunts of a simulated strong model that knows more than its graph: how many findings are real, and at what cost.
import { join } from "node:path";
import { errorRateOf } from "../../apps/console/real-errors.ts";
import { importPath } from "../../apps/runtime/graphs/find.ts";
import { addCount } from "../../libs/collections.ts";
import { recordJson } from "../../libs/domain/record-json.ts";
import { Authority } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { runHunt, withTargets } from "../support/hunting.ts";
import { type Asked, type Ignorance, World } from "../support/simulated-world.ts";

/** The constants of `learned` were chosen on seeds from 100 up. */
const FIRST_SEED = Number(process.env.BENCH_FIRST_SEED ?? 1);
const SEEDS = Number(process.env.BENCH_SEEDS ?? 10);
const SIZE = { rounds: 4, questions: 100 };
const ONE_SUBJECT_IN = 10;

const STRONG: Ignorance = { base: -2.6, relations: 1, subjects: 0.7, fame: -0.5 };
/** The search's prior, that little-known subjects are missed more, is false of this one. */
const BLIND_TO_FAME: Ignorance = { ...STRONG, base: -4, fame: 0 };

const CASES = [
  { name: "own", graph: "own", ignorance: STRONG, strategies: ["random", "learned", "paper"] },
  { name: "public", graph: "public", ignorance: STRONG, strategies: ["random", "learned", "paper"] },
  { name: "own, blind to fame", graph: "own", ignorance: BLIND_TO_FAME, strategies: ["random", "learned"] },
];

function figuresOf(counts: Record<string, number>): Record<string, string | number> {
  const share = (part: string, whole: string, scale = 100): string =>
    ((scale * (counts[part] ?? 0)) / counts[whole]!).toFixed(1);
  return {
    findings: counts.incorrect!,
    "% real": share("real incorrect", "incorrect"),
    "real errors made": counts.real!,
    "% found": share("real incorrect", "real"),
    "% disputed": share("real disputed", "real"),
    "% excused": share("real correct", "real"),
    calls: counts.calls!,
    "found per 1,000 calls": share("real incorrect", "calls", 1000),
  };
}

export async function run(dataFolder: string): Promise<void> {
  const world = new World(join(dataFolder, "graphs", "wikidata-large"));
  let answer: (question: Asked) => string;
  const application = async ({ question }: { question: object }): Promise<string> => answer(question as Asked);
  const table: Record<string, object> = {};
  await withTargets({ strong: { kind: "module", path: "strong", application, concurrency: 64 } }, async (api) => {
    await importPath(api, world.writeGraph(ONE_SUBJECT_IN, 0), "own", {}, Authority.OWN);
    await importPath(api, world.writeGraph(ONE_SUBJECT_IN, 0.02), "public", {}, Authority.PUBLIC);
    for (const { name, graph, ignorance, strategies } of CASES) {
      for (const strategy of strategies) {
        const row = `${name}: ${strategy}`;
        if (!new RegExp(process.env.BENCH_ROWS ?? "").test(row)) continue;
        const counts: Record<string, number> = {};
        for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
          answer = world.target(seed, ignorance);
          const { id, rounds } = await runHunt(api, { ...SIZE, graph, target: "strong", strategy, seed });
          for (const record of rounds.flatMap(({ records }) => records)) {
            const line = recordJson(record) as unknown as Asked & { reply: string; verdict: string };
            const real = world.isRealError(line, line.reply) ? ["real", `real ${line.verdict}`] : [];
            for (const key of [line.verdict, ...real]) addCount(counts, key);
          }
          addCount(counts, "calls", errorRateOf((await api.hunts.getSummary({ huntId: id })).summary!)!.paidCalls);
        }
        table[row] = figuresOf(counts);
        console.error(row, JSON.stringify(table[row]));
      }
    }
  });
  console.log(`${SEEDS} hunts of ${SIZE.rounds} rounds of ${SIZE.questions} in each row.`);
  console.table(table);
}
