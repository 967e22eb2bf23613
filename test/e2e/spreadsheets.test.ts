// Files that pass through a real spreadsheet program, in both directions.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { importPath } from "../../apps/runtime/graphs/find.ts";
import { exportRecords } from "../../apps/runtime/results/records.ts";
import { factsText } from "../../libs/domain/question.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { onPath } from "../support/browser.ts";
import { runHunt, withTargets } from "../support/hunting.ts";
import { scratch } from "../support/processes.ts";
import { mustSkip } from "../support/servers/index.ts";

const office = onPath("soffice");
const folder = scratch();
/** Commas, double quotes and UTF-8, as the program's dialog offers them. */
const CSV_OPTIONS = "Text - txt - csv (StarCalc):44,34,76";

const convert = (file: string, to: string) =>
  promisify(execFile)(
    office!,
    [
      ...[`-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`, "--headless", `--infilter=${CSV_OPTIONS}`],
      ...["--convert-to", to, "--outdir", "saved", file],
    ],
    { cwd: folder },
  );

const PRODUCTS = `Product,Price (EUR),Release date,Made in
Düna Max,=40+9.5,2021-03-14,Côte d'Ivoire
"Kite, Air",120,2019-11-02,Japan
Orbit 4,75.25,2023-01-31,Poland
Fern,310,2020-06-09,Chile
Halo,18,2018-08-21,Kenya
`;
const REPLIES = ["=1+1", '=HYPERLINK("#A1";"x")', "+2*3", "@SUM(1;2)", 'São Paulo, "東京";\nand a second line'];

test.skipIf(mustSkip("the spreadsheet test", office ? undefined : "LibreOffice is not on the PATH."))(
  "a workbook that LibreOffice saved is imported, and it opens the hunt's CSV with every reply as text",
  async () => {
    writeFileSync(join(folder, "products.csv"), PRODUCTS);
    await convert("products.csv", "xlsx");
    let asked = 0;
    const application = () => REPLIES[asked++ % REPLIES.length]!;
    await withTargets({ shop: { kind: "module", path: "shop", application } }, async (api) => {
      await importPath(api, join(folder, "saved/products.xlsx"), "products");
      const judge = { method: "levenshtein", noAppeal: true };
      const settings = {
        graph: "products",
        target: "shop",
        types: [QuestionType.WH],
        rounds: 1,
        strategy: "random",
        judge,
      };
      const { id, rounds } = await runHunt(api, settings);
      const { records } = rounds[0]!;
      expect(records.map(({ question }) => factsText(question!))).toEqual(
        expect.arrayContaining([
          "Düna Max → price → 49.5 EUR",
          "Düna Max → made in → Côte d'Ivoire",
          "Kite, Air → release date → 2 November 2019",
        ]),
      );

      writeFileSync(join(folder, "records.csv"), await text(exportRecords(api, id, "csv")));
      await convert("records.csv", `csv:${CSV_OPTIONS}`);
      // What the cells show: a formula that ran would come back as its result.
      const rows = parse<Record<string, string>>(readFileSync(join(folder, "saved/records.csv")), {
        columns: true,
        bom: true,
      });
      expect(rows.map((row) => [row.slot, row.text, row.reply!.replace(/^'/, "")])).toEqual(
        records.map(({ slot, question, reply }) => [String(slot), question!.text, reply!.text]),
      );
    });
  },
);
