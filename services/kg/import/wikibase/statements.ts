// Wikidata's statements as facts. Its JSON, its RDF and its query service all come through here, and so agree.

import { oncePer } from "../../../../libs/collections.ts";
import type { Literal } from "../../graph/content.ts";
import { isIdentifier, tidy } from "../../graph/labels.ts";
import { dateText, textLiteral } from "../../graph/literal.ts";
import type { Period, Qualifiers } from "../../graph/qualifiers.ts";
import type { ImportJob } from "../job.ts";
import { languageRank } from "../names.ts";
import { ASKED_TYPES, HOUSEKEEPING, INSTANCE_OF, UNITS, WIKIMEDIA_PAGES } from "./vocabulary.ts";

/** An item's id; a literal, whose unit is still an id; or why there is no value to keep. */
export type Value =
  string | Literal | { missing: "no value" | "unknown value" | "in another language" | "unreadable value" };

export interface Statement {
  rank: "preferred" | "normal" | "deprecated";
  value: Value;
  when: Record<keyof Period, Value[]>;
}

/** All that a source says of one property of an entity. */
export interface Claims {
  property: string;
  /** As RDF or JSON spells it. Empty when the source does not say. */
  datatype: string;
  statements: Statement[];
  /** Whether these are all of its statements, and not only the best. */
  whole: boolean;
}

const ASKED = new Set(ASKED_TYPES.map((type) => type.toLowerCase()));

export function textValue(text: string, language: string): Value {
  if (languageRank(language) === undefined) return { missing: "in another language" };
  return tidy(text) ? textLiteral(tidy(text)) : { missing: "unreadable value" };
}

function periodsOf({ when }: Statement): Period[] {
  const [starts, ends, times] = [when.start, when.end, when.time].map((values) =>
    values
      .filter((value) => typeof value === "string" || !("missing" in value) || value.missing !== "no value")
      .map((value) => (typeof value !== "string" && "kind" in value ? dateText(value) : "unknown"))
      .sort(),
  ) as [string[], string[], string[]];
  const length = Math.max(starts.length, ends.length, times.length);
  return Array.from({ length }, (_, i) => ({ start: starts[i] ?? "", end: ends[i] ?? "", time: times[i] ?? "" }));
}

function reasonToSkip({ property, datatype }: Claims): string | undefined {
  if (HOUSEKEEPING.has(property)) return "Wikimedia housekeeping";
  const type = datatype.replaceAll("-", "").toLowerCase();
  if (ASKED.has(type)) return undefined;
  return /^(externalid|url|commonsmedia|geoshape|tabulardata|)$/.test(type)
    ? "identifier, URL or media"
    : "coordinates, formula or lexeme";
}

class WikibaseStatements {
  readonly #job: ImportJob;
  /** Quantities whose unit may be named further on. */
  readonly #waiting: [string, string, Literal, Qualifiers][] = [];

  constructor(job: ImportJob) {
    this.#job = job;
    job.atEnd(() => {
      for (const [subject, property, literal, qualifiers] of this.#waiting) {
        const unit = job.names.labelOf(literal.unit) ?? literal.unit;
        job.builder.addFact(subject, property, { ...literal, unit }, qualifiers);
      }
    });
  }

  add(subject: string, entity: Claims[]): void {
    const { builder, names } = this.#job;
    const types = (entity.find(({ property }) => property === INSTANCE_OF)?.statements ?? []).flatMap(
      ({ rank, value }) => (rank !== "deprecated" && typeof value === "string" ? [value] : []),
    );
    const isPage = !subject.startsWith("Q") || types.some((type) => WIKIMEDIA_PAGES.has(type));
    for (const type of types) names.addType(subject, type);
    for (const claims of entity) {
      const reason = isPage ? "Wikimedia housekeeping" : reasonToSkip(claims);
      if (reason) builder.skip(reason, claims.statements.length);
      else this.#addClaims(subject, claims);
    }
  }

  #addClaims(subject: string, { property, statements, whole }: Claims): void {
    const { builder, names } = this.#job;
    names.addRelation(property);
    // The preferred value may be one that is left out, so the others are marked here.
    const hasPreferred = statements.some(({ rank }) => rank === "preferred");
    for (const statement of statements) {
      const { rank, value } = statement;
      if (rank === "deprecated") builder.skip("deprecated");
      else if (typeof value !== "string" && "missing" in value) {
        if (value.missing === "no value") builder.skip(value.missing);
        else builder.skipValue(subject, property, value.missing);
      } else {
        const qualifiers: Qualifiers = {
          rank: rank === "normal" && hasPreferred ? "outranked" : rank,
          known: whole ? "all" : "unsaid",
          periods: periodsOf(statement),
        };
        if (typeof value === "string" || !isIdentifier(value.unit))
          builder.addFact(subject, property, value, qualifiers);
        else if (UNITS[value.unit] === undefined) this.#waiting.push([subject, property, value, qualifiers]);
        else builder.addFact(subject, property, { ...value, unit: UNITS[value.unit]! }, qualifiers);
      }
    }
  }
}

export const statementsOf: (job: ImportJob) => WikibaseStatements = oncePer((job) => new WikibaseStatements(job));
