// Reads the results of `halluhunter check --out`, for a suite or a hunt.
import { join } from "node:path";
import * as z from "zod";
import { MAX_CHECKED_FACTS } from "../../../libs/domain/check-summary.ts";
import { invalid } from "../../../libs/errors.ts";
import { parseJson } from "../../../libs/text/json.ts";
import { fileSource, readAll } from "../../../libs/text/source.ts";

const MAX_CHARS = 2 ** 28;
const FACT = z.object({ subject: z.string(), relation: z.string(), object: z.string() });
const SUMMARY = z.object({
  graph: z.string(),
  wrong: z.array(z.object({ fact: FACT })),
  asked: z.array(
    FACT.extend({
      times: z
        .int()
        .min(1)
        .max(2 ** 32 - 1),
    }),
  ),
});

type Fact = z.infer<typeof FACT>;

export interface CheckedFacts {
  /** The name of the graph, without its version. */
  graph: string;
  wrong: Fact[];
  asked: { fact: Fact; times: number }[];
}

export async function readChecked(folder: string): Promise<CheckedFacts> {
  const path = folder.endsWith(".json") ? folder : join(folder, "summary.json");
  const mend = 'Name the folder that "halluhunter check --out" wrote.';
  const { data } = SUMMARY.safeParse(parseJson(await readAll(fileSource(path), MAX_CHARS), path, mend));
  if (!data) throw invalid(`${path} is not the summary of a check. ${mend}`);
  return {
    graph: data.graph.split("@")[0]!,
    wrong: data.wrong.slice(0, MAX_CHECKED_FACTS).map(({ fact }) => fact),
    asked: data.asked.slice(0, MAX_CHECKED_FACTS).map(({ times, ...fact }) => ({ fact, times })),
  };
}
