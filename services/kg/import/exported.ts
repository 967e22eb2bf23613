// Reads what graph/export.ts writes, and checks it as strictly as any other file: people edit exports.

import * as z from "zod";
import { authorities } from "../../../libs/domain/words.ts";
import { invalid, quote } from "../../../libs/errors.ts";
import type { JsonObject } from "../../../libs/text/json.ts";
import type { Literal } from "../graph/content.ts";
import { EXPORT_FORMAT, EXPORT_MARK } from "../graph/export.ts";
import { tidy } from "../graph/labels.ts";
import { dateLiteral, quantityLiteral, textLiteral } from "../graph/literal.ts";
import { KNOWN, RANKS } from "../graph/qualifiers.ts";
import { BadValue, type ImportJob } from "./job.ts";
import { readingSchema } from "./options.ts";
import { periodDate } from "./tables/qualifier-columns.ts";

const id = z.string().transform(tidy).pipe(z.string().min(1));
const text = z.string().transform(tidy).default("");
const day = z.union([z.literal(""), z.iso.date()]).default("");
const ids = z.array(id).default([]);
const literal = z.strictObject({
  ...{ kind: z.enum(["date", "quantity", "text"]), value: id, precision: z.int().min(0).max(14).optional() },
  ...{ unit: text, lower: text, upper: text },
});
const fact = z.strictObject({
  ...{ subject: id, relation: id, object: z.union([id, literal]) },
  ...{ rank: z.enum(RANKS).default("normal"), known: z.enum(KNOWN).default("unsaid") },
  periods: z.array(z.strictObject({ start: text, end: text, time: text })).default([]),
  valid: z.strictObject({ from: day, until: day }).optional(),
  evidence: z.strictObject({ file: z.string(), place: z.string(), quote: z.string() }).optional(),
});
const entity = z.strictObject({ entity: id, label: text, description: text, aliases: ids, types: ids });
const relation = z.strictObject({
  ...{ relation: id, label: text, description: text },
  ...{ complete: z.boolean().default(false), identifying: z.boolean().optional() },
  ...{ weight: z.number().positive().optional(), critical: z.boolean().optional() },
  wording: z.partialRecord(z.enum(["yesNo", "object", "subject", "phrase"]), z.string()).optional(),
});
const type = z.strictObject({ type: id, label: text, closed: z.boolean().optional() });
const section = z.strictObject({ section: z.string(), file: z.string() });
const topic = z.strictObject({ topic: id, domain: text, criteria: id });

function check<T>(schema: z.ZodType<T>, object: JsonObject): T {
  const parsed = schema.safeParse(object);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new BadValue(`${path.join(".") || "the record"}: ${message}.`);
}

function literalOf({ kind, value, precision, unit, lower, upper }: z.output<typeof literal>): Literal {
  const read =
    kind === "text"
      ? textLiteral(value)
      : kind === "date"
        ? dateLiteral(value, precision)
        : quantityLiteral(value, unit, lower, upper);
  if (!read) throw new BadValue(`${quote(value)} is not a ${kind}. Write a date as 1969-07-20 and a number as 1234.5.`);
  return read;
}

const header = z.object({ reading: readingSchema.prefault({}), authority: z.enum(["own", "public"]).optional() });

function add(object: JsonObject, { builder }: ImportJob): void {
  if ("subject" in object) {
    const { subject, relation, object: value, rank, known, periods: written, valid, evidence } = check(fact, object);
    const periods = written.map(({ start, end, time }) => ({
      start: periodDate(start),
      end: periodDate(end),
      time: periodDate(time),
    }));
    const qualifiers = { rank, known, periods, ...(valid && { valid }) };
    builder.addFact(subject, relation, typeof value === "string" ? value : literalOf(value), qualifiers, evidence);
  } else if ("entity" in object) {
    const read = check(entity, object);
    builder.describeEntity({ ...read, id: read.entity });
  } else if ("relation" in object) {
    const { relation: id, ...rest } = check(relation, object);
    builder.describeRelation({ id, ...rest });
  } else if ("section" in object) {
    const { section: place, file } = check(section, object);
    builder.addSection({ file, place });
  } else if ("type" in object) {
    const { type: id, ...rest } = check(type, object);
    builder.describeType({ id, ...rest });
  } else {
    const { topic: name, ...rest } = check(topic, object);
    builder.addTopic({ name, ...rest });
  }
}

export async function readExport(
  name: string,
  job: ImportJob,
  each: (read: (object: JsonObject, line: number) => void) => Promise<void>,
): Promise<void> {
  let ended = false;
  let last = 1;
  await each((object, line) => {
    last = line;
    if (EXPORT_MARK in object) {
      if (object[EXPORT_MARK] !== EXPORT_FORMAT)
        throw invalid(`${name}, line ${line}: a newer HalluHunter wrote this export. Upgrade.`);
      const { reading, authority = "" } = check(header, object);
      job.screen.exported = reading;
      job.authority = authorities.parse(authority);
    } else if (object.end === true) ended = true;
    else {
      add(object, job);
      job.count("exported records");
    }
  });
  if (!ended) job.bad(`${name}, line ${last}: the export is cut off, since it lacks {"end":true}. Export it again.`);
}
