// One domain at the paper's scale, from import to report, against an instant server.
import { join } from "node:path";
import { MAIN } from "../support/cli.ts";
import { InstantServer, measure } from "../support/measuring.ts";
import { scratch } from "../support/processes.ts";

export async function run(dataFolder: string): Promise<void> {
  const server = await new InstantServer().start();
  const size = ["--rounds=6", "--questions=3000", "--concurrency=32"];
  const hunt = [MAIN, "hunt", "--graph", join(dataFolder, "graphs/wikidata-large"), ...size, ...server.flags];
  for (const [name, flags] of Object.entries({ defaults: [], "the paper's preset": ["--preset=paper"] })) {
    const { text } = await server.counted(18_000, () => measure(scratch(), [...hunt, ...flags]));
    console.log(`${name}: ${text}`);
  }
  server.stop();
}
