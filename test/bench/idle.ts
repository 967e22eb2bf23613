// The share of time that a hunt's call slots stand idle, between rounds and during appeals, when a reply takes 2 s.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../libs/random.ts";
import { MAIN } from "../support/cli.ts";
import { measure } from "../support/measuring.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const LATENCY_MS = 2000;
const CONCURRENCY = 8;
const ROUNDS = 6;
/** The first is the default. */
const QUESTIONS = [60, 120];
const ERROR_RATE = 0.15;

/** Whether a prompt names both ends of a fact. */
function truthOf(world: string): (prompt: string) => boolean {
  const rows = (name: string): string[][] =>
    readFileSync(join(world, `${name}.tsv`), "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split("\t"));
  const labels = new Map(rows("entities").map(([id, label]) => [id!, label!]));
  const facts = [
    ...rows("triples").map(([subject, , object]) => [labels.get(subject!), labels.get(object!)]),
    ...rows("literals").map(([subject, , , date]) => [labels.get(subject!), date!.slice(0, 4)]),
  ];
  return (prompt) => {
    const words = new Set(prompt.match(/\w+/g));
    return facts.some((ends) => ends.every((end) => words.has(end!)));
  };
}

async function idleShare(questions: number): Promise<string> {
  const folder = scratch();
  const world = writeWorld(folder, 2000);
  await measure(folder, [MAIN, "graph", "import", world, "--name=world", "--authority=public"]);
  const isTrue = truthOf(world);
  const provider = await new Provider().start();
  provider.latencyMs = LATENCY_MS;
  provider.respond = ({ prompt }) => ({
    content: isTrue(prompt) === new Random(prompt).below(100) >= 100 * ERROR_RATE ? "Yes" : "No",
  });
  const size = [`--rounds=${ROUNDS}`, `--questions=${questions}`, `--concurrency=${CONCURRENCY}`];
  await measure(folder, [MAIN, "hunt", "--graph=world", "--types=yes-no", "--seed=1", ...size, ...provider.flags]);
  await provider.stop();
  const { calls, mostInFlight } = provider;
  const ms = calls.at(-1)!.at + LATENCY_MS - calls[0]!.at;
  const idle = 1 - (calls.length * LATENCY_MS) / (CONCURRENCY * ms);
  const appeals = calls.length - ROUNDS * questions;
  return `${(100 * idle).toFixed(1)}% idle in ${Math.round(ms / 1000)} s; ${appeals} calls for appeals, at most ${mostInFlight} at once`;
}

export async function run(): Promise<void> {
  const shares = await Promise.all(QUESTIONS.map(idleShare));
  for (const [i, share] of shares.entries()) console.log(`${ROUNDS} rounds of ${QUESTIONS[i]}: ${share}`);
}
