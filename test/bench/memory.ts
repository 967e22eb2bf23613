// The peak memory of a default hunt on a product table, without and with the sentence transformer.
import { join } from "node:path";
import { MAIN } from "../support/cli.ts";
import { InstantServer, measure } from "../support/measuring.ts";
import { scratch } from "../support/processes.ts";

export async function run(dataFolder: string): Promise<void> {
  const server = await new InstantServer().start();
  const hunt = [MAIN, "hunt", "--graph", join(dataFolder, "tables/shop-products.csv"), ...server.flags];
  for (const [what, flags] of [
    ["Yes/No alone", ["--types=yes-no"]],
    ["The defaults", []],
    ["Every WH reply embedded", ["--judge=sentence-transformer"]],
  ] as const)
    console.log(`${what}: ${(await measure(scratch(), [...hunt, ...flags])).text}`);
  server.stop();
}
