import { join } from "node:path";
import { expect, test } from "vitest";
import { openSqlite } from "../../libs/db/sqlite.ts";
import { encodeRecord } from "../../libs/domain/record.ts";
import { halluhunter } from "../support/cli.ts";
import { scratch } from "../support/processes.ts";
import { openAudit, record } from "./support.ts";

test("replies that outweigh the heap are exported and verified, and listed in pages that any client can take", async () => {
  const folder = scratch();
  const database = await openSqlite(join(folder, "halluhunter.db"));
  const audit = openAudit(database);
  const text = "long ".repeat(20_000);
  const records = Array.from({ length: 800 }, (_, slot) => record("large", 0, slot, { text }));
  await audit.finish("large", [records]);
  const page = await audit.reviews.listQueue({ huntId: "large", pageSize: 1000 });
  await database.close();
  expect(page.nextPageToken).not.toBe("");
  expect(page.records.length * encodeRecord(records[0]).length).toBeLessThan(2 ** 22);

  const small = (...args) =>
    halluhunter(folder, [...args, "--data-dir", "."], { NODE_OPTIONS: "--max-old-space-size=56" });
  const { code, stdout } = await small("export", "large", "--format", "csv");
  expect(code).toBe(0);
  expect(stdout.length).toBeGreaterThan(80e6);
  expect(await small("audit", "verify")).toMatchObject({ code: 0, stdout: expect.stringContaining("800 records") });
});
