// How many of DyKnow's outdated replies get the cause `stale`, and how many of its other replies do.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../libs/collections.ts";
import { DEFAULT_SENTENCE_MODEL, loadSentenceEmbedder } from "../../libs/models/sentence-embedder.ts";
import { Cause } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { inFirstHalf, type Judged, judgeAll, type Row } from "./judge.ts";

interface Fact {
  question: string;
  answers: { value: string; end?: string }[];
  replies: { question: string; response: string; truth: string }[];
}

type Labelled = Judged & { truth: string; half: string };

export async function run(data: string): Promise<void> {
  const lines = readFileSync(join(data, "outdated", "dyknow.jsonl"), "utf8")
    .trim()
    .split("\n");
  const rows = lines.flatMap((line) => {
    const fact = JSON.parse(line) as Fact;
    const gold = fact.answers.flatMap(({ value, end }) => (end ? [] : value));
    const former = fact.answers.flatMap(({ value }) => (gold.includes(value) ? [] : value));
    // The halves share no fact.
    const half = inFirstHalf(fact as unknown as Row) ? "tuning" : "test";
    return gold.length > 0 ? fact.replies.map((reply) => ({ ...reply, gold, former, half })) : [];
  });
  const embedder = await loadSentenceEmbedder(DEFAULT_SENTENCE_MODEL, {});
  const judged = (await judgeAll(embedder, rows as unknown as Row[], "cascade")) as Labelled[];
  await embedder.close();
  const isStale = ({ verdict }: Labelled): boolean => verdict.cause === Cause.STALE;
  for (const [name, some] of [...groupBy(judged, ({ half, truth }) => `${half} half, ${truth}`)].sort())
    console.log(`${name}: ${some.filter(isStale).length} of ${some.length} are stale`);
  for (const row of judged.filter((each) => each.half === "tuning" && isStale(each) !== (each.truth === "outdated")))
    console.log(
      `  labelled ${row.truth}: ${row.question} ${JSON.stringify(row.response)} (${row.verdict.causeDetail?.former ?? row.verdict.reason}; now ${row.gold})`,
    );
}
