import { choice, type Option } from "./option.ts";

export const RECORDS = {
  format: { value: "FORMAT", help: "jsonl or csv (default: jsonl)", schema: choice("jsonl", "csv") },
} satisfies Record<string, Option>;
