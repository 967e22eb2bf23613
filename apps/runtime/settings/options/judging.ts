import * as z from "zod";
import { isObject } from "../../../../libs/text/json.ts";
import { written } from "./form.ts";
import { byName, decimal, flag, many, type Option, serviceWord, shaped, text } from "./option.ts";

const share = written(
  { kind: "either", of: [decimal(0, 1), shaped("percentage", /^[\d.]+ ?%$/)] },
  z.preprocess(
    (value) => (typeof value === "string" && /\d ?%$/.test(value) ? Number(value.slice(0, -1)) / 100 : value),
    decimal(0, 1),
  ),
);

/** "0.05" or "height=5%". With no relation it is for every measurement. */
const tolerance = text
  .transform((value) => {
    const at = value.lastIndexOf("=");
    return { relation: value.slice(0, Math.max(at, 0)).trim(), share: value.slice(at + 1).trim() as unknown };
  })
  .pipe(z.object({ relation: z.string(), share }));

const writtenTolerance = written({ kind: "either", of: [share, shaped("RELATION=X", /=/)] }, text);

/** A config file may give them as a map. */
const tolerances = written(
  { kind: "either", of: [many(writtenTolerance), byName(share)] },
  z.preprocess(
    (value) => (isObject(value) ? Object.entries(value).map((entry) => entry.join("=")) : value),
    many(tolerance),
  ),
);

export const JUDGING = {
  judge: {
    value: "METHOD",
    help: "how WH replies are judged: cascade, levenshtein, ngram, word-embedding, sentence-transformer or llm (default: cascade)",
    schema: serviceWord("cascade", "levenshtein", "ngram", "word-embedding", "sentence-transformer", "llm"),
  },
  threshold: {
    value: "X",
    help: "the least similarity of a right WH reply (default: the method's own)",
    schema: decimal(0, 1),
  },
  tolerance: {
    value: "[RELATION=]X",
    help: "the share by which a number may be off; may be repeated (default: 0.02, and 0 for prices and counts)",
    schema: tolerances,
    repeatable: true,
  },
  "judge-model": {
    value: "NAME",
    help: "a declared target that judges: every WH reply with --judge llm, else only the doubtful ones; it also rules on appeals",
    schema: text,
  },
  "no-appeal": { help: "count each suspected error as it is, with no follow-up questions and no ruling", schema: flag },
  "sentence-model": {
    value: "M",
    help: "the embedding model, by Hugging Face name or folder (default: Xenova/all-MiniLM-L6-v2)",
    schema: text,
  },
} satisfies Record<string, Option>;
