// An entity in Wikidata's JSON, from a dump or an entity file.
import * as z from "zod";
import { isObject, type JsonObject } from "../../../../libs/text/json.ts";
import { quantityLiteral } from "../../graph/literal.ts";
import { BadValue, type ImportJob } from "../job.ts";
import { languageRank } from "../names.ts";
import { type Claims, type Statement, statementsOf, textValue, type Value } from "./statements.ts";
import { jsonDate } from "./time.ts";
import { WD } from "./vocabulary.ts";

const LANGUAGES = ["en", "mul"] as const;

/** Old dumps write an empty map as an empty list. */
const map = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> =>
  z.preprocess((value) => (value === undefined || (Array.isArray(value) && value.length === 0) ? {} : value), schema);
const byLanguage = <T extends z.ZodType>(item: T): z.ZodType<{ en?: z.output<T>; mul?: z.output<T> }> =>
  map(z.object({ en: item, mul: item }).partial()) as never;

const term = z.object({ value: z.string() });
const snak = z.object({
  snaktype: z.string(),
  datatype: z.string().optional(),
  datavalue: z.object({ type: z.string(), value: z.unknown() }).optional(),
});
const snaks = z.array(snak).default([]);
const statement = z.object({
  mainsnak: snak,
  rank: z.enum(["preferred", "normal", "deprecated"]),
  qualifiers: map(z.object({ P580: snaks, P582: snaks, P585: snaks })),
});
const entitySchema = z.object({
  id: z.string().regex(/^[A-Z]\d+$/),
  labels: byLanguage(term),
  descriptions: byLanguage(term),
  aliases: byLanguage(z.array(term)),
  claims: map(z.record(z.string().regex(/^P\d+$/), z.array(statement))),
});

const UNREADABLE: Value = { missing: "unreadable value" };

function snakValue({ snaktype, datavalue }: z.output<typeof snak>): Value {
  if (snaktype !== "value" || !datavalue) return { missing: snaktype === "novalue" ? "no value" : "unknown value" };
  const { type, value } = datavalue;
  if (typeof value === "string") return textValue(value, "");
  if (!isObject(value)) return UNREADABLE;
  const field = (name: string): string => (typeof value[name] === "object" ? "" : String(value[name] ?? ""));
  if (type === "wikibase-entityid") {
    const id = field("id") || `Q${field("numeric-id")}`;
    return /^Q\d+$/.test(id) ? id : UNREADABLE;
  }
  if (type === "monolingualtext") return textValue(field("text"), field("language"));
  if (type === "time") return jsonDate(field("time"), Number(field("precision") || 11) || 0) ?? UNREADABLE;
  const unit = field("unit").startsWith(WD) ? field("unit").slice(WD.length) : "";
  return quantityLiteral(field("amount"), unit, field("lowerBound"), field("upperBound")) ?? UNREADABLE;
}

export const isEntity = (value: JsonObject): boolean =>
  typeof value.id === "string" && (isObject(value.claims) || isObject(value.labels) || Array.isArray(value.claims));

export function addEntity(json: unknown, job: ImportJob): void {
  const parsed = entitySchema.safeParse(json);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    throw new BadValue(`not a Wikidata entity: ${path.join(".") || "the record"}: ${message}.`);
  }
  const { id, labels, descriptions, aliases, claims } = parsed.data;
  for (const language of LANGUAGES) {
    const rank = languageRank(language)! * 100;
    job.names.add(id, "label", labels[language]?.value ?? "", rank);
    job.names.add(id, "description", descriptions[language]?.value ?? "", rank);
    for (const { value } of aliases[language] ?? []) job.names.add(id, "alias", value, rank);
  }
  const entity = Object.entries(claims).map(([property, list]): Claims => {
    const statements = list.map(
      ({ mainsnak, rank, qualifiers: { P580, P582, P585 } }): Statement => ({
        rank,
        value: snakValue(mainsnak),
        when: { start: P580.map(snakValue), end: P582.map(snakValue), time: P585.map(snakValue) },
      }),
    );
    return { property, datatype: list[0]?.mainsnak.datatype ?? "", statements, whole: true };
  });
  statementsOf(job).add(id, entity);
  job.count("Wikidata entities");
}
