// Hunts the example assistant with one fault switched on, through the real services in this process.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Api } from "../../apps/runtime/connect.ts";
import { importPath } from "../../apps/runtime/graphs/find.ts";
import { causes } from "../../libs/domain/causes.ts";
import { KINDS, kindOf } from "../../libs/kinds/index.ts";
import type { Record } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { runHunt, withTargets } from "./hunting.ts";
import type { Settings } from "./planner.ts";
import { scratch } from "./processes.ts";

const EXAMPLES = new URL("../../examples/", import.meta.url);

/** By fault: the causes, or the kinds of question, that should tell it. */
export const TOLD_BY: { [fault: string]: string[] } = {
  none: [],
  "stale-index": ["stale"],
  "missing-page": ["not-retrieved"],
  "ignores-passages": ["ignored-source"],
  "gives-in": ["pushback", "premise"],
  invents: ["invented"],
};

export const isToldRightly = (fault: string, { question, verdict }: Record): boolean =>
  TOLD_BY[fault]!.some((word) => word === causes.word(verdict!.cause) || word === kindOf(question!).name);

/** Each fault is a target of its name. The graphs are "catalogue", which has last year's as a version, and "policies". */
export function withAssistant<T>(use: (api: Api) => Promise<T>): Promise<T> {
  const folder = scratch();
  const targets = Object.keys(TOLD_BY).map((fault) => {
    const path = join(folder, `${fault}.mjs`);
    const faults = JSON.stringify(fault === "none" ? [] : [fault]);
    const source = JSON.stringify(new URL("assistant/assistant.mjs", EXAMPLES).href);
    writeFileSync(path, `import { createAssistant } from ${source};\nexport default createAssistant(${faults});`);
    return [fault, { kind: "module" as const, path, concurrency: 64 }];
  });
  return withTargets(Object.fromEntries(targets), async (api) => {
    for (const path of ["assistant/last-year/catalogue.csv", "catalogue.csv", "policies"])
      await importPath(api, fileURLToPath(new URL(path, EXAMPLES)), path === "policies" ? path : "catalogue");
    return use(api);
  });
}

export async function huntAssistant(api: Api, fault: string, settings: Settings) {
  const types = KINDS.map(({ type }) => type);
  const { id, rounds } = await runHunt(api, { target: fault, types, rounds: 1, strategy: "random", ...settings });
  const { problems } = (await api.hunts.getSummary({ huntId: id })).summary!;
  return { id, records: rounds[0]!.records, problems };
}
