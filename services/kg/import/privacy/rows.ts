// Finds the rows that a column such as "Do not publish" excludes.

import { foldKey } from "../../../../libs/text/names.ts";
import { tidy } from "../../graph/labels.ts";
import type { ImportJob } from "../job.ts";
import { namesRows } from "../tables/naming-headings.ts";
import { isUnknown } from "../tables/placeholders.ts";
import { filled, type RawRow, type Table } from "../tables/table.ts";
import { wordsOf } from "./detect.ts";
import { PUBLISH_FLAGS, WITHHOLD_FLAGS } from "./words.ts";

const YES = /^(yes|y|true|1|x|[✓✔☑✅])$/i;
const NO = /^(no|n|false|0)$/i;

export function withoutFlaggedRows(table: Table, head: RawRow[], { screen, builder }: ImportJob): Table {
  const widest = Math.max(...head.map(({ cells }) => filled(cells)));
  const header = head.find(({ cells }) => filled(cells) >= 0.6 * widest)!;
  // In a header of two rows, a heading may stand in either.
  const near = head.filter(({ line }) => Math.abs(line - header.line) <= 1);
  const headings = near.flatMap(({ cells }) => cells.map((heading, place) => ({ heading, place })));
  const flags = headings.flatMap(({ heading, place }) => {
    const words = wordsOf(heading).replace(/^is | (y n|yes no)$/g, "");
    if (screen.mapping.send?.some((each) => foldKey(each) === foldKey(heading))) return [];
    if (PUBLISH_FLAGS.includes(words)) return [{ heading, place, isSet: (cell: string) => NO.test(cell) }];
    if (!WITHHOLD_FLAGS.includes(words)) return [];
    // In a yes/no column, "until May" counts as yes. A column with only remarks excludes no rows.
    const ticked = head.some(({ cells }) => YES.test(cells[place] ?? "") || NO.test(cells[place] ?? ""));
    const isSet = (cell: string): boolean =>
      YES.test(cell) || (ticked && cell !== heading && !NO.test(cell) && !isUnknown(cell));
    return [{ heading, place, isSet }];
  });
  if (flags.length === 0) return table;
  const names = headings.flatMap(({ heading, place }) => (namesRows(heading) ? [place] : []));
  const counted = new Set<number>();
  function isKept({ line, cells }: RawRow): boolean {
    const flag = line > header.line && flags.find(({ place, isSet }) => isSet(tidy(cells[place] ?? "")));
    if (!flag) return true;
    if (!counted.has(line)) builder.skip(`row kept back by "${flag.heading}"`);
    counted.add(line);
    for (const place of names) screen.withheldNames.add(tidy(cells[place] ?? ""));
    return false;
  }
  return {
    ...table,
    async *rows() {
      for await (const rows of table.rows()) yield rows.filter(isKept);
    },
  };
}
