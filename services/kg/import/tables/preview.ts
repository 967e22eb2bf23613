// What an import made of a wide table, for a person or a model to check.

import { evenSample } from "../../graph/sort.ts";
import type { ImportJob } from "../job.ts";
import { isPrivateValue } from "../privacy/detect.ts";
import type { Grid, GridColumn } from "./grid.ts";
import type { Plan } from "./plan.ts";
import type { ReadColumn, ReadTable, Role } from "./read-table.ts";
import type { Records } from "./row-facts.ts";
import { PROSE, whyUnasked } from "./worth.ts";

const SAMPLE_ROWS = 8;
const SAMPLE_VALUES = 5;
const SAMPLE_CHARS = 100;

function roleOf(column: GridColumn, plan: Plan): Role {
  if (column === plan.period.from) return "valid-from";
  if (column === plan.period.until) return "valid-until";
  if (plan.withheld.has(column) || plan.unasked.has(column)) return "left-out";
  if (plan.name.some((part) => part.column === column)) return "name";
  if (plan.asked.has(column)) return "asked";
  if (plan.key.includes(column)) return "key";
  return plan.aliases.includes(column) ? "alias" : column === plan.description ? "description" : "unit";
}

/** Without a plan, as when no name was found, only what is private is known. */
export function previewOf(
  grid: Grid,
  known: Plan["withheld"],
  { screen }: ImportJob,
  plan?: Plan,
  records?: Records,
): ReadTable {
  const notes = plan ? [] : grid.columns.filter((column) => whyUnasked(column, grid) === PROSE);
  const withheld = new Map([...notes.map((column) => [column, PROSE] as const), ...known]);
  const spread = (count: number, most: number): number[] => [
    ...evenSample(
      Uint32Array.from({ length: count }, (_, i) => i),
      most,
    ),
  ];
  const shown = (column: GridColumn, text: string): string =>
    withheld.has(column) ||
    isPrivateValue(text) ||
    [text, ...text.split(/ ?[;|,] ?/)].some((item) => screen.withheldNames.has(item))
      ? ""
      : text.slice(0, SAMPLE_CHARS);
  const columns = grid.columns.map((column): ReadColumn => {
    const { relation = "", kind = "", unit = "", weight = 0, critical = false } = plan?.asked.get(column) ?? {};
    const { values } = column;
    return {
      heading: column.heading,
      role: plan ? roleOf(column, plan) : withheld.has(column) ? "left-out" : "asked",
      reason: withheld.get(column) ?? plan?.unasked.get(column) ?? "",
      private: withheld.has(column),
      samples: spread(values.length, SAMPLE_VALUES).flatMap((i) => shown(column, values[i]!) || []),
      ...{ filled: column.filled, relation, kind, unit, weight, critical },
      relationId: records?.attributes.find((each) => each.column === column)?.relation ?? "",
    };
  });
  const variants = records?.subjects.variants ?? [];
  return {
    table: grid.table.name,
    scope: grid.table.hints?.scope,
    mapping: plan?.mapping ?? {},
    rows: grid.rows.length,
    name: String(plan?.mapping.name ?? ""),
    type: plan?.mapping.type ?? "",
    examples: spread(variants.length, 3)
      .map((i) => variants[i]!.label)
      .filter((label) => !isPrivateValue(label)),
    columns,
    sampleRows: spread(grid.rows.length, SAMPLE_ROWS).map((row) =>
      grid.columns.map((column) => shown(column, column.texts[column.codes[row]!]!)),
    ),
  };
}
