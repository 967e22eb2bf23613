// The speed of Check on a graph of 100,000 products: single calls over gRPC, and a file through the command.
import { execFileSync, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../../apps/library/client.ts";
import { retryOnOutage } from "../../libs/async.ts";
import { Random } from "../../libs/random.ts";
import { MAIN } from "../support/cli.ts";
import { freePort, scratch, track } from "../support/processes.ts";

const PRODUCTS = 100_000;
const REPLIES = 20_000;
const CALLS = 2000;
const BRANDS = "Lumo Tonal Brisa Kettla Orbit Veltro Nimbo Quill Zephra Corvo".split(" ");
const KINDS = "Lamp Speaker Fan Kettle Watch Router Blender Camera".split(" ");

const random = new Random(1);
const products = Array.from({ length: PRODUCTS }, (_, i) => ({
  name: `${BRANDS[i % BRANDS.length]} ${KINDS[random.below(KINDS.length)]} ${"XSRT"[i % 4]}${100 + i}`,
  price: 10 + random.below(900),
  weight: (1 + random.below(90)) / 10,
  hours: 2 + random.below(40),
  colour: ["black", "white", "sand"][random.below(3)],
  waterproof: random.below(2) ? "yes" : "no",
}));

/** A short answer, a chatty one, a comparison or a table. One price in ten is wrong. */
function exchange(i: number): { question: string; response: string } {
  const [a, b] = [products[random.below(PRODUCTS)]!, products[random.below(PRODUCTS)]!];
  const price = a.price + (i % 10 === 0 ? 7 : 0);
  const responses = [
    `It's $${price}.`,
    `Good choice! The **${a.name}** is $${price}. It weighs ${a.weight} kg, lasts up to ${a.hours} hours and comes in ${a.colour}. Anything else?`,
    `The ${a.name} costs $${price}, while the ${b.name} is $${b.price}, so there is $${Math.abs(price - b.price)} between them.`,
    `| | ${a.name} | ${b.name} |\n|---|---|---|\n| Price | $${price} | $${b.price} |\n| Waterproof | ${a.waterproof} | ${b.waterproof} |`,
  ];
  return { question: `How much is the ${a.name}?`, response: responses[i % responses.length]! };
}

export async function run(): Promise<void> {
  const folder = scratch();
  const data = ["--data-dir", join(folder, "data")];
  const timed = (...args: string[]): number => {
    const start = performance.now();
    execFileSync(process.execPath, [MAIN, ...args, ...data], { stdio: ["ignore", "ignore", "inherit"] });
    return (performance.now() - start) / 1000;
  };
  const rows = products.map((product) => Object.values(product).join(","));
  writeFileSync(
    join(folder, "shop.csv"),
    ["Name,Price (USD),Weight (kg),Battery life (hours),Colour,Waterproof", ...rows].join("\n"),
  );
  timed("graph", "import", join(folder, "shop.csv"), "--name", "shop");

  const [startUp, whole] = [1, REPLIES].map((count) => {
    writeFileSync(
      join(folder, "log.jsonl"),
      Array.from({ length: count }, (_, i) => JSON.stringify(exchange(i + 1))).join("\n"),
    );
    return timed("check", join(folder, "log.jsonl"), "--graph", "shop");
  }) as [number, number];
  console.log(
    `A file of ${REPLIES} replies: ${whole.toFixed(1)} s, of which ${startUp.toFixed(1)} s to start; then ${Math.round(REPLIES / (whole - startUp))} a second.`,
  );

  const [grpc, http] = [await freePort(), await freePort()];
  const server = track(
    spawn(
      process.execPath,
      [
        MAIN,
        "serve",
        "--grpc-port",
        `${grpc}`,
        "--http-port",
        `${http}`,
        "--caller-requests-per-second",
        "10000",
        ...data,
      ],
      { stdio: "ignore" },
    ),
  );
  const client = await connect(`127.0.0.1:${grpc}`);
  try {
    await retryOnOutage(() => client.checks.check({ graph: "shop" }), AbortSignal.timeout(120_000));
    // V8 compiles as it goes, so a server that has just started is slower.
    for (let from = 0; from < 3 * CALLS; from += CALLS) {
      const times: number[] = [];
      for (let i = 0; i < CALLS; i++) {
        const start = performance.now();
        await client.checks.check({ graph: "shop", ...exchange(i) });
        times.push(performance.now() - start);
      }
      times.sort((a, b) => a - b);
      console.log(
        `One call over gRPC, of calls ${from + 1} to ${from + CALLS}: ${times[CALLS / 2]!.toFixed(1)} ms at the median, ${times[CALLS * 0.99]!.toFixed(1)} ms at p99.`,
      );
    }
  } finally {
    client.close();
    server.kill();
  }
}
