// Facts that are not worth asking because of what stands at their ends, though their relation may be.
import type { Skip } from "./facts.ts";
import { FIXED_FIGURE, MEASURES } from "./relation-words.ts";
import type { Study, Value } from "./study.ts";

/** Sources often disagree on a year before the first of these, and calendars on a day before the second. */
const [FIRST_SURE_YEAR, FIRST_SURE_DAY] = [1700, 1920];
const [YEAR, DAY] = [9, 11];

/** Entries that an encyclopedia keeps for its own order, such as "France–Peru relations". */
const INDEX_ENTRY = /^wiki|\b(bilateral relation|border|boundary|embassy|open data portal|legislative term)$/;
const AREA =
  /\b(city|town|village|settlement|municipality|commune|comune|parish|county|district|province|region|state|country|territor\w+)\b/;
const HUMAN = /^human$/;
const SMALL_PLACE = /\b(village|municipality|commune|comune|parish|canton|quarter|frazione)\b/;
const LARGE_PLACE = /\b(big city|capital|country|state)\b/;
export const COUNTRY = /^(sovereign state|(historical )?country)$/;
export const FORMER = /\b(historical|former|ancient)\b/;
/** These often span several countries, or belong to none. */
const WIDESPREAD =
  /\b(river|watercourse|lake|sea|range|region|language|dialect|people|ethnic group|war|conflict|battle|season|race|tournament|championship|competition|line|road|route|human|international organization)\b/;

/** These grew by stages, and each stage is given as their start by someone. */
const REFOUNDED = new RegExp(
  `${AREA.source}|\\b(university|college|school|institution|church|castle|street|line|language|decade)\\b`,
);

/** Types of subject of which a relation asks nothing clear: a city has several founding dates, an episode several authors. */
const UNSUITED: Record<string, RegExp | undefined> = {
  country: WIDESPREAD,
  continent: WIDESPREAD,
  inception: REFOUNDED,
  "start time": REFOUNDED,
  "end time": REFOUNDED,
  "dissolved, abolished or demolished date": /\b(band|group|label|brand|province|region)\b/,
  capital: /\b(city|town|municipality|commune|comune|island)$/,
  performer: /\b(film|series)$/,
  author: /\b(episode|series|miniseries|film|game)\b/,
  director: /\b(series|miniseries|program|season)$/,
  composer: /\b(series|miniseries|program|season|song|single|album)$/,
};
/** Asked of countries and large cities, and not of villages. */
const LOCAL = /^(shares border with|twinned administrative body|located in the administrative|capital( of)?$)/;

/** Encyclopedias write a common noun in lower case, and a name with a capital. */
const isClass = ({ graph }: Study, node: number): boolean => /^\p{Ll}\P{Lu}*$/u.test(graph.node(node).label);

function isSureDate({ value, precision }: Value, label: string): boolean {
  const year = Number.parseInt(value, 10);
  if (precision < YEAR || year < FIRST_SURE_YEAR) return false;
  // 1 January often stands for an unknown day, and a work comes out on different days in different countries.
  return precision < DAY || (year >= FIRST_SURE_DAY && !value.endsWith("-01-01") && label !== "publication date");
}

/** Whether the subject's description points to other countries only, as "city in Italy" does against France. */
function contradictsDescription(study: Study, subject: number, relation: number, object: number): boolean {
  if (!study.hasType(object, COUNTRY)) return false;
  const described = study.describedObjects(subject, relation);
  return described.length > 0 && !described.includes(object);
}

/** Why a fact from a source that is not complete should not be asked. */
export function reasonToSkipFact(study: Study, fact: number): Skip | undefined {
  const { graph, profile, hasType } = study;
  const { subjects, predicates, objects } = graph.content;
  const [subject, object] = [subjects[fact]!, objects[fact]!];
  const { skip, label, curated } = profile.relations[predicates[fact]!]!;
  if (skip) return skip;
  const { literal } = graph.node(object);
  if (!profile.isExtract)
    return literal && label.startsWith("elevation") && hasType(subject, AREA) ? "figure has no one value" : undefined;

  if (hasType(subject, INDEX_ENTRY)) return "bookkeeping";
  if (literal?.kind === "quantity") {
    const measured = MEASURES.find(([name]) => name.test(label))?.[1];
    const fixed = measured ? hasType(subject, measured) : FIXED_FIGURE.test(label);
    return fixed || !study.isTimeless(fact) ? undefined : "figure has no one value";
  }
  if (!literal && isClass(study, subject) && !hasType(object, HUMAN)) return "statement about a class";
  if (literal?.kind === "date" && !isSureDate(literal, label)) return "sources may disagree";
  const unsuited = Object.hasOwn(UNSUITED, label) && hasType(subject, UNSUITED[label]!);
  if (unsuited) return "relation does not suit its subject";
  const isFormer = hasType(subject, FORMER) || hasType(object, FORMER);
  if (isFormer && (curated.present || curated.mainly || LOCAL.test(label))) return "changes with time";
  if (label.startsWith("country") && contradictsDescription(study, subject, predicates[fact]!, object))
    return "sources may disagree";
  if (LOCAL.test(label) && hasType(subject, SMALL_PLACE) && !hasType(subject, LARGE_PLACE)) return "seldom asked";
  return undefined;
}
