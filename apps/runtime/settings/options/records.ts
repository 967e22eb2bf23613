import { exportFormats, reviewMarks } from "../../../../libs/domain/words.ts";
import { commaList, flag, type Option, text, whole, word } from "./option.ts";

const MAX_DAYS = 36_500;
const MAX_UINT32 = 2 ** 32 - 1;

export const RECORDS = {
  format: {
    value: "FORMAT",
    help: "jsonl, csv, promptfoo; for fine-tuning: chat, preference or openai-preference (default: jsonl)",
    schema: word(exportFormats),
  },
  findings: { help: "only the records that count as incorrect after review", schema: flag },
  revision: { value: "N", help: "the revision of the verdicts (default: the newest)", schema: whole(0, 1_000_000) },
  "skip-suites": { help: "for fine-tuning: do not make the two suites that measure its effect", schema: flag },

  "lean-towards": {
    value: "DIR",
    help: 'after round 0, give up to half of each round to what customers asked about in "check --out DIR"',
    schema: text,
  },

  record: { value: "ROUND/SLOT", help: "the record, as the list shows it", schema: text },
  mark: {
    value: "MARK",
    help: "real-error, wrong-verdict (the reply is right), bad-question, wrong-fact, or withdrawn",
    schema: word(reviewMarks),
  },
  note: { value: "TEXT", help: "why, for those who come later", schema: text },
  answer: {
    value: "TEXT",
    help: "for wrong-verdict on a WH question: the answer to accept from now on (default: the reply)",
    schema: text,
  },
  fact: { value: "N", help: "for wrong-fact: which of the chain, from 1 (default: all)", schema: whole(1, 4) },
  reviewed: { help: "list what has been reviewed, instead of what has not", schema: flag },
  limit: { value: "N", help: "how many to list (default: 20, or all as JSON)", schema: whole(1, MAX_UINT32) },
  reviews: {
    value: "N",
    help: "learn from only the graph's first N reviews; 0 for none (default: all)",
    schema: whole(0, MAX_UINT32),
  },

  head: {
    value: "HASH",
    help: "a head that a report printed; the trail must pass through it",
    schema: commaList(text),
    repeatable: true,
  },
  "older-than-days": { value: "N", help: "every hunt that ended more than N days ago", schema: whole(1, MAX_DAYS) },
  "retention-days": {
    value: "N",
    help: "delete hunts that ended more than N days ago (default: keep all)",
    schema: whole(1, MAX_DAYS),
  },
} satisfies Record<string, Option>;
