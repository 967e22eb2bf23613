import { EXIT } from "../exit.ts";
import { withApi } from "../launch/connect.ts";
import { exportRecords } from "../output/records.ts";
import { print } from "../output/terminal.ts";
import type { Resolved } from "../settings/settings.ts";

export const exportHunt = (settings: Resolved, id: string): Promise<number> =>
  withApi(settings, { needs: ["audit"] }, async (api) => {
    for await (const text of exportRecords(api, id, settings.format ?? "jsonl")) await print(text);
    return EXIT.done;
  });
