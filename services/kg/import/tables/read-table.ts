import type { Mapping } from "./mapping.ts";

export type Role =
  "name" | "key" | "alias" | "description" | "valid-from" | "valid-until" | "unit" | "asked" | "left-out";

/** `TableColumn` in graph.proto explains each field. */
export interface ReadColumn {
  heading: string;
  role: Role;
  reason: string;
  private: boolean;
  samples: string[];
  filled: number;
  relation: string;
  kind: string;
  unit: string;
  weight: number;
  critical: boolean;
  question?: { text: string; expected: string };
  /** The id of the relation that its facts have. */
  relationId: string;
}

export interface ReadTable {
  table: string;
  /** Its key under `tables` in a mapping, if the import has several. */
  scope: string | undefined;
  shapes?: string[];
  mapping: Mapping;
  rows: number;
  name: string;
  type: string;
  /** The names of a few rows. */
  examples: string[];
  columns: ReadColumn[];
  /** A few rows, with a cell for each of `columns`. Those of private columns are empty. */
  sampleRows: string[][];
}
