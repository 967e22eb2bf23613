// A hunt beside a bare `openai` loop, and beside promptfoo if BENCH_PROMPTFOO gives its command line.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MAIN, readRecords } from "../support/cli.ts";
import { InstantServer, measure } from "../support/measuring.ts";
import { scratch } from "../support/processes.ts";

const QUESTIONS = 20_000;
/** The graph gives about 69,000 fair Yes/No questions. */
const MOST = 60_000;
const AT_ONCE = 32;

const BARE_LOOP = `
import { readFileSync } from "node:fs";
import OpenAI from "${import.meta.resolve("openai")}";
const client = new OpenAI({ baseURL: process.argv[2], apiKey: "none" });
const prompts = JSON.parse(readFileSync("prompts.json", "utf8")).values();
await Promise.all(Array.from({ length: ${AT_ONCE} }, async () => {
  for (const content of prompts) await client.chat.completions.create({ model: "instant", messages: [{ role: "user", content }] });
}));`;

async function promptfooSeconds(command: string, folder: string, url: string, records): Promise<number> {
  const config = {
    prompts: ["{{prompt}}"],
    providers: [{ id: "openai:chat:instant", config: { apiBaseUrl: url, apiKey: "none" } }],
    tests: records.map(({ prompt, expected }) => ({ vars: { prompt }, assert: [{ type: "equals", value: expected }] })),
  };
  writeFileSync(join(folder, "promptfooconfig.json"), JSON.stringify(config));
  const off = ["TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION"].map((name) => [`PROMPTFOO_DISABLE_${name}`, "1"]);
  // Its replies are guesses, so failed checks are no failure here.
  const settings = { PROMPTFOO_CONFIG_DIR: folder, PROMPTFOO_FAILED_TEST_EXIT_CODE: "0" };
  // It reports to its makers that telemetry is off. The instant server drops that call.
  const proxy = { HTTPS_PROXY: new URL(url).origin, https_proxy: new URL(url).origin };
  const env = { ...process.env, ...Object.fromEntries(off), ...settings, ...proxy };
  const started = performance.now();
  const line = `${command} eval --no-cache --no-table --no-progress-bar --max-concurrency ${AT_ONCE}`;
  const [code] = await once(spawn(line, { cwd: folder, env, shell: true, stdio: ["ignore", "ignore", 2] }), "exit");
  if (code !== 0) throw new Error(`promptfoo exited with ${code}.`);
  return (performance.now() - started) / 1000;
}

export async function run(dataFolder: string): Promise<void> {
  const folder = scratch();
  const server = await new InstantServer().start();
  await measure(folder, [MAIN, "graph", "import", join(dataFolder, "graphs/wikidata-large"), "--name=large"]);
  async function hunt(strategy: string, questions: number) {
    const id = `${strategy}-${questions}`;
    const size = ["--rounds=5", `--questions=${questions / 5}`, `--concurrency=${AT_ONCE}`, "--seed=1"];
    const args = ["hunt", "--graph=large", "--types=yes-no", `--strategy=${strategy}`, `--id=${id}`, `--out=${id}`];
    return server.counted(questions, () => measure(folder, [MAIN, ...args, ...size, ...server.flags]));
  }

  const small = { random: await hunt("random", QUESTIONS), learned: await hunt("learned", QUESTIONS) };
  const records = readRecords(join(folder, `random-${QUESTIONS}`));
  writeFileSync(join(folder, "prompts.json"), JSON.stringify(records.map(({ prompt }) => prompt)));
  writeFileSync(join(folder, "bare.mjs"), BARE_LOOP);
  const bare = await server.counted(QUESTIONS, () => measure(folder, ["bare.mjs", server.url]));
  console.log(`bare loop: ${bare.text}`);
  const { BENCH_PROMPTFOO: command } = process.env;
  const peer =
    command && (await server.counted(QUESTIONS, () => promptfooSeconds(command, folder, server.url, records)));
  if (peer) console.log(`promptfoo: ${peer.toFixed(1)} s`);

  for (const [strategy, { text, seconds }] of Object.entries(small)) {
    const againstPeer = peer ? `, ${(peer / seconds).toFixed(1)} times promptfoo's` : "";
    console.log(
      `${strategy}, ${QUESTIONS}: ${text}, ${(bare.seconds / seconds).toFixed(2)} of the bare rate${againstPeer}`,
    );
    for (const questions of [MOST / 10, MOST])
      console.log(`${strategy}, ${questions}: ${(await hunt(strategy, questions)).text}`);
  }

  const helps = [];
  for (let i = 0; i < 11; i++) helps.push((await measure(folder, [MAIN, "--help"])).seconds);
  console.log(`--help: ${Math.round(1000 * helps.sort((a, b) => a - b)[5])} ms, the median of 11`);
  server.stop();
}
