import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach } from "vitest";
import { type Api, withApi } from "../../apps/runtime/connect.ts";
import { importPath } from "../../apps/runtime/graphs/find.ts";
import type { FileOptions } from "../../apps/runtime/graphs/reading.ts";
import type { ImportGraphResponse } from "../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { scratch } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";

export const provider = new Provider();
beforeAll(() => provider.start());
beforeEach(() => provider.reset());
afterAll(() => provider.stop());

/** A folder of files, and a data directory whose target "model" is the fake provider. */
export class Site {
  readonly cwd = scratch();
  readonly folder = join(this.cwd, "files");

  constructor(files: Record<string, string>) {
    mkdirSync(this.folder);
    this.write(files);
  }

  write(files: Record<string, string>): void {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(this.folder, name), text);
  }

  use<T>(work: (api: Api) => Promise<T>): Promise<T> {
    const model = { kind: "endpoint", baseUrl: provider.url, model: "fake", retries: 0, inputPrice: 1 } as const;
    const tuning = {
      needs: ["kg", "question-gen", "target-gateway", "evaluator"],
      targets: new Map([["model", model]]),
    } as const;
    return withApi({ "data-dir": join(this.cwd, ".halluhunter"), flags: {} }, tuning, work);
  }

  /** The import's report, and the graph's export. */
  import(options: FileOptions = { reader: "model" }, name = "g"): Promise<ImportGraphResponse & { text: string }> {
    return this.use(async (api) => {
      const report = await importPath(api, this.folder, name, options);
      let text = "";
      if (report.graph) for await (const part of api.graphs.exportGraph({ graph: name })) text += part.text;
      return { ...report, text };
    });
  }
}
