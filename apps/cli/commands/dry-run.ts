import type { Api } from "../../runtime/connect.ts";
import { readingLeft } from "../../runtime/graphs/find.ts";
import { readerJson, readerLines } from "../../runtime/graphs/reader.ts";
import { estimate } from "../../runtime/hunts/estimate.ts";
import { huntSettings } from "../../runtime/hunts/settings.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { print } from "../../runtime/terminal.ts";
import { estimateText } from "../output/estimate.ts";

export async function dryRun(api: Api, settings: Resolved, targets: string[]): Promise<void> {
  const reading = await readingLeft(api, settings);
  if (reading) {
    const lines = [
      ...readerLines(reading),
      "The hunt's own calls can be estimated once the reader has read the files.",
    ];
    return print(`${settings.json ? JSON.stringify({ reader: readerJson(reading) }, null, 2) : lines.join("\n")}\n`);
  }
  const found = await estimate(api, await huntSettings(api, settings, targets[0]!), targets);
  await print(settings.json ? `${JSON.stringify(found, null, 2)}\n` : estimateText(found, settings));
}
