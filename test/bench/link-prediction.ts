// QuatE with the product's own settings on CoDEx-S, beside PyKEEN's if `python3` has it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { getOrAdd } from "../../libs/collections.ts";
import { floatsAt, newKernel, QUATERNIONS, VECTOR_BYTES, WIDTH } from "../../services/kg/embedding/kernel.ts";
import { trainQuatE, type Weights } from "../../services/kg/embedding/quate.ts";
import { installed, scratch, track } from "../support/processes.ts";

const SEEDS = [1, 2, 3];
const PYKEEN_SECONDS = 240;
const TOLERANCE = 0.01;

type Triple = [number, number, number];

interface Look {
  epoch: number;
  seconds: number;
  valid: number;
  test: number;
}

/** Each fact as a question for its object, and as one for its subject. The middle is a row of the relations' weights. */
const bothWays = (facts: Triple[]): Triple[] =>
  facts.flatMap(([subject, relation, object]): Triple[] => [
    [subject, 2 * relation, object],
    [object, 2 * relation + 1, subject],
  ]);

/** The true answer is ranked among all entities that are not known to be true too. A tie counts as half. */
function filteredMrr({ entities, relations }: Weights, asked: Triple[], known: Triple[]): number {
  const answers = new Map<string, Set<number>>();
  for (const [head, relation, tail] of bothWays(known))
    getOrAdd(answers, `${head} ${relation}`, () => new Set()).add(tail);
  const kernel = newKernel();
  const [entityRows, relationRows] = [entities, relations].map((weights) => {
    const address = kernel.allocate(weights.byteLength);
    floatsAt(kernel, address, weights.length).set(weights);
    return address;
  }) as [number, number];
  let sum = 0;
  for (const [head, relation, tail] of bothWays(asked)) {
    const scoreOf = (entity: number): number =>
      kernel.score(
        entityRows + head * VECTOR_BYTES,
        relationRows + relation * VECTOR_BYTES,
        entityRows + entity * VECTOR_BYTES,
      );
    const [truth, others] = [scoreOf(tail), answers.get(`${head} ${relation}`)!];
    let rank = 1;
    for (let entity = 0; entity < entities.length / WIDTH; entity++) {
      if (!others.has(entity)) rank += (Math.sign(scoreOf(entity) - truth) + 1) / 2;
    }
    sum += 1 / rank;
  }
  return sum / (2 * asked.length);
}

function ours(folder: string): { seconds: number; test: number }[] {
  const [entities, relations] = [new Map<string, number>(), new Map<string, number>()];
  const place = (names: Map<string, number>, name: string): number => getOrAdd(names, name, () => names.size);
  const read = (part: string): Triple[] =>
    readFileSync(join(folder, `${part}.txt`), "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split("\t").map((name, i) => place(i === 1 ? relations : entities, name)) as Triple);
  const [train, valid, test] = [read("train"), read("valid"), read("test")];
  const column = (i: number): Uint32Array => Uint32Array.from(train, (fact) => fact[i]!);
  const counts = { entityCount: entities.size, relationCount: relations.size };
  const set = { ...counts, subjects: column(0), predicates: column(1), objects: column(2) };
  return SEEDS.map((seed) => {
    const before = process.cpuUsage();
    const weights = trainQuatE(set, { seed });
    const { user, system } = process.cpuUsage(before);
    return { seconds: (user + system) / 1e6, test: filteredMrr(weights, test, [...train, ...valid, ...test]) };
  });
}

/** Prints each look as it comes. */
async function pykeen(folder: string): Promise<Look[]> {
  const script = fileURLToPath(new URL("pykeen/train.py", import.meta.url));
  const env = { ...process.env, OMP_NUM_THREADS: "1", PYSTOW_HOME: scratch() };
  const child = track(spawn("python3", [script, folder, `${QUATERNIONS}`, `${PYKEEN_SECONDS}`], { env }));
  const ended = Promise.all([once(child, "close"), text(child.stderr)]);
  const looks: Look[] = [];
  for await (const line of createInterface(child.stdout)) {
    looks.push(JSON.parse(line) as Look);
    const { epoch, seconds, valid, test } = looks.at(-1)!;
    const scores = `validation MRR ${valid.toFixed(3)}, test ${test.toFixed(3)}`;
    console.log(`PyKEEN, epoch ${epoch}: ${scores} after ${seconds.toFixed(0)} CPU s`);
  }
  const [[code], errors] = await ended;
  if (code !== 0) throw new Error(`PyKEEN failed:\n${errors}`);
  return looks;
}

export async function run(dataFolder: string): Promise<void> {
  const folder = join(dataFolder, "link-prediction", "codex-s");
  const runs = ours(folder);
  for (const [i, { seconds, test }] of runs.entries()) {
    console.log(`HalluHunter, seed ${SEEDS[i]}: test MRR ${test.toFixed(3)} after ${seconds.toFixed(1)} CPU s`);
  }
  if (!installed("python3", "-c", "import importlib.metadata as m; m.version('pykeen')")) {
    return console.log("PyKEEN was not run: python3 does not have it (pip install pykeen).");
  }
  console.log(`Training PyKEEN for ${PYKEEN_SECONDS} CPU s.`);
  const looks = await pykeen(folder);
  const best = looks.reduce((a, b) => (b.valid > a.valid ? b : a));
  const near = looks.find(({ valid }) => valid >= best.valid - TOLERANCE)!;
  const [{ seconds, test }] = runs as [(typeof runs)[number]];
  console.log(
    `With the product's seed, the test MRR is ${test.toFixed(3)} against ${best.test.toFixed(3)} at PyKEEN's best epoch, ` +
      `${(best.seconds / seconds).toFixed(0)} times sooner; ${(near.seconds / seconds).toFixed(0)} times sooner than ` +
      `PyKEEN came within ${TOLERANCE} of its best.`,
  );
}
