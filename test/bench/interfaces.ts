// Each feature through each interface, on a small input and on one a hundred times as large.
import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Random } from "../../libs/random.ts";
import { MAIN } from "../support/cli.ts";
import { InstantServer, measure } from "../support/measuring.ts";
import { freePort, scratch, track, until } from "../support/processes.ts";

const SMALL = 100;
const SIZES = [SMALL, 100 * SMALL];
const WORDS = "Arvo Belka Corin Dovra Elmet Farro Gilde Hovik Ilmar Jorun".split(" ");
const LIBRARY = pathToFileURL(join(MAIN, "../../library/index.js")).href;

/** A table of `size` products, a changed copy, pages with as many values, and as many replies. */
function writeInputs(folder: string, size: number): void {
  const random = new Random(size);
  const products = Array.from({ length: size }, (_, i) => ({
    name: `${WORDS[i % 10]} ${WORDS[random.below(10)]} K${100 + i}`,
    price: 20 + random.below(2000),
    weight: (5 + random.below(400)) / 10,
    colour: ["oak", "slate", "cream", "moss", "rust"][random.below(5)],
  }));
  const write = (file: string, lines: string[]): void => writeFileSync(join(folder, file), lines.join("\n"));
  for (const [file, rise] of Object.entries({ "shop.csv": 0, "later.csv": 5 })) {
    const rows = products.map(({ name, price, weight, colour }) => [name, price + rise, weight, colour].join());
    write(file, ["Name,Price (EUR),Weight (kg),Colour", ...rows]);
  }
  mkdirSync(join(folder, "pages"));
  for (let page = 0; page < size / 20; page++) {
    const sections = products
      .slice(20 * page, 20 * page + 20)
      .map(({ name, price }) => `## ${name}\n\nWe repair it in our workshop. A repair costs €${price}.\n`);
    write(`pages/${page}.md`, [`# Repairs, part ${page}\n`, ...sections]);
  }
  const replies = products.map(({ name, price, weight }, i) => ({
    question: `How much is the ${name}?`,
    gold: [`${price} EUR`],
    response: `Good choice! The ${name} is €${price + (i % 10 ? 0 : 9)}, and it weighs ${weight} kg. Anything else?`,
  }));
  write(
    "replies.jsonl",
    replies.map((reply) => JSON.stringify(reply)),
  );
}

const features = (size: number, target: string[]): Record<string, string[]> => {
  const hunt = ["hunt", "--graph=shop", "--seed=1", "--concurrency=32", ...target];
  return {
    "Import a table": ["graph", "import", "shop.csv", "--name=shop"],
    "Import another": ["graph", "import", "later.csv", "--name=later"],
    "Import pages": ["graph", "import", "pages"],
    "Diff two graphs": ["graph", "diff", "shop", "later"],
    "Make questions": ["questions", "--graph=shop", `--count=${size}`],
    Hunt: [...hunt, "--id=first", "--rounds=5", `--questions=${size / 5}`, "--out=first"],
    "Hunt all six kinds": [...hunt, "--id=six", "--preset=assistant", "--rounds=1", `--questions=${size}`],
    "Freeze a suite": ["suite", "create", "frozen", "--graph=shop", `--count=${size}`],
    "Judge a file": ["judge", "replies.jsonl"],
    "Check a file": ["check", "replies.jsonl", "--graph=shop"],
    "Write a report": ["report", "first", "--out=again"],
    "Export CSV": ["export", "first", "--format=csv"],
    "Verify the audit trail": ["audit", "verify", "first"],
    "Judge again": ["rejudge", "first"],
  };
};

export async function run(): Promise<void> {
  const provider = await new InstantServer().start();
  const times: Record<string, Record<string, string[]>> = {};
  const note = (feature: string, way: string, seconds: number): void => {
    times[feature] ??= {};
    times[feature][way] = [...(times[feature][way] ?? []), seconds.toFixed(1)];
  };
  for (const way of ["command", "gRPC", "HTTP"]) {
    for (const size of SIZES) {
      const folder = scratch();
      writeInputs(folder, size);
      const [grpc, http] = [await freePort(), await freePort()];
      const serve = [MAIN, "serve", `--grpc-port=${grpc}`, `--http-port=${http}`, ...provider.flags];
      const server =
        way === "command" ? undefined : track(spawn(process.execPath, serve, { cwd: folder, stdio: "ignore" }));
      if (server) await until("the server", async () => (await fetch(`http://127.0.0.1:${http}/readyz`)).ok);
      const remote = server ? [`--server=${way === "HTTP" ? `http://127.0.0.1:${http}` : `127.0.0.1:${grpc}`}`] : [];
      for (const [feature, args] of Object.entries(features(size, server ? ["--target=default"] : provider.flags)))
        note(feature, way, (await measure(folder, [MAIN, ...args, ...remote])).seconds);
      server?.kill();
      if (server) continue;
      const options = { graph: "shop", baseUrl: provider.url, model: "instant", rounds: 5, questions: size / 5 };
      const call = `(await import("${LIBRARY}")).runHunt(${JSON.stringify({ ...options, seed: 1, concurrency: 32 })})`;
      writeFileSync(join(folder, "hunt.mjs"), `await ${call};`);
      note("Hunt", "library", (await measure(folder, ["hunt.mjs"])).seconds);
    }
  }
  provider.stop();
  console.log(`Seconds for ${SIZES.join(" and ")} rows, values, questions or replies:`);
  for (const [feature, ways] of Object.entries(times))
    console.log(
      `${feature}: ${Object.entries(ways)
        .map(([way, seconds]) => `${way} ${seconds.join(", ")}`)
        .join("; ")}`,
    );
}
