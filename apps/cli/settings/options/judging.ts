import { decimal, lowerCase, type Option, text } from "./option.ts";

export const JUDGING = {
  judge: { value: "METHOD", help: "cascade or sentence-transformer (default: cascade)", schema: lowerCase },
  threshold: { value: "X", help: "the least similarity of a right WH reply (default: 0.6)", schema: decimal(0, 1) },
  "sentence-model": {
    value: "M",
    help: "the judge's model, by Hugging Face name or folder (default: Xenova/all-MiniLM-L6-v2)",
    schema: text,
  },
} satisfies Record<string, Option>;
