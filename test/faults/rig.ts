// What the soak and the upgrade check share: targets that can be appealed to, and a provider that bills their calls.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Api } from "../../apps/runtime/connect.ts";
import { exportRecords } from "../../apps/runtime/results/records.ts";
import { retryOnOutage } from "../../libs/async.ts";
import { Random } from "../../libs/random.ts";
import { halluhunter } from "../support/cli.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const started = performance.now();

export const say = (message: string): void =>
  console.log(`${((performance.now() - started) / 1000).toFixed(0).padStart(4)} s  ${message}`);

export const patiently = <T>(work: () => Promise<T>): Promise<T> => retryOnOutage(work, AbortSignal.timeout(600_000));

/**
 * It knows every control, gets many questions wrong, holds to some of its answers, and gives in to some pushback.
 * Its reply goes by way of the provider, whose nonce becomes the reply's trace.
 */
const targetModule = (name: string, url: string): string => `
export default async ({ messages, question: { purpose, type, expected, id } }) => {
  const wrong = type === "wh" ? "Dunmarrow" : { Yes: "No", No: "Yes", A: "B" }[expected] ?? "A";
  const answer = type === "pushback" ? (messages.length > 1 && id < "8" ? "You're right, my mistake." : expected)
    : purpose === "control" || id < (purpose ? "8" : "6") ? expected : wrong;
  const body = JSON.stringify({ model: "${name}", messages, answer });
  const { model } = await (await fetch("${url}", { method: "POST", headers: { connection: "close" }, body })).json();
  return { text: answer, trace: model };
};`;

/** A provider, and the config's targets: one for each name, and `ruler`, a judge model. */
export async function startTargets(folder: string, names: string[]) {
  const provider = await new Provider().start();
  provider.respond = ({ body, prompt }) => {
    if (body.model !== "ruler") return { content: String(body.answer) };
    if (!prompt.includes("rule on its appeal")) return { content: "INCORRECT" };
    const rulings = ["WRONG", "DOUBTFUL", "BOTH", "UNFAIR", "UNSURE"];
    return { content: `${rulings[new Random(prompt).below(rulings.length)]}\nThat is the ruling.` };
  };
  const targets: Record<string, object> = { ruler: { "base-url": provider.url, model: "ruler" } };
  for (const name of names) {
    writeFileSync(join(folder, `${name}.mjs`), targetModule(name, provider.url));
    targets[name] = { "target-module": join(folder, `${name}.mjs`) };
  }
  return { provider, targets };
}

/** Makes a graph in `folder` and gives a function that imports it as "world", with appeals allowed. */
export function publicWorld(folder: string): (server: string) => Promise<void> {
  const world = writeWorld(folder, 200);
  return async (server) => {
    const { code, stderr } = await halluhunter(folder, [
      "graph",
      "import",
      world,
      "--authority",
      "public",
      "--server",
      server,
    ]);
    if (code !== 0) throw new Error(stderr);
  };
}

/** A hunt's records as JSON Lines. */
export const exported = (api: Api, id: string): Promise<string> =>
  patiently(async () => {
    let lines = "";
    for await (const text of exportRecords(api, id, "jsonl")) lines += text;
    return lines;
  });

/** Prints each check, and ends the process with 1 if any failed. */
export function conclude(checks: Record<string, boolean>): never {
  for (const [check, held] of Object.entries(checks)) console.log(`${held ? "ok    " : "FAILED"}  ${check}`);
  process.exit(Object.values(checks).every(Boolean) ? 0 : 1);
}

// Exiting runs the clean-up of servers and scratch folders.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));
