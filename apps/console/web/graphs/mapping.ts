// The edits that the console makes to a mapping. Whatever they do not say, the import goes on guessing.
import type { PreviewImportResponse, TableColumn } from "../../../../libs/proto/halluhunter/kg/v1/graph_pb.ts";
import { foldKey } from "../../../../libs/text/names.ts";

export type ColumnMapping = Partial<
  Record<"relation" | "kind" | "unit", string> & Record<"list" | "critical", boolean>
> & { weight?: number; wording?: Record<string, string> };

export type Mapping = Partial<
  Record<"type" | "measure" | "company" | "valid-from" | "valid-until" | "list-separator", string> &
    Record<"name" | "key", string | string[]> &
    Record<"send" | "leave-out" | "guessed" | "shape", string[]>
> & { skip?: boolean; columns?: Record<string, ColumnMapping>; tables?: Record<string, Mapping> };

/** Changes a table's part of the mapping in place. With one table, that is the whole. */
export type Edit = (table: Mapping, whole: Mapping) => void;

const same = (a: string) => (b: string) => foldKey(a) === foldKey(b);
const keyIn = (entries: object = {}, key: string): string => Object.keys(entries).find(same(key)) ?? key;
const entryOf = <T>(entries: Record<string, T> = {}, key: string): T | undefined =>
  Object.entries(entries).find(([each]) => same(key)(each))?.[1];

export const tableIn = (whole: Mapping, scope: string): Mapping =>
  scope ? (entryOf(whole.tables, scope) ?? {}) : whole;
export const columnIn = (table: Mapping, heading: string): ColumnMapping => entryOf(table.columns, heading) ?? {};

/** A blank value is removed, and so guessed again. */
function setIn(fields: object, key: string, value: unknown): void {
  if (value === "" || (Array.isArray(value) && value.length === 0)) Reflect.deleteProperty(fields, key);
  else Reflect.set(fields, key, value);
}

function remove(mapping: Mapping, list: "send" | "leave-out" | "guessed", heading: string): void {
  setIn(mapping, list, mapping[list]?.filter((each) => !same(heading)(each)) ?? []);
}

export const setField =
  (key: string, value: unknown): Edit =>
  (table) =>
    setIn(table, key, value);

export const setColumn =
  (heading: string, key: string, value: unknown): Edit =>
  (table) => {
    const column = columnIn(table, heading);
    setIn(column, key, key === "wording" ? withQuestion(column.wording, String(value)) : value);
    table.columns = { ...table.columns, [keyIn(table.columns, heading)]: column };
  };

/** The other parts of a wording, such as its Yes/No form, are kept. */
function withQuestion(wording: ColumnMapping["wording"], question: string): object | "" {
  const parts = { ...wording };
  setIn(parts, "object", question);
  return Object.keys(parts).length > 0 ? parts : "";
}

/** Only `send` lets private values through, so it is kept for the columns that the user confirmed. */
export const switchColumn =
  (heading: string, to: "off" | "on" | "confirmed"): Edit =>
  (table, whole) => {
    for (const each of [table, whole]) remove(each, to === "off" ? "send" : "leave-out", heading);
    for (const list of ["send", "leave-out", "guessed"] as const) remove(table, list, heading);
    if (to === "off") table["leave-out"] = [...(table["leave-out"] ?? []), heading];
    else if (to === "confirmed") table.send = [...(table.send ?? []), heading];
    else table.columns = { ...table.columns, [keyIn(table.columns, heading)]: columnIn(table, heading) };
  };

/** The mapping decides first, so that a switch moves before the server has answered. */
export function isOn({ heading, role }: TableColumn, table: Mapping): boolean {
  if (table["leave-out"]?.some(same(heading))) return false;
  const isListed = entryOf(table.columns, heading) && !table.guessed?.some(same(heading));
  return role !== "left-out" || Boolean(isListed || table.send?.some(same(heading)));
}

export function edited(mapping: Mapping, preview: PreviewImportResponse, scope: string, edit: Edit): Mapping {
  const whole = structuredClone(mapping);
  // Once a mapping lists its tables, one that it lacks counts as new and is left out.
  for (const { name, reason } of preview.titles)
    if (!entryOf(whole.tables, name)) whole.tables = { ...whole.tables, [name]: reason ? { skip: true } : {} };
  const table = tableIn(whole, scope);
  // A mapping that names a column stops it from being reshaped, unless it also names the shapes.
  const { shapes = [] } = preview.report!.tables.find((each) => each.scope === scope) ?? {};
  if (shapes.length > 0) table.shape ??= shapes;
  edit(table, whole);
  return whole;
}
