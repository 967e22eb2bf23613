// Finds the row that a cell such as a successor's name or a manager's id refers to.
import { quote } from "../../../../libs/errors.ts";
import { BadValue } from "../job.ts";
import type { RowIndex } from "./attributes.ts";
import type { Grid } from "./grid.ts";
import type { Plan } from "./plan.ts";
import type { Subjects } from "./subjects.ts";

/** Names and keys match whole, and in any letter case that fits one row. */
export function indexRows({ things, variants }: Subjects, { key }: Plan): RowIndex {
  const [exact, anyCase] = [new Map<string, string | undefined>(), new Map<string, string | undefined>()];
  const ids = new Set<string>();
  for (const { id, label } of new Set([...things, ...variants])) {
    ids.add(id);
    for (const text of [id, label]) {
      const lower = text.toLowerCase();
      if (text === id || !exact.has(text)) exact.set(text, id);
      anyCase.set(lower, anyCase.has(lower) && anyCase.get(lower) !== id ? undefined : id);
    }
  }
  for (const { id, rows } of key.length === 1 ? variants : [])
    for (const row of rows) if (!exact.has(key[0]!.at(row))) exact.set(key[0]!.at(row), id);
  return { hasId: (id) => ids.has(id), find: (text) => exact.get(text) ?? anyCase.get(text.toLowerCase()) };
}

/** Makes the check that no key belongs to two things. */
export function keyChecker({ table, rows }: Grid, { key, base }: Plan): (row: number) => void {
  const firsts = new Map<string, number>();
  return (row) => {
    const text = key
      .map((column) => column.at(row))
      .join(" ")
      .trim();
    const first = firsts.get(text) ?? row;
    if (text) firsts.set(text, first);
    if (base.at(first) === base.at(row)) return;
    throw new BadValue(
      `the key ${quote(text)} is ${quote(base.at(row))} here, but ${quote(base.at(first))} at ${table.at(rows[first]!.line)}. ` +
        "Give each its own key, or name another key in a mapping.",
    );
  };
}
